import { lstat } from "../../../lib/base/files.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import type { Action } from "../../../lib/shell/action.ts";

const changesFiles = ({ writes, deletes }: Action): boolean => writes.length > 0 || deletes.length > 0;

/** A plan can be approved in a project that has no checks. */
function hasPlans({ project: { store, git } }: EventContext): boolean {
  return [store.dir, git && `${git.commonDir}/gatekit`].some((dir) => dir && lstat(`${dir}/plans.json`));
}

async function concernsStop(context: EventContext, state: unknown): Promise<boolean> {
  const { event: { name, tool, stop }, policy } = context;
  if (!policy.require.stop?.length && !hasPlans(context)) return false;
  if (stop) return true;
  // With `undo` off, no other gate keeps the journal.
  const keepsJournal = policy.gates.undo?.mode === "off" && Boolean(await context.checkpoint());
  return keepsJournal ||
    (state === undefined && (name === "SessionStart" || (name === "PreToolUse" && tool!.group !== "read")));
}

const requiresChecks: Trigger = ({ policy }) => Object.keys(policy.checks).length > 0;

function needsChecks(act: "commit" | "push"): Trigger {
  return async ({ policy, actions }) => {
    const calls = policy.require[act]?.length ? (await actions()).flatMap(({ git }) => git ?? []) : [];
    if (!calls.length) return false;
    const { isAct } = await import("./acts.ts");
    return calls.some((git) => isAct(act, git));
  };
}

const mayChangeInputs: Trigger = async ({ event, policy, actions }, state) => {
  if (!Object.values(policy.checks).some(({ inputs }) => inputs)) return false;
  if (event.name === "PreToolUse") return (await actions()).some(changesFiles);
  return state !== undefined || event.tool?.group === "write";
};

const mayChangeFiles: Trigger = anyAction(changesFiles);

const mayWeaken: Trigger = async (context, state, id) => {
  const { event, policy } = context;
  if (event.stop) return (await context.journal()).steps({ session: event.session }).length > 0;
  for (const { path, after } of await context.observed()) {
    const { holdsSettings, suppressionsIn } = await import("../../../lib/weakening/screen.ts");
    if (holdsSettings(path) || suppressionsIn(path, await after?.text())) return true;
  }
  return !event.result && Object.values(policy.weakenings ?? {}).includes("deny") && mayChangeFiles(context, state, id);
};

/** The gates that ask for evidence. */
export const evidenceGates: LazyGate[] = manifest({
  "stop-evidence": {
    on: ["SessionStart", "UserPromptSubmit", ...AROUND_CALL, "Stop", "SubagentStop", "TaskCompleted"],
    mode: "deny",
    when: concernsStop,
    load: () => import("./stop_evidence.ts"),
  },
  "commit-evidence": {
    on: "PreToolUse",
    mode: "deny",
    when: needsChecks("commit"),
    load: () => import("./commit_evidence.ts"),
  },
  "push-evidence": {
    on: "PreToolUse",
    mode: "deny",
    when: needsChecks("push"),
    load: () => import("./push_evidence.ts"),
  },
  "evidence-brief": {
    on: "SessionStart",
    mode: "warn",
    when: requiresChecks,
    load: () => import("./evidence_brief.ts"),
  },
  "edit-checks": {
    on: ["PreToolUse", "PostToolUse"],
    mode: "warn",
    when: mayChangeInputs,
    load: () => import("./edit_checks.ts"),
  },
  "weakened-checks": {
    on: [...AROUND_CALL, "Stop"],
    mode: "deny",
    when: mayWeaken,
    load: () => import("./weakened_checks.ts"),
  },
  "approved-plan": { on: "PreToolUse", mode: "off", when: mayChangeFiles, load: () => import("./approved_plan.ts") },
});
