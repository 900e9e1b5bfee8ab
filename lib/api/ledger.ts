import type { LedgerEntry } from "../ledger/entry.ts";
import { readLedger } from "../ledger/read.ts";
import { projectAt } from "./surroundings.ts";

/** Which ledger to read, and from which end. */
export interface LedgerOptions {
  /** A directory in the project. The current one by default. */
  cwd?: string;
  /** Start at the latest entry and go back. */
  newestFirst?: boolean;
}

/**
 * Streams the entries of a project's ledger, oldest first. Torn lines are skipped.
 *
 * @example
 * ```ts
 * import { ledgerEntries } from "@gatekit/gatekit";
 *
 * const denials = ledgerEntries({ newestFirst: true }).filter(({ decision }) => decision === "deny");
 * for (const { time, findings } of denials.take(5)) console.log(time, findings?.[0].cause);
 * ```
 */
export function ledgerEntries({ cwd, newestFirst }: LedgerOptions = {}): Generator<LedgerEntry> {
  return readLedger(projectAt(cwd, { readOnly: true }).store, { newestFirst });
}
