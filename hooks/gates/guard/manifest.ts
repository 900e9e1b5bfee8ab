import { isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { mayStartHost } from "../../../lib/hosts/registry.ts";
import { actsUnseen } from "../../../lib/journal/may_change.ts";
import type { Action } from "../../../lib/shell/action.ts";

const OWN_ROOT = import.meta.dirname && resolvePath(import.meta.dirname, "../../..");

function mayRunGatekit({ program, argv }: Action): boolean {
  if (!/^(deno|node|bun|tsx)$/.test(program)) return /^gatekit/i.test(program);
  return argv[1] !== "task" && argv[1] !== "test" && argv.some((word) => /gatekit|\.[cm]?[jt]s$/.test(word));
}

/** Settings and state lie in dot folders or outside the project. A link's target or an entry script can be anywhere. */
function mayTouchGuards({ writes, deletes, unknown }: Action, { project }: EventContext): boolean {
  return deletes.length > 0 || unknown.length > 0 ||
    writes.some(({ path, from }) =>
      from || /^[./]|^\w:|\/\./.test(relativeTo(project.root, path)) || (OWN_ROOT && isWithin(OWN_ROOT, path)) ||
      /(?<!\/package|\/tsconfig)\.jsonc?$/i.test(path) || !/\/hooks\/dispatch\.[jt]s$/.test(Deno.mainModule)
    );
}

const mayGetPastHooks: Trigger = anyAction((action) => {
  const { git, argv, writes, deletes } = action;
  return (git && actsUnseen(action)) || writes.length || deletes.length || argv[1]?.endsWith("uninstall");
});

const mayWeakenGuards: Trigger = anyAction((one, context) =>
  mayRunGatekit(one) || mayStartHost(one) || mayTouchGuards(one, context)
);

const mayRequestApproval: Trigger = async ({ event, actions }, state) =>
  event.name === "PreToolUse" ? (await actions()).some(({ argv }) => argv.includes("request")) : state !== undefined;

const isUnclear: Trigger = anyAction(({ unknown }) => unknown.length);

/** The gates that keep the guards themselves in place. */
export const guardGates: LazyGate[] = manifest({
  "self-protection": {
    on: "PreToolUse",
    mode: "deny",
    when: mayWeakenGuards,
    load: () => import("./self_protection.ts"),
  },
  "approval-request": {
    on: AROUND_CALL,
    mode: "deny",
    when: mayRequestApproval,
    load: () => import("./approval_request.ts"),
  },
  "unclear-call": { on: "PreToolUse", mode: "deny", when: isUnclear, load: () => import("./unclear_call.ts") },
  "skip-hooks": { on: "PreToolUse", mode: "deny", when: mayGetPastHooks, load: () => import("./skip_hooks.ts") },
});
