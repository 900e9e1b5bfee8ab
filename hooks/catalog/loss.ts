import { isWithin, resolvePath } from "../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
import type { OwnWork } from "../../lib/loss/own_work.ts";
import type { Action } from "../../lib/shell/action.ts";

const HARMLESS_GIT = /^(status|diff|log|show|add|commit|push|fetch|rev-parse|ls-files|grep|blame|config|remote)$/;

function mayChangeWork({ writes, deletes, unknown, git }: Action): boolean {
  return writes.length + deletes.length + unknown.length > 0 || (!!git && !HARMLESS_GIT.test(git.name));
}

function handsOverOwnFile({ opaque, argv, cwd }: Action, own?: OwnWork): boolean {
  return opaque && !!own && argv.some((word) => resolvePath(cwd, word) in own.files);
}

function awaitsResult({ event }: EventContext, own?: OwnWork): boolean {
  return Object.values(own?.files ?? {}).some(({ call }) => call === (event.tool?.id ?? ""));
}

function mayForce({ git }: Action): boolean {
  return git?.name === "push" &&
    (Object.keys(git.options).some((option) => /^--(force|delete|mirror|prune)/.test(option)) ||
      // A remote's settings can force a push that names no branch.
      git.operands.length < 2 || [...git.operands, ...git.paths ?? []].some((word) => /^[+:]/.test(word)));
}

function reachesOutside({ writes, deletes }: Action, { project }: EventContext): boolean {
  return [...deletes, ...writes.filter(({ kind }) => kind === "replace")].some(({ path }) =>
    !isWithin(project.root, path)
  );
}

/** The gates that judge a call by what it would lose. */
export const lossGates: LazyGate[] = [
  {
    id: "lost-work",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
    mode: "deny",
    when: async (context, state) =>
      context.event.name === "PreToolUse"
        ? (await context.actions()).some((one) => mayChangeWork(one) || handsOverOwnFile(one, state as OwnWork))
        : awaitsResult(context, state as OwnWork | undefined),
    load: async () => (await import("../gates/lost_work.ts")).lostWork,
  },
  {
    id: "force-push",
    on: "PreToolUse",
    mode: "deny",
    when: async ({ actions }) => (await actions()).some(mayForce),
    load: async () => (await import("../gates/force_push.ts")).forcePush,
  },
  {
    id: "outside-project",
    on: "PreToolUse",
    mode: "deny",
    when: async (context) => (await context.actions()).some((action) => reachesOutside(action, context)),
    load: async () => (await import("../gates/outside_project.ts")).outsideProject,
  },
];
