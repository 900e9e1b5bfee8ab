import { lstat } from "../../base/files.ts";
import { LEDGER_FILES } from "../../ledger/append.ts";
import type { LedgerEntry } from "../../ledger/entry.ts";
import { readLedger } from "../../ledger/read.ts";
import type { Store } from "../../ledger/store.ts";

/** What a source tells of its reading. */
export interface ReadProgress {
  /** About this many more bytes were read. */
  onRead(bytes: number): void;
  /** A line was torn, or a record is of an unknown kind. */
  onSkipped(): void;
}

/** Past events, in the ledger's form, each session's in order. */
export interface ReplaySource {
  kind: "ledger" | "transcripts";
  /** The size of all that it will read. */
  bytes: number;
  entries(reading: ReadProgress): Iterable<LedgerEntry> | AsyncIterable<LedgerEntry>;
}

/** The project's own ledger. */
export function ledgerSource(store: Store): ReplaySource {
  return {
    kind: "ledger",
    bytes: LEDGER_FILES.reduce((sum, name) => sum + (lstat(store.path(name))?.size ?? 0), 0),
    *entries(reading) {
      for (const entry of readLedger(store, reading)) {
        yield entry;
        if (entry.settled) yield { ...entry, event: "PostToolUse", outcome: "success" };
      }
    },
  };
}
