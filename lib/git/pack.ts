import { inflateAt, numbersIn, readAt, readDistance } from "./binary.ts";
import { applyDelta } from "./delta.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** An object's kind and content. */
export interface GitObject {
  type: string;
  data: Uint8Array;
}

const TYPES = [undefined, "commit", "tree", "blob", "tag"];
const OFFSET_DELTA = 6, ID_DELTA = 7;
const IDS_START = 8 + 256 * 4;
/** A search reads single ids until this few are left, and then all of those at once. */
const IDS_PER_READ = 256;
const CACHE_BYTES = 16 << 20;
const MAX_DELTA_CHAIN = 10_000;

/** One pack and its index. Both are read piecemeal, and are open only during a call. */
export class Pack {
  readonly #fanout: DataView;
  readonly #cache = new Map<number, GitObject>();
  #cachedBytes = 0;

  /** `stem` is the path without `.idx` or `.pack`. */
  constructor(private readonly stem: string, private readonly idBytes: number) {
    using index = Deno.openSync(`${stem}.idx`);
    const head = readAt(index, 0, IDS_START);
    if (head.length < IDS_START || head.subarray(0, 8).toHex() !== "ff744f6300000002") {
      throw new UnreadableRepo(`${stem}.idx is not a version 2 pack index`, "Run `git repack -ad`.");
    }
    this.#fanout = numbersIn(head.subarray(8));
    if (index.statSync().size < IDS_START + this.#countThrough(255) * (idBytes + 8)) {
      throw new UnreadableRepo(`${stem}.idx is cut short`);
    }
  }

  /** The objects whose id starts with `prefix`, as id and place in the pack. */
  find(prefix: string): Map<string, number> {
    const found = new Map<string, number>();
    const first = parseInt(prefix.slice(0, 2), 16);
    const end = this.#countThrough(first);
    let low = this.#countThrough(first - 1), high = end;
    if (low === end) return found;
    using index = Deno.openSync(`${this.stem}.idx`);
    const size = this.idBytes;
    while (high - low > IDS_PER_READ) {
      const middle = (low + high) >>> 1;
      if (readAt(index, IDS_START + middle * size, size).toHex() < prefix) low = middle + 1;
      else high = middle;
    }
    // Two more, so that a prefix of several objects is seen to be one.
    const ids = readAt(index, IDS_START + low * size, (Math.min(high + 2, end) - low) * size).toHex();
    for (let at = ids.indexOf(prefix); at >= 0; at = ids.indexOf(prefix, at + 1)) {
      if (at % (size * 2) === 0) found.set(ids.slice(at, at + size * 2), this.#offsetOf(index, low + at / (size * 2)));
    }
    return found;
  }

  /** The object at a place that `find` gave. */
  read(offset: number): GitObject {
    using pack = Deno.openSync(`${this.stem}.pack`);
    const deltas: { offset: number; start: number; size: number }[] = [];
    let object = this.#cache.get(offset);
    while (!object) {
      const { type, base, start, size } = this.#header(pack, offset);
      if (type) object = this.#remember(offset, { type, data: inflateAt(pack, start, size) });
      else if (base === undefined || base < 0 || deltas.length >= MAX_DELTA_CHAIN) {
        throw new UnreadableRepo(`${this.stem}.pack is damaged`);
      } else {
        deltas.push({ offset, start, size });
        offset = base;
        object = this.#cache.get(offset);
      }
    }
    for (const { offset, start, size } of deltas.reverse()) {
      const data = applyDelta(object.data, inflateAt(pack, start, size));
      object = this.#remember(offset, { type: object.type, data });
    }
    return object;
  }

  #header(pack: Deno.FsFile, offset: number): { type?: string; base?: number; start: number; size: number } {
    const bytes = readAt(pack, offset, 16 + this.idBytes);
    const code = (bytes[0] >> 4) & 7;
    let size = bytes[0] & 0x0f, at = 1;
    for (let scale = 16; bytes[at - 1] & 0x80; scale *= 128) size += (bytes[at++] & 0x7f) * scale;
    if (code === OFFSET_DELTA) {
      const { value, end } = readDistance(bytes, at);
      return { base: offset - value, start: offset + end, size };
    }
    if (code !== ID_DELTA) return { type: TYPES[code], start: offset + at, size };
    const id = bytes.subarray(at, at + this.idBytes).toHex();
    return { base: this.find(id).get(id), start: offset + at + this.idBytes, size };
  }

  #countThrough(firstByte: number): number {
    return firstByte < 0 ? 0 : this.#fanout.getUint32(firstByte * 4);
  }

  #offsetOf(index: Deno.FsFile, position: number): number {
    const count = this.#countThrough(255);
    const table = IDS_START + count * (this.idBytes + 4);
    const small = numbersIn(readAt(index, table + position * 4, 4)).getInt32(0);
    if (small >= 0) return small;
    return Number(numbersIn(readAt(index, table + count * 4 + (small & 0x7fffffff) * 8, 8)).getBigUint64(0));
  }

  #remember(offset: number, object: GitObject): GitObject {
    if ((this.#cachedBytes += object.data.length) > CACHE_BYTES) {
      this.#cache.clear();
      this.#cachedBytes = object.data.length;
    }
    this.#cache.set(offset, object);
    return object;
  }
}
