// Each worktree keeps a ledger of its own. `log` and `report` read them as one.
import type { LedgerEntry } from "../ledger/entry.ts";
import type { Project } from "../ledger/project.ts";
import { readLedger, type ReadOptions } from "../ledger/read.ts";

/** An entry, and the root of its worktree when that is not the one that the command runs in. */
export type WorktreeEntry = LedgerEntry & { worktree?: string };

/** Marks the entries that come from any of `trees` but the first. */
export function fromTree(
  entries: IteratorObject<LedgerEntry, undefined>,
  { root }: Project,
  at: number,
): IteratorObject<WorktreeEntry, undefined> {
  return at ? entries.map((entry) => ({ ...entry, worktree: root })) : entries;
}

/** The entries of several worktrees in order of time, holding one of each in memory. */
export function* readLedgers(trees: Project[], options: ReadOptions = {}): Generator<WorktreeEntry> {
  const readers = trees.map((tree, at) => fromTree(readLedger(tree.store, options), tree, at));
  const comesFirst = (a: LedgerEntry, b: LedgerEntry) => options.newestFirst ? a.time > b.time : a.time < b.time;
  try {
    const heads: (WorktreeEntry | undefined)[] = readers.map((reader) => reader.next().value);
    while (true) {
      const at = heads.reduce((best, head, at) => head && (best < 0 || comesFirst(head, heads[best]!)) ? at : best, -1);
      if (at < 0) return;
      yield heads[at]!;
      heads[at] = readers[at].next().value;
    }
  } finally {
    for (const reader of readers) reader.return?.();
  }
}
