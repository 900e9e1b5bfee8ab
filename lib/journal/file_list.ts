import { ifPresent } from "../base/files.ts";
import type { FileStat } from "../git/look_ahead.ts";
import type { Store } from "../ledger/store.ts";
import { covers, type Entry, FLAG, isOutside, modeOf } from "./entry.ts";
import type { TreeState } from "./state.ts";

// A list file is a table of 64-bit floats and then text. The table starts with the format's version, the number of
// entries and the text's size, and has one row for each entry, sorted by path. The text is each entry's id and path.
const VERSION = 1, HEADER = 3, ROW = 8;
const ID_END = 0, PATH_END = 1, MODE = 2, SIZE = 3, INODE = 4, MODIFIED = 5, CHANGED = 6, FLAGS = 7;
/** With more recent entries than this, the list file is written anew. */
const MAX_RECENT = 100;

/** Every path of one tree at a checkpoint. Rows are decoded on demand, as most looks find very few changed. */
export class FileList {
  /** How many rows the list file has. */
  readonly rows: number = 0;
  /** The state names a list file that is gone or damaged. */
  readonly isLost: boolean = false;
  readonly #table: Float64Array = new Float64Array();
  readonly #text: string = "";
  readonly #recent = new Map<string, Entry | undefined>();

  constructor(store: Store, { list, recent }: Pick<TreeState, "list" | "recent">) {
    if (list) {
      const bytes = ifPresent(() => Deno.readFileSync(store.path(`journal/${list}`))) ?? new Uint8Array();
      const numbers = new Float64Array(bytes.buffer, 0, bytes.length >> 3), [version, rows, textBytes] = numbers;
      const start = (HEADER + rows * ROW) * 8;
      this.isLost = version !== VERSION || start + textBytes !== bytes.length;
      if (this.isLost) return;
      this.rows = rows;
      this.#table = numbers.subarray(HEADER);
      this.#text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(start));
    }
    for (const one of recent) {
      if (typeof one === "string") this.#recent.set(one, undefined);
      else this.#recent.set(one.path, one);
    }
  }

  /** About how many entries there are. */
  get size(): number {
    return this.rows + this.#recent.size;
  }

