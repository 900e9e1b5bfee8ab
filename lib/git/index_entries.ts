import { numbersIn, readDistance } from "./binary.ts";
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

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const STAT_BYTES = 40;
const LONG_NAME = 0xfff;

/** The entries of an index file. They are only located at first, since most calls look at a few of very many. */
export class EntryTable {
  readonly count: number;
  /** Where the extensions start. */
  readonly end: number;
  /** Some entries are folders, as in a sparse index. */
  readonly hasFolders: boolean = false;
  readonly #bytes: Uint8Array;
  readonly #numbers: DataView;
  readonly #idBytes: number;
  /** For each entry: where it starts in the file, and where its name starts and ends in `#names`. */
  readonly #places: Uint32Array;
  #names: Uint8Array;

  /** Throws a RangeError when the file is cut short. */
  constructor(bytes: Uint8Array, version: number, idBytes: number) {
    const numbers = this.#numbers = numbersIn(bytes), count = this.count = numbers.getUint32(8);
    if (count * (STAT_BYTES + idBytes) > bytes.length) throw new RangeError("too many entries");
    const places = this.#places = new Uint32Array(count * 3);
    this.#bytes = bytes, this.#idBytes = idBytes;
    this.#names = version === 4 ? new Uint8Array(bytes.length) : bytes;
    let at = 12;
    for (let slot = 0; slot < places.length; slot += 3) {
      const flags = numbers.getUint16(at + STAT_BYTES + idBytes);
      const name = at + STAT_BYTES + idBytes + (flags & 0x4000 ? 4 : 2);
      if (numbers.getUint32(at + 24) === MODE.tree) this.hasFolders = true;
      places[slot] = at;
      if (version === 4) at = this.#unpackName(slot, name);
      else {
        const end = (flags & LONG_NAME) === LONG_NAME ? bytes.indexOf(0, name) : name + (flags & LONG_NAME);
        places[slot + 1] = name, places[slot + 2] = end;
        at += (end - at + 8) & ~7;
      }
    }
    this.end = at;
  }

  at(position: number): IndexEntry {
    const [at, from, to] = this.#places.subarray(position * 3, position * 3 + 3);
    const id = this.#bytes.subarray(at + STAT_BYTES, at + STAT_BYTES + this.#idBytes).toHex();
    return this.#entry(at, utf8.decode(this.#names.subarray(from, to)), id);
  }

  /** The entries with this id. Only those that agree in its first four bytes are decoded. */
  holding(id: string): IndexEntry[] {
    const start = parseInt(id.slice(0, 8), 16), found: IndexEntry[] = [];
    for (let position = 0; position < this.count; position++) {
      if (this.#numbers.getUint32(this.#places[position * 3] + STAT_BYTES) === start) found.push(this.at(position));
    }
    return found.filter((entry) => entry.id === id);
  }

  /** Every entry. Decoding all names and ids at once is several times faster than one by one. */
  all(): IndexEntry[] {
    const places = this.#places, idBytes = this.#idBytes, bytes = this.#bytes, source = this.#names;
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
  #unpackName(slot: number, at: number): number {
    const bytes = this.#bytes, places = this.#places;
    const previous = places[slot - 2] ?? 0, start = places[slot - 1] ?? 0;
    let { value: dropped, end } = readDistance(bytes, at), filled = start + Math.max(start - previous - dropped, 0);
    if (filled + 0x10000 > this.#names.length) {
      const larger = new Uint8Array((filled + 0x10000) * 2);
      larger.set(this.#names);
      this.#names = larger;
    }
    const names = this.#names.copyWithin(start, previous, previous + filled - start);
    while (bytes[end]) names[filled++] = bytes[end++];
    places[slot + 1] = start, places[slot + 2] = filled;
    return end + 1;
  }

  #entry(at: number, path: string, id: string): IndexEntry {
    const numbers = this.#numbers, flagsAt = at + STAT_BYTES + this.#idBytes;
    const flags = numbers.getUint16(flagsAt), extended = flags & 0x4000 ? numbers.getUint16(flagsAt + 2) : 0;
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
