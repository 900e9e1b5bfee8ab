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

/** A shorter line stands in too many places to show where two texts meet again. */
const TELLING = 16;

/** Runs of lines outside which two texts are the same. It takes one pass, so they may be longer than a diff's. */
export function* roughHunks(old: string[], fresh: string[]): Generator<Hunk> {
  for (let oldStart = 0, newStart = 0;;) {
    while (oldStart < old.length && old[oldStart] === fresh[newStart]) {
      oldStart++;
      newStart++;
    }
    if (oldStart === old.length && newStart === fresh.length) return;
    const [oldEnd, newEnd] = nextShared(old, fresh, oldStart, newStart);
    yield { oldStart, removed: old.slice(oldStart, oldEnd), newStart, added: fresh.slice(newStart, newEnd) };
    [oldStart, newStart] = [oldEnd, newEnd];
  }
}

/** Where each text has the nearest line that both have, or else their ends. */
function nextShared(old: string[], fresh: string[], from: number, to: number): [number, number] {
  const inOld = new Map<string, number>(), inFresh = new Map<string, number>();
  if (from === old.length || to === fresh.length) return [old.length, fresh.length];
  for (; from < old.length || to < fresh.length; from++, to++) {
    const was = old[from] ?? "", is = fresh[to] ?? "";
    if (was.length >= TELLING) {
      if (inFresh.has(was)) return [from, inFresh.get(was)!];
      inOld.getOrInsert(was, from);
    }
    if (is.length >= TELLING) {
      if (inOld.has(is)) return [inOld.get(is)!, to];
      inFresh.getOrInsert(is, to);
    }
  }
  return [old.length, fresh.length];
}
