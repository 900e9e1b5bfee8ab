import type { Change } from "./gate.ts";
import type { Checkpoint } from "../journal/checkpoint.ts";

/** The verdicts with which a call may yet run. */
export const GOES_AHEAD = ["pass", "warn", "ask"] as const;

/** The changes that store a checkpoint. One before a call that is denied is dropped. */
export function* saving(checkpoint: Checkpoint): Generator<Change<never>> {
  yield { commit: () => checkpoint.save(), only: GOES_AHEAD };
  if (!checkpoint.occasion.plan) yield { commit: () => checkpoint.save({ holds: true }), only: ["deny"] };
}
