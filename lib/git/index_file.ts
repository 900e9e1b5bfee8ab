import { ifPresent } from "../base/files.ts";
import { numbersIn, readAt, readDistance } from "./binary.ts";
import type { ObjectStore } from "./objects.ts";
import { comparePaths, type FileVersion, MODE, type Scope } from "./paths.ts";
import { walkTree } from "./trees.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** A file in the index, with what git remembers of its state on disk. */
export interface IndexEntry extends FileVersion {
  /** 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs. */
  stage: number;
  intentToAdd: boolean;
  skipWorktree: boolean;
  /** In milliseconds. */
  modified: number;
  /** In seconds, which is all that Deno reports of it. */
  changed: number;
  inode: number;
  size: number;
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The staging area, versions 2 to 4. The folders of a sparse index are expanded. */
export class Index {
  /** In git's order. A path in conflict has up to three. */
  readonly entries: IndexEntry[] = [];
  /** The tree that a folder's entries make up, where git has noted it. */
  readonly trees: Map<string, string> = new Map();
  /** When the index was written. The times of a file that is not older prove nothing. */
  readonly written: number = 0;

  constructor(path: string, objects: ObjectStore) {
    using file = ifPresent(() => Deno.openSync(path));
    if (!file) return;
    const { size, mtime } = file.statSync();
    this.written = mtime?.getTime() ?? 0;
    const bytes = readAt(file, 0, size);
    try {
      this.#readExtensions(bytes, this.#readEntries(bytes, objects), objects.idBytes);
    } catch (error) {
      throw error instanceof RangeError ? damaged() : error;
    }
  }

  /** The entry for a file; in a conflict, the one of the lowest stage. */
  get(path: string): IndexEntry | undefined {
    const entry = this.entries[this.positionOf(path)];
    return entry?.path === path ? entry : undefined;
  }

  /** Whether a tracked file lies beneath the folder `dir`. */
  hasBeneath(dir: string): boolean {
    return dir ? !!this.entries[this.positionOf(`${dir}/`)]?.path.startsWith(`${dir}/`) : this.entries.length > 0;
  }

  /** The entries in scope, in git's order. */
  within(scope: Scope): IndexEntry[] {
    if (scope.has("")) return this.entries;
    const between = (from: string, to: string) => this.entries.slice(this.positionOf(from), this.positionOf(to));
    return scope.roots.flatMap((root) => [...between(root, `${root}\0`), ...between(`${root}/`, `${root}0`)])
      .sort((a, b) => comparePaths(a.path, b.path));
  }

  /** The position of the first entry that does not come before `path`. */
  positionOf(path: string): number {
    let low = 0, high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (comparePaths(this.entries[middle].path, path) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #readEntries(bytes: Uint8Array, objects: ObjectStore): number {
    const numbers = numbersIn(bytes);
    const version = numbers.getUint32(4);
    if (utf8.decode(bytes.subarray(0, 4)) !== "DIRC") throw damaged();
    if (version < 2 || version > 4) {
      throw new UnreadableRepo(`its index has version ${version}`, "Run `git update-index --index-version 4`.");
    }
    const { idBytes } = objects, count = numbers.getUint32(8);
    if (count * (42 + idBytes) > bytes.length) throw damaged();
    const starts = new Uint32Array(count), ids = new Uint8Array(count * idBytes);
    let names = new Uint8Array(bytes.length), at = 12, filled = 0, previous = 0;
    for (let position = 0; position < count; position++) {
      starts[position] = at;
      for (let byte = 0; byte < idBytes; byte++) ids[position * idBytes + byte] = bytes[at + 40 + byte];
      let end = at + 40 + idBytes + (numbers.getUint16(at + 40 + idBytes) & 0x4000 ? 4 : 2);
      const start = filled;
      if (version === 4) {
        // It stores how much of the previous name to drop, and what to put in its place.
        const dropped = readDistance(bytes, end), kept = Math.max(start - 1 - previous - dropped.value, 0);
        if (filled + kept + 0x10000 > names.length) {
          names = new Uint8Array(names.buffer.transfer(names.length * 2 + 0x20000));
        }
        names.copyWithin(start, previous, previous + kept);
        filled += kept, end = dropped.end;
      }
      while (bytes[end]) names[filled++] = bytes[end++];
      previous = start, filled++;
      at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
    }
    // Decoding all names and ids at once is several times faster than one by one.
    const paths = utf8.decode(names.subarray(0, filled)).split("\0"), hex = ids.toHex();
    starts.forEach((start, position) => {
      const id = hex.slice(position * idBytes * 2, (position + 1) * idBytes * 2);
      const entry = readEntry(numbers, start, paths[position], id);
      if (entry.mode !== MODE.tree) this.entries.push(entry);
      else for (const file of walkTree(objects, id, undefined, entry.path)) this.entries.push({ ...entry, ...file });
    });
    return at;
  }

  #readExtensions(bytes: Uint8Array, at: number, idBytes: number): void {
    while (at < bytes.length - idBytes) {
      const name = utf8.decode(bytes.subarray(at, at + 4));
      const data = bytes.subarray(at + 8, at += 8 + numbersIn(bytes).getUint32(at + 4));
      if (name === "TREE") this.#readTrees(data, 0, "", idBytes);
      else if (name === "link") {
        throw new UnreadableRepo("its index is split", "Run `git update-index --no-split-index`.");
      } else if (name !== "sdir" && !/^[A-Z]/.test(name)) throw damaged();
    }
    if (at !== bytes.length - idBytes) throw damaged();
  }

  #readTrees(data: Uint8Array, at: number, parent: string, idBytes: number): number {
    const end = data.indexOf(0x0a, data.indexOf(0, at));
    const [, name, files, folders] = /^([^]*)\0(-?\d+) (\d+)$/.exec(utf8.decode(data.subarray(at, end))) ?? [];
    if (name === undefined) throw damaged();
    const path = parent ? `${parent}/${name}` : name;
    at = end + 1;
    if (Number(files) >= 0) this.trees.set(path, data.subarray(at, at += idBytes).toHex());
    for (let left = Number(folders); left > 0; left--) at = this.#readTrees(data, at, path, idBytes);
    return at;
  }
}

function readEntry(numbers: DataView, at: number, path: string, id: string): IndexEntry {
  const flags = numbers.getUint16(at + 40 + id.length / 2);
  const extended = flags & 0x4000 ? numbers.getUint16(at + 42 + id.length / 2) : 0;
  return {
    path,
    mode: numbers.getUint32(at + 24),
    id,
    stage: (flags >> 12) & 3,
    intentToAdd: !!(extended & 0x2000),
    skipWorktree: !!(extended & 0x4000),
    changed: numbers.getUint32(at),
    modified: numbers.getUint32(at + 8) * 1000 + Math.floor(numbers.getUint32(at + 12) / 1e6),
    inode: numbers.getUint32(at + 20),
    size: numbers.getUint32(at + 36),
  };
}

function damaged(): UnreadableRepo {
  return new UnreadableRepo("its index is damaged", "Run `git status` to see what git makes of it.");
}
