import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { actsUnseen } from "../../../lib/journal/may_change.ts";
import { settingOf } from "../../../lib/policy/modes.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Whether the gate that keeps the journal is off. */
export function isUndoOff({ inForce }: EventContext): boolean {
  return settingOf({ id: "undo", mode: "warn" }, inForce).mode === "off";
}

function changesFilesOrGit(action: Action): boolean {
  const { git, writes, deletes, unknown } = action;
  return writes.length + deletes.length + unknown.length > 0 || (!!git && actsUnseen(action));
}

const mayLoseWork: Trigger = async (context) => {
  const { event, checkpoint } = context;
  if (isUndoOff(context) && await checkpoint().catch(() => undefined)) return true;
  const actions = event.name === "PreToolUse" ? await context.actions() : [];
  if (!actions.some(changesFilesOrGit)) return false;
  const { copiesFiles, mayLose } = await import("./may_lose.ts");
  return copiesFiles(actions) || await mayLose(actions, event);
};

const pushes: Trigger = anyAction(({ git }) => git?.name === "push");

const reachesOutside: Trigger = anyAction(({ writes, deletes }, { project }) => {
  const changes = writes.filter(({ kind, modeOnly }) => kind !== "touch" || modeOnly);
  return [...deletes, ...changes].some(({ path }) => !isWithin(project.root, path));
});

const writesPlaceholder: Trigger = async ({ actions }) => {
  const writes = (await actions()).flatMap(({ writes }) => writes).filter(({ text, draft }) => text ?? draft);
  if (!writes.length) return false;
  const { placeholdersIn, writtenText } = await import("./placeholders.ts");
  return writes.some((write) => placeholdersIn(writtenText(write)).length);
};

const mayMeetOthers: Trigger = async (context) => {
  if (!(await context.actions()).some(changesFilesOrGit)) return false;
  const { mayEditMainCheckout, mayPopStash, mayTakeOthersFiles } = await import("./sharing.ts");
  return await mayTakeOthersFiles(context) || await mayPopStash(context) || await mayEditMainCheckout(context);
};

/** The gates that judge a call by what it would lose. */
export const lossGates: LazyGate[] = manifest({
  "lost-work": { on: AROUND_CALL, mode: "deny", when: mayLoseWork, load: () => import("./lost_work.ts") },
  "force-push": { on: "PreToolUse", mode: "deny", when: pushes, load: () => import("./force_push.ts") },
  "outside-project": {
    on: "PreToolUse",
    mode: "deny",
    when: reachesOutside,
    load: () => import("./outside_project.ts"),
  },
  "elided-code": { on: "PreToolUse", mode: "deny", when: writesPlaceholder, load: () => import("./elided_code.ts") },
  "parallel-agents": {
    on: "PreToolUse",
    mode: "deny",
    when: mayMeetOthers,
    load: () => import("./parallel_agents.ts"),
  },
});
