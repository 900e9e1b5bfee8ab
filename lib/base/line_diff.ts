// The package's index loads some twenty modules, of which this needs two.
import { diffArrays } from "diff/lib/diff/array.js";
import { changedMiddle, type Hunk } from "./hunk.ts";

const CONTEXT_LINES = 2;
/** The search takes the square of this. Past it the changed middle is one hunk, which is still true, only longer. */
const MAX_EDITS = 2000;

/** What turns the lines `old` into `fresh`, in order. A hunk has no context around it. */
export function hunksBetween(old: string[], fresh: string[]): Hunk[] {
  const runs = diffArrays(old, fresh, { maxEditLength: MAX_EDITS });
  if (!runs) return [changedMiddle(old, fresh)];
  const hunks: Hunk[] = [];
  let oldStart = 0, newStart = 0, open: Hunk | undefined;
  for (const { added, removed, value } of runs) {
    if (added || removed) {
      if (!open) hunks.push(open = { oldStart, removed: [], newStart, added: [] });
      open[added ? "added" : "removed"] = value;
    } else open = undefined;
    if (!added) oldStart += value.length;
    if (!removed) newStart += value.length;
  }
  return hunks;
}

/** The lines that differ between two texts, marked `-` and `+`, with a little of what surrounds them. */
export function lineDiff(before: string, after: string): string[] {
  const [old, fresh] = [before, after].map((text) => text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);
  const marked = (sign: string, lines: string[]) => lines.map((line) => `${sign} ${line}`);
  return hunksBetween(old, fresh).flatMap(({ oldStart, removed, added }, at, hunks) => {
    const next = hunks.at(at + 1), kept = old.slice(oldStart + removed.length, next?.oldStart);
    const leadIn = next ? kept.slice(-CONTEXT_LINES) : [];
    const isLong = kept.length > CONTEXT_LINES + leadIn.length;
    return [
      ...marked(" ", at ? [] : old.slice(Math.max(0, oldStart - CONTEXT_LINES), oldStart)),
      ...marked("-", removed),
      ...marked("+", added),
      ...marked(" ", isLong ? [...kept.slice(0, CONTEXT_LINES), "…", ...leadIn] : kept),
    ];
  });
}
