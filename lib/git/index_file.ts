import { ifPresent, readable } from "../base/files.ts";
import { basename, dirname } from "../base/path.ts";
import { numbersIn, utf8 } from "./binary.ts";
import { EntryTable, type IndexEntry } from "./index_entries.ts";
import type { ObjectStore } from "./objects.ts";
import { PagedFile } from "./paged_file.ts";
import { comparePaths, firstNotBefore, MODE, parentOf, type Scope } from "./paths.ts";
import { joinSplitIndex } from "./split_index.ts";
import { walkTree } from "./trees.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** After this many single entries, decoding them all is the cheaper way on. */
const MAX_SINGLE_READS = 20_000;

/** How a folder and the names in it are tracked. */
interface Spellings {
  prefix: string;
  byLowerCase: Map<string, string>;
}

/** The staging area, versions 2 to 4. The folders of a sparse index are expanded. */
export class Index {
  /** When the index was written. The times of a file that is not older prove nothing. */
  readonly written: number = 0;
  readonly #idBytes: number;
  #table?: EntryTable;
  #entries?: IndexEntry[];
  #singleReads = 0;
  #treeData?: Uint8Array;
  readonly #trees = new Map<string, string>();
  readonly #spellings = new Map<string, Spellings>();

  constructor(path: string, objects: ObjectStore) {
    this.#idBytes = objects.idBytes;
    const file = ifPresent(() => Deno.openSync(readable(path, 2 ** 30)));
    if (!file) return;
    const { size, mtime } = file.statSync();
    this.written = mtime?.getTime() ?? 0;
    try {
      const link = this.#read(new PagedFile(file, size)), sharedId = link?.subarray(0, this.#idBytes).toHex() ?? "";
      if (/[^0]/.test(sharedId)) {
        const shared = new Index(`${dirname(path)}/sharedindex.${sharedId}`, objects);
        if (!shared.written) throw damaged();
        this.#entries = joinSplitIndex(shared.entries, this.entries, link!.subarray(this.#idBytes));
      }
    } catch (error) {
      throw error instanceof RangeError ? damaged() : error;
    }
    if (!this.#table?.hasFolders) return;
    this.#entries = this.entries.flatMap((entry) =>
      entry.mode === MODE.tree
        ? Array.from(walkTree(objects, entry.id, undefined, entry.path), (file) => ({ ...entry, ...file }))
        : entry
    );
  }

  /** Every entry, in git's order. A path in conflict has up to three. */
  get entries(): IndexEntry[] {
    return this.#entries ??= this.#table?.all() ?? [];
  }

  get size(): number {
    return this.#entries?.length ?? this.#table?.count ?? 0;
  }

  /** The tree that a folder's entries make up, where git has noted it. The top folder needs only the first note. */
  treeOf(dir: string): string | undefined {
    if (this.#treeData && !this.#trees.has(dir)) {
      this.#readTrees(this.#treeData, 0, "", dir !== "");
      if (dir) this.#treeData = undefined;
    }
    return this.#trees.get(dir);
  }

