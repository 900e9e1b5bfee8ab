import type { CheckStatus } from "../contract/check_status.ts";
import { mark } from "./terminal.ts";

/** The mark that starts a check's line. */
export function markOf({ state }: CheckStatus): string {
  return state === "fresh" ? mark.good : state === "failed" ? mark.bad : mark.note;
}

/** A check's state as a person reads it. */
export function stateWord({ state }: CheckStatus): string {
  return state === "fresh" ? "verified" : state;
}

/** A status for `--json`, without the baseline that an approval would set. */
export function statusJson({ receipt, task: _task, ...status }: CheckStatus): Record<string, unknown> {
  const { waiver: _waiver, ...shown } = receipt ?? {};
  return { ...status, receipt: receipt && shown };
}
