import type { Standing } from "../contract/standing.ts";
import { mark } from "./terminal.ts";

/** The mark that starts a check's line. */
export function markOf({ state }: Standing): string {
  return state === "fresh" ? mark.good : state === "failed" ? mark.bad : mark.note;
}

/** A check's state as a person reads it. */
export function stateWord({ state }: Standing): string {
  return state === "fresh" ? "verified" : state;
}

/** A standing for `--json`, without the baseline that an approval would set. */
export function standingJson({ receipt, task: _task, ...standing }: Standing): Record<string, unknown> {
  const { waiver: _waiver, ...shown } = receipt ?? {};
  return { ...standing, receipt: receipt && shown };
}
