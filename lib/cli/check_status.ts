import type { CheckStatus } from "../contract/check_status.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import { mark, VERDICT_STYLE } from "./terminal.ts";

/** The mark that starts a check's line. */
export function markOf({ state }: CheckStatus): string {
  return state === "fresh" ? mark.good : state === "failed" ? mark.bad : mark.note;
}

/** A check's state as a person reads it. */
export function stateWord({ state }: CheckStatus): string {
  return state === "fresh" ? "verified" : state;
}

/** What stands for the verdict of a run of `verify` that did not verify everything. It stopped no call. */
export function outcomeOfChecks({ event, facts = [] }: LedgerEntry, width = 0): string | undefined {
  const states = event === "verify" ? facts.map(({ data }) => data?.state ?? "fresh") : [];
  if (states.includes("failed")) return VERDICT_STYLE.deny("failed".padEnd(width));
  return states.some((state) => state !== "fresh") ? VERDICT_STYLE.warn("unmet".padEnd(width)) : undefined;
}

/** A status for `--json`, without the baseline that an approval would set. */
export function statusJson({ receipt, task: _task, ...status }: CheckStatus): Record<string, unknown> {
  const { waiver: _waiver, ...shown } = receipt ?? {};
  return { ...status, receipt: receipt && shown };
}
