/** A run of lines that gave way to another. Either may be empty. Positions count from 0. */
export interface Hunk {
  oldStart: number;
  removed: string[];
  newStart: number;
  added: string[];
}

/** The lines between those that two texts share at their start and at their end. It loads no package. */
export function changedMiddle(old: string[], fresh: string[]): Hunk {
  const shorter = Math.min(old.length, fresh.length);
  let head = 0, tail = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  return { oldStart: head, removed: middle(old), newStart: head, added: middle(fresh) };
}
