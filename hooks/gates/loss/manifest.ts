import { isWithin, resolvePath } from "../../../lib/base/path.ts";
import type { LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { OwnWork } from "./own_work.ts";

const HARMLESS_GIT = /^(status|diff|log|show|add|commit|push|fetch|rev-parse|ls-files|grep|blame|config|remote)$/;

function mayChangeWork({ writes, deletes, unknown, git }: Action): boolean {
  if (git?.name === "fetch" && git.operands.some((word) => word.includes(":"))) return true;
  return writes.length + deletes.length + unknown.length > 0 || (!!git && !HARMLESS_GIT.test(git.name));
}

function mayRewriteFile({ git, opaque, argv, cwd }: Action, own?: OwnWork): boolean {
  if (!git && argv.length > 2 && /^(add|remove|rm|(un)?install|i|update|version|pkg|get|mod)$/.test(argv[1])) {
    return true;
  }
  return opaque && !!own &&
    argv.some((word) =>
      /(fmt|format|prettier|black|isort|--fix|--write)$/.test(word) || resolvePath(cwd, word) in own.files
    );
}

const mayLoseWork: Trigger = async ({ event, actions }, state) => {
  const own = state as OwnWork | undefined;
  if (event.name === "PreToolUse") {
    return (await actions()).some((one) => mayChangeWork(one) || mayRewriteFile(one, own));
  }
  return Object.values(own?.files ?? {}).some(({ call }) => call === (event.tool?.id ?? ""));
};

const mayForce: Trigger = anyAction(({ git }) =>
  git?.name === "push" &&
  (Object.keys(git.options).some((option) => /^--(force|delete|mirror|prune)/.test(option)) ||
    // A remote's settings can force a push that names no branch.
    git.operands.length < 2 || [...git.operands, ...git.paths ?? []].some((word) => /^[+:]/.test(word)))
);

const reachesOutside: Trigger = anyAction(({ writes, deletes }, { project }) => {
  const overwrites = writes.filter(({ kind, modeOnly }) => kind === "replace" || modeOnly);
  return [...deletes, ...overwrites].some(({ path }) => !isWithin(project.root, path));
});

const mayChangeUnseen: Trigger = async ({ event, actions }, state) =>
  state !== undefined ||
  (event.name === "PreToolUse" && (await actions()).some(({ opaque, unknown }) => opaque || unknown.length));

const mayOverwrite: Trigger = anyAction(({ writes, deletes }) =>
  deletes.length || writes.some(({ kind }) => /replace|edit/.test(kind))
);

/** The gates that judge a call by what it would lose. */
export const lossGates: LazyGate[] = manifest({
  "lost-work": { on: AROUND_CALL, mode: "deny", when: mayLoseWork, load: () => import("./lost_work.ts") },
  "force-push": { on: "PreToolUse", mode: "deny", when: mayForce, load: () => import("./force_push.ts") },
  "outside-project": {
    on: "PreToolUse",
    mode: "deny",
    when: reachesOutside,
    load: () => import("./outside_project.ts"),
  },
  "undo": { on: "PreToolUse", mode: "warn", when: mayOverwrite, load: () => import("./undo.ts") },
  "protected-change": {
    on: [...AROUND_CALL, "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    mode: "warn",
    when: mayChangeUnseen,
    load: () => import("./protected_change.ts"),
  },
});
