/** The hash functions that git names objects by. */
export type Algorithm = "sha1" | "sha256";

interface NativeHash {
  update(bytes: Uint8Array): void;
  digest(encoding: "hex"): string;
}

/** Loading `node:crypto` costs as much as hashing this much by hand, and `crypto.subtle` cannot stream. */
let bytesByHand = 1 << 20;

/** The hex digest of `chunks`, which hold about `size` bytes. A chunk's buffer may be reused for the next one. */
export function digest(algorithm: Algorithm, size: number, chunks: Iterable<Uint8Array>): string {
  bytesByHand -= size + 512;
  if (algorithm === "sha1" && bytesByHand > 0) return sha1(Array.from(chunks, (chunk) => chunk.slice()));
  const { process } = globalThis as unknown as {
    process: { getBuiltinModule(name: string): { createHash(algorithm: string): NativeHash } };
  };
  const hash = process.getBuiltinModule("node:crypto").createHash(algorithm);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** The id that git gives a blob of `size` bytes. */
export function blobId(algorithm: Algorithm, size: number, chunks: Iterable<Uint8Array>): string {
  function* withHeader() {
    yield new TextEncoder().encode(`blob ${size}\0`);
    yield* chunks;
  }
  return digest(algorithm, size, withHeader());
}

function sha1(chunks: Uint8Array[]): string {
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const padded = new Uint8Array((size + 72) & ~63);
  let filled = 0;
  for (const chunk of chunks) {
    padded.set(chunk, filled);
    filled += chunk.length;
  }
  padded[size] = 0x80;
  const view = new DataView(padded.buffer);
  view.setBigUint64(padded.length - 8, BigInt(size) * 8n);
  const state = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0);
  const words = new Int32Array(80);
  for (let block = 0; block < padded.length; block += 64) {
    let a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (let round = 0; round < 80; round++) {
      words[round] = round < 16
        ? view.getInt32(block + round * 4)
        : rotate(words[round - 3] ^ words[round - 8] ^ words[round - 14] ^ words[round - 16], 1);
      const next = (rotate(a, 5) + mix(round, b, c, d) + e + words[round]) | 0;
      e = d, d = c, c = rotate(b, 30), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
  }
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function mix(round: number, b: number, c: number, d: number): number {
  if (round < 20) return ((b & c) | (~b & d)) + 0x5a827999;
  if (round < 40) return (b ^ c ^ d) + 0x6ed9eba1;
  if (round < 60) return ((b & c) | (b & d) | (c & d)) - 0x70e44324;
  return (b ^ c ^ d) - 0x359d3e2a;
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
