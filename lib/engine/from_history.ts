import type { ObservedChange } from "../journal/journal.ts";
import { bringsBack } from "../simulate/git/history.ts";
import type { EventContext } from "./gate.ts";

/** Whether git put this there, as by a pull, a switch or a stash. Somebody wrote it before, so it is not the call's. */
export async function cameFromHistory(change: ObservedChange, context: EventContext): Promise<boolean> {
  const { path, predicted, versions: { after } } = change;
  const actions = await context.actions(), journal = await context.journal();
  const usesHistory = actions.some(({ git }) => git && bringsBack(git));
  const isAlone = actions.every(({ git, opaque, writes }) =>
    git || (!opaque && writes.every((one) => one.path !== path))
  );
  if (usesHistory && isAlone) return true;
  const byGit = actions.some(({ git, writes }) => git && bringsBack(git) && writes.some((one) => one.path === path));
  if (predicted && byGit) return true;
  // A program may run git itself. What it wrote and then committed is still its own.
  if (!usesHistory && journal.stepsOfCall().some(({ git }) => git?.commits?.length)) return false;
  const versions = await journal.versions();
  if (after) return versions.isCommitted(path, after);
  return !versions.committed(path) && journal.stepsOfCall().some(({ git }) => git?.head || git?.branches);
}
