import { ifPresent } from "../base/files.ts";
import { numbersIn, readAt, readDistance } from "./binary.ts";
import type { ObjectStore } from "./objects.ts";
import { comparePaths, type FileVersion, MODE, type Scope } from "./paths.ts";
import { walkTree } from "./trees.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** A file in the index, with what git remembers of its state on disk. Times are in milliseconds. */
export interface IndexEntry extends FileVersion {
  /** 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs. */
  stage: number;
  intentToAdd: boolean;
  skipWorktree: boolean;
  assumeUnchanged: boolean;
  modified: number;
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
    const time = (at: number) => numbers.getUint32(at) * 1000 + Math.floor(numbers.getUint32(at + 4) / 1e6);
    const name = new Uint8Array(1 << 16);
    let at = 12, length = 0;
    for (let left = numbers.getUint32(8); left > 0; left--) {
      const flagsAt = at + 40 + objects.idBytes;
      const flags = numbers.getUint16(flagsAt);
      const extended = flags & 0x4000 ? numbers.getUint16(flagsAt + 2) : 0;
      let end = flagsAt + (flags & 0x4000 ? 4 : 2);
      // Version 4 stores how much of the previous name to drop, and what to put in its place.
      const dropped = version === 4 ? readDistance(bytes, end) : { value: length, end };
      for (length -= dropped.value, end = dropped.end; bytes[end]; end++) name[length++] = bytes[end];
      const entry = {
        path: utf8.decode(name.subarray(0, length)),
        mode: numbers.getUint32(at + 24),
        id: bytes.subarray(at + 40, flagsAt).toHex(),
        stage: (flags >> 12) & 3,
        intentToAdd: !!(extended & 0x2000),
        skipWorktree: !!(extended & 0x4000),
        assumeUnchanged: !!(flags & 0x8000),
        changed: time(at),
        modified: time(at + 8),
        inode: numbers.getUint32(at + 20),
        size: numbers.getUint32(at + 36),
      };
      if (entry.mode !== MODE.tree) this.entries.push(entry);
      else {for (const file of walkTree(objects, entry.id, undefined, entry.path)) {
          this.entries.push({ ...entry, ...file });
        }}
      at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
    }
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

function damaged(): UnreadableRepo {
  return new UnreadableRepo("its index is damaged", "Run `git status` to see what git makes of it.");
}
