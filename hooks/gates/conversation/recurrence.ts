import { isRecord } from "../../../lib/base/json.ts";
import type { Format, Store } from "../../../lib/ledger/store.ts";

/** Something that has happened before in this project, in any session. */
export interface Recurrence {
  /** What it is known by: a gate's id, or the telling words of a correction. */
  words: string[];
  /** How often it has happened since gatekit last made a suggestion about it. */
  count: number;
}

/** A tally is a small file of its own, so that no hook has to go through the ledger. */
export type TallyName = "corrections" | "warnings";

const FORMAT: Format<{ tallies: Recurrence[] }> = {
  version: 1,
  transient: true,
  accepts: ({ tallies }) =>
    Array.isArray(tallies) && tallies.every((one) => isRecord(one) && Array.isArray(one.words) && one.count >= 0),
};
const MAX_TALLIES = 300;

/**
 * Counts `times` more of what `words` stand for. Gives the new count, whether it has reached `after` and so starts
 * again, and the write that goes with that, for which the caller holds the store's lock.
 */
export function recur(
  store: Store,
  name: TallyName,
  { words, times, after }: { words: string[]; times: number; after: number },
): { count: number; isDue: boolean; commit(): void } {
  const file = `recurring-${name}.json`;
  function next() {
    const tallies = store.read(file, FORMAT)?.tallies ?? [];
    const known = tallies.findLast((tally) => isAlike(tally.words, words));
    return { others: tallies.filter((tally) => tally !== known), count: (known?.count ?? 0) + times };
  }
  const { count } = next();
  const isDue = after > 0 && count >= after;
  function commit(): void {
    // Another session may have counted meanwhile.
    const { others, count } = next();
    store.write(file, FORMAT, { tallies: [...others, { words, count: isDue ? 0 : count }].slice(-MAX_TALLIES) });
  }
  return { count, isDue, commit };
}

/** They share more than half of all their words, or two or more that make up most of the shorter one. */
function isAlike(some: string[], others: string[]): boolean {
  const shared = some.filter((word) => others.includes(word)).length;
  return shared > (some.length + others.length - shared) / 2 ||
    (shared >= 2 && shared > 0.7 * Math.min(some.length, others.length));
}
