import { inflate } from "./inflate.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** An object is held in memory whole, so a larger one is refused. */
const MAX_OBJECT_BYTES = 128 << 20;

/** Decodes git's names, in which a leading byte-order mark is part of the name. */
export const utf8: TextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Up to `length` bytes from `offset`; fewer at the end of the file. */
export function readAt(file: Deno.FsFile, offset: number, length: number): Uint8Array {
  return readInto(file, offset, new Uint8Array(length));
}

/** Fills `bytes` from `offset`, and gives the part that was filled. */
export function readInto(file: Deno.FsFile, offset: number, bytes: Uint8Array): Uint8Array {
  file.seekSync(offset, Deno.SeekMode.Start);
  let filled = 0;
  for (let count; filled < bytes.length && (count = file.readSync(bytes.subarray(filled)));) filled += count;
  return bytes.subarray(0, filled);
}

/** A view for reading big-endian numbers. */
export function numbersIn(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Reads the variable-length number that packs and the index use for distances. */
export function readDistance(bytes: Uint8Array, at: number): { value: number; end: number } {
  let value = bytes[at] & 0x7f;
  while (bytes[at++] & 0x80) value = (value + 1) * 128 + (bytes[at] & 0x7f);
  return { value, end: at };
}

/** Refuses a size that would not fit in memory. */
export function checkedSize(size: number): number {
  if (size <= MAX_OBJECT_BYTES) return size;
  throw new UnreadableRepo(`it needs an object of over ${MAX_OBJECT_BYTES >> 20} MB`, "Look at the file with git.");
}

/** Unpacks the zlib stream at `offset`, reading little beyond its end. `expected` is a guess at the result's size. */
export function inflateAt(file: Deno.FsFile, offset: number, expected: number): Uint8Array {
  let step = checkedSize(expected) + 64;
  const next = () => {
    const bytes = readAt(file, offset, Math.min(step, 1 << 18));
    offset += bytes.length;
    step *= 2;
    return bytes;
  };
  return inflate(next, expected, checkedSize);
}
