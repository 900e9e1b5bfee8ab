// zlib and DEFLATE (RFC 1950 and 1951). Deno's own is not synchronous. In a hook's process `fflate` takes 14 ms more to
// load, is slower once loaded (100 source files: 89 ms against 63) and checks no checksum. `node:zlib` takes 37 ms more
// to load, which it wins back only from some 100 objects on.
import { UnreadableRepo } from "./unreadable.ts";

/** The order in which a block gives the lengths of the code that its other lengths are written in. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const END_OF_BLOCK = 256;

/** A Huffman code: for every value of the next bits, the symbol times 16 plus its length in bits, or 0. */
type Code = Uint16Array;
let fixedCodes: [Code, Code] | undefined;

/** Unpacks one stream. `next` gives more of its bytes, and `allow` may refuse the size that the result reaches. */
export function inflate(next: () => Uint8Array, expected: number, allow: (size: number) => void): Uint8Array {
  const bits = new Bits(next), method = bits.take(8), flags = bits.take(8);
  if ((method & 0x8f) !== 8 || (method * 256 + flags) % 31 || flags & 0x20) throw damaged("it has no zlib header");
  let out = new Uint8Array(expected), size = 0;
  const makeRoom = (more: number) => {
    allow(size + more);
    const larger = new Uint8Array(Math.max(size + more, size * 2));
    larger.set(out);
    out = larger;
  };
  for (let isLast = 0; !isLast;) {
    isLast = bits.take(1);
    const kind = bits.take(2);
    if (kind === 0) {
      const length = bits.aligned().take(16);
      if (length + bits.take(16) !== 0xffff) throw damaged("a block has a wrong length");
      if (size + length > out.length) makeRoom(length);
      for (const end = size + length; size < end;) out[size++] = bits.take(8);
      continue;
    }
    if (kind === 3) throw damaged("a block is of no known kind");
    const [literals, distances] = kind === 1 ? fixedCodes ??= makeFixedCodes() : readCodes(bits);
    for (let symbol; (symbol = bits.decode(literals)) !== END_OF_BLOCK;) {
      const length = symbol < END_OF_BLOCK ? 1 : symbol === 285 ? 258 : 3 + bits.ranged(symbol - 257, 2);
      if (size + length > out.length) makeRoom(length);
      if (symbol < END_OF_BLOCK) out[size++] = symbol;
      else {
        const distance = 1 + bits.ranged(bits.decode(distances), 1);
        if (distance > size) throw damaged("it refers to data before its start");
        for (const end = size + length; size < end; size++) out[size] = out[size - distance];
      }
    }
  }
  const result = out.subarray(0, size), sum = bits.aligned().take(8) << 24 | bits.take(8) << 16 | bits.take(8) << 8;
  if ((sum | bits.take(8)) !== adler32(result)) throw damaged("its checksum is wrong");
  return result;
}

class Bits {
  #bytes: Uint8Array = new Uint8Array();
  #at = 0;
  #held = 0;
  #count = 0;

  constructor(private readonly next: () => Uint8Array) {}

  take(count: number): number {
    const value = this.#peek(count);
    this.#held >>= count, this.#count -= count;
    return value;
  }

  /** Skips the rest of the current byte. */
  aligned(): this {
    this.take(this.#count % 8);
    return this;
  }

  /** The next symbol. Looking ahead never passes the end of the stream, since the checksum follows. */
  decode(code: Code): number {
    const entry = code[this.#peek(31 - Math.clz32(code.length))];
    if (!entry) throw damaged("it has an unknown code");
    this.take(entry & 15);
    return entry >> 4;
  }

  /** The number in the range that `symbol` stands for. Ranges double in width after every `2 ** step` symbols. */
  ranged(symbol: number, step: number): number {
    const extra = (symbol >> step) - 1, group = 1 << step;
    return extra <= 0 ? symbol : ((group + symbol % group) << extra) + this.take(extra);
  }

  #peek(count: number): number {
    for (; this.#count < count; this.#count += 8) {
      if (this.#at === this.#bytes.length) this.#bytes = this.next(), this.#at = 0;
      if (!this.#bytes.length) throw new UnreadableRepo("an object is cut short");
      this.#held |= this.#bytes[this.#at++] << this.#count;
    }
    return this.#held & ((1 << count) - 1);
  }
}

function readCodes(bits: Bits): [Code, Code] {
  const literals = 257 + bits.take(5), all = literals + 1 + bits.take(5), given = 4 + bits.take(4);
  const ofLengths = new Uint8Array(LENGTH_ORDER.length), lengths = new Uint8Array(all);
  for (let at = 0; at < given; at++) ofLengths[LENGTH_ORDER[at]] = bits.take(3);
  const code = makeCode(ofLengths);
  for (let at = 0; at < all;) {
    const symbol = bits.decode(code);
    if (symbol < 16) lengths[at++] = symbol;
    else if (symbol === 16) lengths.fill(lengths[at - 1], at, at += 3 + bits.take(2));
    else at += symbol === 17 ? 3 + bits.take(3) : 11 + bits.take(7);
  }
  return [makeCode(lengths.subarray(0, literals)), makeCode(lengths.subarray(literals))];
}

function makeFixedCodes(): [Code, Code] {
  const literals = new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280);
  return [makeCode(literals), makeCode(new Uint8Array(30).fill(5))];
}

function makeCode(lengths: Uint8Array): Code {
  const longest = Math.max(...lengths), code = new Uint16Array(1 << longest);
  // Codes count upwards from their first bit, which the stream holds lowest, so `reversed` carries downwards.
  for (let length = 1, reversed = 0; length <= longest; length++) {
    for (let symbol = -1; (symbol = lengths.indexOf(length, symbol + 1)) >= 0;) {
      for (let at = reversed; at < code.length; at += 1 << length) code[at] = symbol << 4 | length;
      let bit = 1 << (length - 1);
      for (; reversed & bit; bit >>= 1) reversed ^= bit;
      reversed |= bit;
    }
  }
  return code;
}

function adler32(bytes: Uint8Array): number {
  let low = 1, high = 0;
  for (let at = 0; at < bytes.length; at++) low = (low + bytes[at]) % 65521, high = (high + low) % 65521;
  return high << 16 | low;
}

function damaged(why: string): UnreadableRepo {
  return new UnreadableRepo(`an object is damaged (${why})`);
}
