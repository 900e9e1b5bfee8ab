// Under `core.splitIndex` the index holds only how it differs from a shared one.
import { numbersIn } from "./binary.ts";
import type { IndexEntry } from "./index_entries.ts";
import { comparePaths } from "./paths.ts";

/** The whole index. `bitmaps` mark the shared entries that are deleted, and then those that `own` starts by replacing. */
export function joinSplitIndex(shared: IndexEntry[], own: IndexEntry[], bitmaps: Uint8Array): IndexEntry[] {
  const [deleted, end] = readBitmap(bitmaps, 0, shared.length), [replaced] = readBitmap(bitmaps, end, shared.length);
  if (replaced.size > own.length) throw new RangeError("too few replacements");
  let next = 0;
  // A replacement has no name of its own.
  const kept = shared.map((entry, at) => replaced.has(at) ? { ...own[next++], path: entry.path } : entry)
    .filter((_, at) => !deleted.has(at));
  const byPlace = new Map([...kept, ...own.slice(next)].map((entry) => [`${entry.stage}${entry.path}`, entry]));
  return [...byPlace.values()].sort((a, b) => comparePaths(a.path, b.path) || a.stage - b.stage);
}

/** The set bits of an EWAH bitmap, and where it ends. Each run of equal words says how many plain words follow it. */
function readBitmap(bytes: Uint8Array, start: number, limit: number): [bits: Set<number>, end: number] {
  const bits = new Set<number>(), numbers = numbersIn(bytes);
  if (start === bytes.length) return [bits, start];
  const end = start + 8 + 8 * numbers.getUint32(start + 4);
  for (let at = start + 8, position = 0, plainWords = 0; at < end; at += 8) {
    const word = numbers.getBigUint64(at);
    if (plainWords) {
      for (let bit = 0n; bit < 64n; bit++, position++) if (word >> bit & 1n) bits.add(position);
      plainWords--;
    } else {
      const runEnd = position + 64 * Number(word >> 1n & 0xffffffffn);
      while (word & 1n && position < Math.min(runEnd, limit)) bits.add(position++);
      position = runEnd, plainWords = Number(word >> 33n);
    }
  }
  return [bits, end + 4];
}
