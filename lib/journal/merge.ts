import type { Hunk } from "../base/hunk.ts";
import { hunksBetween } from "../base/line_diff.ts";

/** Both sides' changes to `base`, line by line. Undefined when they overlap, or when one of the three is not text. */
export function merge(base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): Uint8Array | undefined {
  if ([base, ours, theirs].some((bytes) => bytes.includes(0))) return undefined;
  const [lines, ...sides] = [base, ours, theirs].map(linesOf);
  const hunks = sides.flatMap((side) => hunksBetween(lines, side))
    .sort((a, b) => a.oldStart - b.oldStart || a.removed.length - b.removed.length);
  const merged: string[][] = [];
  let at = 0, last: Hunk | undefined;
  for (const hunk of hunks) {
    const { oldStart, removed, added } = hunk,
      isSameSpot = last?.oldStart === oldStart && last.removed.length === removed.length;
    if (isSameSpot && last!.added.join("") === added.join("")) continue;
    // Two insertions at one place have no order.
    if (oldStart < at || isSameSpot) return undefined;
    merged.push(lines.slice(at, oldStart), added);
    at = oldStart + removed.length, last = hunk;
  }
  const all = [...merged, lines.slice(at)].flat();
  // A last line without a break must not run into a line that the other side added.
  if (all.slice(0, -1).some((line) => !line.endsWith("\n"))) return undefined;
  return Uint8Array.from(all.join(""), (char) => char.charCodeAt(0));
}

/** One character for each byte, so that any encoding comes through unchanged. */
function linesOf(bytes: Uint8Array): string[] {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
