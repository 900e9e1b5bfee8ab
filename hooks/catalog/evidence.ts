import { lstat } from "../../lib/base/files.ts";
import type { Owed } from "../../lib/contract/session/work.ts";
import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
import type { Action } from "../../lib/shell/action.ts";

const changesFiles = ({ writes, deletes }: Action) => writes.length > 0 || deletes.length > 0;

/** A plan can be approved in a project that has no checks. */
function hasPlans({ project: { store, git } }: EventContext): boolean {
  return [store.dir, git && `${git.commonDir}/gatekit`].some((dir) => dir && lstat(`${dir}/plans.json`));
}

async function concernsStop(context: EventContext, state: unknown): Promise<boolean> {
  const { event: { name, tool, stop }, policy, actions } = context, work = (state as Owed | undefined)?.work ?? [];
  if (stop) return work.length > 0 || (Boolean(policy.require.stop?.length) && (!state || !!(state as Owed).forgotten));
  if (name.startsWith("Post")) {
    return work.some(({ spans }) => spans.some(({ until, call }) => !until && call === tool?.id));
  }
  const mayChange = name === "SessionStart"
    ? state === undefined
    : tool?.group === "other" || (await actions()).some((one) => changesFiles(one) || one.opaque || one.unknown.length);
  return mayChange && (Boolean(policy.require.stop?.length) || hasPlans(context));
}

const runsGit = (act: "commit" | "push", names: RegExp) => async ({ policy, actions }: EventContext) =>
  Boolean(policy.require[act]?.length) && (await actions()).some(({ git }) => git && names.test(git.name));

/** The gates that ask for evidence. */
export const evidenceGates: LazyGate[] = [
  {
    id: "stop-evidence",
    on: ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop"],
    mode: "deny",
    when: concernsStop,
    load: async () => (await import("../gates/stop_evidence.ts")).stopEvidence,
  },
  {
    id: "commit-evidence",
    on: "PreToolUse",
    mode: "deny",
    when: runsGit("commit", /^commit$/),
    load: async () => (await import("../gates/commit_evidence.ts")).commitEvidence,
  },
  {
    id: "push-evidence",
    on: "PreToolUse",
    mode: "deny",
    when: runsGit("push", /^(push|send-pack|subtree)$/),
    load: async () => (await import("../gates/push_evidence.ts")).pushEvidence,
  },
  {
    id: "edit-checks",
    on: ["PreToolUse", "PostToolUse"],
    mode: "warn",
    when: async ({ event, policy, actions }, state) =>
      Object.values(policy.checks).some(({ inputs }) => inputs) &&
      (event.name === "PreToolUse"
        ? (await actions()).some(changesFiles)
        : state !== undefined || event.tool?.group === "write"),
    load: async () => (await import("../gates/edit_checks.ts")).editChecks,
  },
  {
    id: "approved-plan",
    on: "PreToolUse",
    mode: "off",
    when: async ({ actions }) => (await actions()).some(changesFiles),
    load: async () => (await import("../gates/approved_plan.ts")).approvedPlan,
  },
];
