import { checkedSize } from "./binary.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** Rebuilds an object from its base and a pack's list of pieces to copy and insert. */
export function applyDelta(base: Uint8Array, delta: Uint8Array): Uint8Array {
  let at = 0;
  const readSize = () => {
    let size = delta[at] & 0x7f;
    for (let scale = 128; delta[at++] & 0x80; scale *= 128) size += (delta[at] & 0x7f) * scale;
    return size;
  };
  const readSparse = (present: number) => {
    let value = 0;
    for (let scale = 1; present; present >>= 1, scale *= 256) if (present & 1) value += delta[at++] * scale;
    return value;
  };
  const baseSize = readSize();
  const result = new Uint8Array(checkedSize(readSize()));
  let filled = 0;
  while (at < delta.length && filled <= result.length) {
    const code = delta[at++];
    let piece;
    if (code & 0x80) {
      const start = readSparse(code & 0x0f);
      piece = base.subarray(start, start + (readSparse((code >> 4) & 7) || 0x10000));
    } else piece = delta.subarray(at, at += code);
    if (filled + piece.length <= result.length) result.set(piece, filled);
    filled += piece.length;
  }
  if (baseSize !== base.length || filled !== result.length) throw new UnreadableRepo("a packed object is damaged");
  return result;
}
