import { numbersIn, readDistance, utf8 } from "./binary.ts";
import type { PagedFile } from "./paged_file.ts";
import { type FileVersion, MODE } from "./paths.ts";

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

const STAT_BYTES = 40;
const LONG_NAME = 0xfff;
const HAS_MORE_FLAGS = 0x4000;
/** No entry is longer than this, as no system has such paths. */
const MAX_ENTRY_BYTES = 1 << 16;

/** The entries of an index file. They are only located at first, since most calls look at a few of very many. */
export class EntryTable {
  readonly count: number;
  /** Where the extensions start. */
  readonly end: number;
  /** Some entries are folders, as in a sparse index. */
  hasFolders = false;
  readonly #numbers: DataView;
  /** For each entry: where it starts in the file, and where its name starts and ends in `#names`. */
  readonly #places: Uint32Array;
  /** The first four bytes of each entry's id. */
  readonly #idStarts: Int32Array;
  #names: Uint8Array;
  #located = 0;

  /** Throws a RangeError when the file is cut short. */
  constructor(private readonly file: PagedFile, version: number, private readonly idBytes: number) {
    const { bytes } = file;
    this.#numbers = numbersIn(bytes);
    const count = this.count = this.#numbers.getUint32(8);
    if (count * (STAT_BYTES + idBytes) > bytes.length) throw new RangeError("too many entries");
    this.#places = new Uint32Array(count * 3);
    this.#idStarts = new Int32Array(count);
    this.#names = version === 4 ? new Uint8Array(bytes.length) : bytes;
    let at = 12;
    while (this.#located < count) at += this.#locate(file.peek(at), at, version === 4);
    this.end = at;
  }

  /** Notes the entries in `part`, which lies at `offset` in the file. Gives the bytes that they take up. */
  #locate(part: Uint8Array, offset: number, packed: boolean): number {
    const numbers = numbersIn(part), places = this.#places, idStarts = this.#idStarts, { count } = this;
    const flagsAt = STAT_BYTES + this.idBytes, last = Math.max(part.length - MAX_ENTRY_BYTES, 0);
    let at = 0, position = this.#located;
    for (; position < count && at <= last; position++) {
      const flags = numbers.getUint16(at + flagsAt), name = at + flagsAt + (flags & HAS_MORE_FLAGS ? 4 : 2);
      const slot = position * 3, length = flags & LONG_NAME;
      if (numbers.getUint32(at + 24) === MODE.tree) this.hasFolders = true;
      places[slot] = offset + at, idStarts[position] = numbers.getInt32(at + STAT_BYTES);
      if (packed) at = this.#unpackName(slot, part, name);
      else {
        const end = length === LONG_NAME ? part.indexOf(0, name) : name + length;
        if (end < 0) throw new RangeError("a name has no end");
        places[slot + 1] = offset + name, places[slot + 2] = offset + end;
        at += (end - at + 8) & ~7;
      }
    }
    this.#located = position;
    return at;
  }

  at(position: number): IndexEntry {
    const [at, from, to, next = this.end] = this.#places.subarray(position * 3, position * 3 + 4);
    this.file.load(at, next);
    const id = this.file.bytes.subarray(at + STAT_BYTES, at + STAT_BYTES + this.idBytes).toHex();
    return this.#entry(at, utf8.decode(this.#names.subarray(from, to)), id);
  }

  /** The entries with this id. */
  holding(id: string): IndexEntry[] {
    const start = parseInt(id.slice(0, 8), 16) | 0, found: IndexEntry[] = [];
    for (let at = -1; (at = this.#idStarts.indexOf(start, at + 1)) >= 0;) found.push(this.at(at));
    return found.filter((entry) => entry.id === id);
  }

  /** Every entry. Decoding all names and ids at once is several times faster than one by one. */
  all(): IndexEntry[] {
    this.file.loadAll();
    const places = this.#places, idBytes = this.idBytes, { bytes } = this.file, source = this.#names;
    const ids = new Uint8Array(this.count * idBytes), names = new Uint8Array(source.length + this.count);
    let filled = 0;
    for (let slot = 0, digit = 0; slot < places.length; slot += 3, filled++) {
      for (let byte = 0; byte < idBytes; byte++) ids[digit++] = bytes[places[slot] + STAT_BYTES + byte];
      for (let at = places[slot + 1]; at < places[slot + 2];) names[filled++] = source[at++];
    }
    const hex = ids.toHex(), paths = utf8.decode(names.subarray(0, filled)).split("\0", this.count);
    return paths.map((path, at) =>
      this.#entry(places[at * 3], path, hex.slice(at * idBytes * 2, (at + 1) * idBytes * 2))
    );
  }

  /** Version 4 stores how much of the previous name to drop, and what to put in its place. */
  #unpackName(slot: number, bytes: Uint8Array, at: number): number {
    const places = this.#places;
    const previous = places[slot - 2] ?? 0, start = places[slot - 1] ?? 0;
    let { value: dropped, end } = readDistance(bytes, at);
    let filled = start + Math.max(start - previous - dropped, 0);
    if (filled + MAX_ENTRY_BYTES > this.#names.length) {
      const larger = new Uint8Array((filled + MAX_ENTRY_BYTES) * 2);
      larger.set(this.#names);
      this.#names = larger;
    }
    const names = this.#names.copyWithin(start, previous, previous + filled - start);
    while (bytes[end]) names[filled++] = bytes[end++];
    places[slot + 1] = start, places[slot + 2] = filled;
    return end + 1;
  }

  #entry(at: number, path: string, id: string): IndexEntry {
    const numbers = this.#numbers, flagsAt = at + STAT_BYTES + this.idBytes;
    const flags = numbers.getUint16(flagsAt), extended = flags & HAS_MORE_FLAGS ? numbers.getUint16(flagsAt + 2) : 0;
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
}