  get(path: string): Entry | undefined {
    if (this.#recent.has(path)) return this.#recent.get(path);
    const row = this.#rowOf(path);
    return row < this.rows && this.pathAt(row) === path ? this.#entryAt(row) : undefined;
  }

  set(entry: Entry): void {
    this.#recent.set(entry.path, entry);
  }

  delete(path: string): void {
    this.#recent.set(path, undefined);
  }

  /** All that lies beneath a folder. */
  beneath(folder: string): Entry[] {
    const rows: Entry[] = [], end = folder ? this.#rowOf(`${folder}0`) : this.rows;
    for (let row = folder ? this.#rowOf(`${folder}/`) : 0; row < end; row++) rows.push(this.#entryAt(row));
    return this.#withRecent(rows).filter(({ path }) => path !== folder && covers(folder, path));
  }

  /** What lies directly in a folder. */
  childrenOf(folder: string): Entry[] {
    const prefix = folder && `${folder}/`, rows: Entry[] = [];
    for (let row = this.#rowOf(prefix); row < this.rows && this.pathAt(row).startsWith(prefix);) {
      const path = this.pathAt(row), slash = path.indexOf("/", prefix.length);
      // "0" is the character that follows "/".
      if (slash >= 0) row = this.#rowOf(`${path.slice(0, slash)}0`);
      else rows.push(this.#entryAt(row++));
    }
    const isChild = (path: string) => path !== folder && path.startsWith(prefix) && !path.includes("/", prefix.length);
    return this.#withRecent(rows).filter(({ path }) => isChild(path));
  }

  /** The entries whose flags and mode pass a test. */
  where(test: (entry: Pick<Entry, "flags" | "mode">) => unknown): Entry[] {
    const rows: Entry[] = [], table = this.#table;
    let flags = NaN, mode = NaN, passes;
    for (let row = 0, at = 0; row < this.rows; row++, at += ROW) {
      // Most rows are like the one before.
      if (table[at + FLAGS] !== flags || table[at + MODE] !== mode) {
        flags = table[at + FLAGS], mode = table[at + MODE], passes = test({ flags, mode });
      }
      if (passes) rows.push(this.#entryAt(row));
    }
    return this.#withRecent(rows).filter(test);
  }

  /** The entries that are newer than the list file. Those outside the tree always are. */
  recent(): Entry[] {
    return this.#withRecent([]);
  }

  pathAt(row: number): string {
    return this.#text.slice(this.#table[row * ROW + ID_END], this.#table[row * ROW + PATH_END]);
  }

  /** Whether a row is current and is to be looked at. */
  watches(row: number, path: string): boolean {
    return !(this.#table[row * ROW + FLAGS] & FLAG.skipped) && !this.#recent.has(path);
  }

  /** Whether a row's stat data shows that nothing has changed. */
  matches(row: number, info: FileStat): boolean {
    const table = this.#table, at = row * ROW;
    return table[at + MODIFIED] === info.mtime?.getTime() && table[at + CHANGED] === info.ctime?.getTime() &&
      table[at + INODE] === (info.ino ?? 0) && table[at + MODE] === modeOf(info) &&
      (table[at + SIZE] === info.size || info.isDirectory) && !(table[at + FLAGS] & (FLAG.racy | FLAG.unlisted));
  }

  /** Brings `tree` up to date, with a new list file if much has changed. The caller holds the store's lock. */
  saveTo(store: Store, tree: TreeState): void {
    if (this.isLost) tree.list = undefined;
    const inside = [...this.#recent.keys()].filter((path) => !isOutside(path));
    if (inside.length <= MAX_RECENT) {
      tree.recent = [...this.recent(), ...inside.filter((path) => !this.#recent.get(path) && this.#isListed(path))];
      return;
    }
    const entries = this.where(() => true).filter(({ path }) => !isOutside(path));
    tree.list = `list-${Math.random().toString(36).slice(2)}`;
    tree.recent = this.recent().filter(({ path }) => isOutside(path));
    store.writeBytes(`journal/${tree.list}`, encode(entries), { transient: true });
  }

  #isListed(path: string): boolean {
    return this.pathAt(this.#rowOf(path)) === path;
  }

  #withRecent(rows: Entry[]): Entry[] {
    const entries = rows.filter(({ path }) => !this.#recent.has(path));
    for (const entry of this.#recent.values()) if (entry) entries.push(entry);
    return entries;
  }

  #rowOf(path: string): number {
    let low = 0, high = this.rows;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.pathAt(middle) < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #entryAt(row: number): Entry {
    const table = this.#table, at = row * ROW;
    return {
      path: this.pathAt(row),
      mode: table[at + MODE],
      size: table[at + SIZE],
      inode: table[at + INODE],
      modified: table[at + MODIFIED],
      changed: table[at + CHANGED],
      id: this.#text.slice(row && table[at - ROW + PATH_END], table[at + ID_END]),
      flags: table[at + FLAGS],
    };
  }
}

function encode(entries: Entry[]): Uint8Array {
  entries.sort((a, b) => a.path < b.path ? -1 : 1);
  const text = new TextEncoder().encode(entries.map(({ id, path }) => id + path).join(""));
  const numbers = HEADER + entries.length * ROW, bytes = new Uint8Array(numbers * 8 + text.length);
  const table = new Float64Array(bytes.buffer, 0, numbers);
  table.set([VERSION, entries.length, text.length]);
  let end = 0;
  for (const [row, { path, mode, size, inode, modified, changed, id, flags }] of entries.entries()) {
    table.set([end += id.length, end += path.length, mode, size, inode, modified, changed, flags], HEADER + row * ROW);
  }
  bytes.set(text, numbers * 8);
  return bytes;
}
