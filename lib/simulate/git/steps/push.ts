import type { Step } from "../step.ts";
import { droppedBy, resolvePush } from "../push.ts";

/** Moves the refs that mirror a remote's, for each update that the remote would accept. */
export function push({ git, state }: Step): void {
  for (const update of resolvePush(git, state)) {
    const { tracking, commit, deleted, forced } = update;
    const isAccepted = deleted || (commit && (forced || !droppedBy(update, state).length));
    if (tracking && isAccepted) state.graph.set(tracking, commit, true);
  }
}