  /** One of `entries`, without decoding the others. */
  at(position: number): IndexEntry | undefined {
    if (this.#entries || ++this.#singleReads > MAX_SINGLE_READS) return this.entries[position];
    return position < this.size ? this.#table!.at(position) : undefined;
  }

  /** The entry for a file; in a conflict, the one of the lowest stage. */
  get(path: string): IndexEntry | undefined {
    const entry = this.at(this.positionOf(path));
    return entry?.path === path ? entry : undefined;
  }

  /** Whether a tracked file lies beneath the folder `dir`. */
  hasBeneath(dir: string): boolean {
    return dir ? !!this.at(this.positionOf(`${dir}/`))?.path.startsWith(`${dir}/`) : this.size > 0;
  }

  /** The names of the tracked files and folders in a folder. `prefix` is its path and a slash, or empty for the top. */
  namesIn(prefix: string): { files: string[]; folders: string[] } {
    const files: string[] = [], folders: string[] = [];
    const end = prefix ? this.positionAfter(prefix.slice(0, -1)) : this.size;
    for (let at = this.positionOf(prefix); at < end;) {
      const { path } = this.at(at++)!, slash = path.indexOf("/", prefix.length);
      if (slash < 0) files.push(path.slice(prefix.length));
      else {
        folders.push(path.slice(prefix.length, slash));
        at = this.positionAfter(path.slice(0, slash));
      }
    }
    return { files, folders };
  }

  /** `path`, with each name that is tracked only in another letter case spelled as it is tracked. */
  spellingOf(path: string): string {
    if (!path || this.get(path) || this.hasBeneath(path)) return path;
    const { prefix, byLowerCase } = this.#spellingsIn(parentOf(path)), name = basename(path);
    return prefix + (byLowerCase.get(name.toLowerCase()) ?? name);
  }

  /** The entries in scope, in git's order. */
  within(scope: Scope): IndexEntry[] {
    if (scope.has("")) return this.entries;
    const between = (start: number, end: number) =>
      Array.from({ length: end - start }, (_, offset) => this.at(start + offset)!);
    return scope.roots.flatMap((root) => [
      ...between(this.positionOf(root), this.positionOf(`${root}\0`)),
      ...between(this.positionOf(`${root}/`), this.positionAfter(root)),
    ]).sort((a, b) => comparePaths(a.path, b.path));
  }

  /** The position of the first entry that does not come before `path`. */
  positionOf(path: string): number {
    return firstNotBefore(path, this.size, (position) => this.at(position)!.path);
  }

  /** The position after all that lies beneath the folder `dir`. */
  positionAfter(dir: string): number {
    // "0" is the character that follows "/".
    return this.positionOf(`${dir}0`);
  }

  /** The entries that hold the blob `id`. */
  holding(id: string): IndexEntry[] {
    return this.#entries?.filter((entry) => entry.id === id) ?? this.#table?.holding(id) ?? [];
  }

  #spellingsIn(dir: string): Spellings {
    return this.#spellings.getOrInsertComputed(dir, () => {
      const prefix = dir && `${this.spellingOf(dir)}/`, { files, folders } = this.namesIn(prefix);
      return { prefix, byLowerCase: new Map([...files, ...folders].map((name) => [name.toLowerCase(), name])) };
    });
  }

  /** Gives the extension that links a split index to its shared part. */
  #read(file: PagedFile): Uint8Array | undefined {
    file.load(0, 12);
    const { bytes } = file, numbers = numbersIn(bytes);
    const version = numbers.getUint32(4), end = bytes.length - this.#idBytes;
    if (utf8.decode(bytes.subarray(0, 4)) !== "DIRC") throw damaged();
    if (version < 2 || version > 4) {
      throw new UnreadableRepo(`its index has version ${version}`, "Run `git update-index --index-version 4`.");
    }
    this.#table = new EntryTable(file, version, this.#idBytes);
    let at = this.#table.end, link;
    file.load(at, end);
    while (at < end) {
      const name = utf8.decode(bytes.subarray(at, at + 4));
      const data = bytes.subarray(at + 8, at += 8 + numbers.getUint32(at + 4));
      if (name === "link") link = data;
      else if (name === "TREE") this.#treeData = data;
      else if (name !== "sdir" && !/^[A-Z]/.test(name)) throw damaged();
    }
    if (at !== end) throw damaged();
    return link;
  }

  #readTrees(data: Uint8Array, at: number, parent: string, deep = true): number {
    const end = data.indexOf(0x0a, data.indexOf(0, at));
    const [, name, files, folders] = /^([^]*)\0(-?\d+) (\d+)$/.exec(utf8.decode(data.subarray(at, end))) ?? [];
    if (name === undefined) throw damaged();
    const path = parent ? `${parent}/${name}` : name;
    at = end + 1;
    if (Number(files) >= 0) this.#trees.set(path, data.subarray(at, at += this.#idBytes).toHex());
    for (let left = Number(folders); deep && left > 0; left--) at = this.#readTrees(data, at, path);
    return at;
  }
}

function damaged(): UnreadableRepo {
  return new UnreadableRepo("its index is damaged", "Run `git status` to see what git makes of it.");
}
