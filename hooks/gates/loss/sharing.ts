// Whether a call could get in the way of another agent. These are also the trigger of `parallel-agents`.
import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { isUndoOff } from "./manifest.ts";

/** The call runs git while another session is in the middle of a turn. Only a live call has a checkpoint. */
export async function mayTakeOthersFiles(context: EventContext): Promise<boolean> {
  if (!(await context.actions()).some(({ git }) => git) || isUndoOff(context)) return false;
  const sessions = (await context.checkpoint().catch(() => undefined))?.state.sessions ?? [];
  if (sessions.every(({ id }) => id === context.event.session)) return false;
  const { isBusy } = await import("../../../lib/journal/sessions.ts");
  return sessions.some((one) => one.id !== context.event.session && isBusy(one, Date.now()));
}

/** Whether an action takes a stash off the list, or applies whichever is on top. */
export function takesStash({ git }: Action): boolean {
  const [verb, named] = git?.name === "stash" ? git.operands : [];
  return verb === "pop" || verb === "branch" || (verb === "apply" && !named);
}

/** The call pops a stash. */
export async function mayPopStash({ actions }: EventContext): Promise<boolean> {
  return (await actions()).some(takesStash);
}

/** The call is in a linked worktree, and changes a file beyond it. */
export async function mayEditMainCheckout({ actions, tree }: EventContext): Promise<boolean> {
  const changes = (await actions()).flatMap(({ git, writes, deletes }) => git ? [] : [...writes, ...deletes]);
  if (!changes.length) return false;
  const { root, git } = tree();
  return git?.gitDir !== git?.commonDir && changes.some(({ path }) => !isWithin(root, path));
}
