import { isWithin } from "../../../lib/base/path.ts";
import type { LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { OwnWork } from "./own_work.ts";

async function mayChangeWork(actions: Action[], own?: OwnWork): Promise<boolean> {
  if (actions.some(({ writes, deletes, unknown }) => writes.length || deletes.length || unknown.length)) return true;
  if (!actions.some(({ program }) => program)) return false;
  const { mayLose, rewrittenBy } = await import("./may_lose.ts"), written = Object.keys(own?.files ?? {});
  for (const action of actions) {
    if (await mayLose(action, false) || (!action.git && rewrittenBy(action, written).length)) return true;
  }
  return false;
}

const mayLoseWork: Trigger = async ({ event, actions }, state) => {
  const own = state as OwnWork | undefined;
  if (event.name === "PreToolUse") return mayChangeWork(await actions(), own);
  return Object.values(own?.files ?? {}).some(({ call }) => call === (event.tool?.id ?? ""));
};

const pushes: Trigger = anyAction(({ git }) => git?.name === "push");

const reachesOutside: Trigger = anyAction(({ writes, deletes }, { project }) => {
  const changes = writes.filter(({ kind, modeOnly }) => kind !== "touch" || modeOnly);
  return [...deletes, ...changes].some(({ path }) => !isWithin(project.root, path));
});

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
});
