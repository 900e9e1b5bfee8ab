// When each safety gate is worth loading. Every hook loads this file, so it holds only cheap tests.
import { isWithin, relativeTo, resolvePath } from "../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
import type { OwnWork } from "../../lib/loss/own_work.ts";
import { mayHoldSecret, mayReveal, mayWriteSecret, stringsIn } from "../../lib/secrets/screen.ts";
import type { Action } from "../../lib/shell/action.ts";

const OWN_ROOT = import.meta.dirname && resolvePath(import.meta.dirname, "../..");
const OWN_OR_HOST_PROGRAM = /^(gatekit|claude|codex|gemini|qwen|copilot|codebuddy|cursor-agent|kiro-cli|devin)/;

function mayRunGatekit({ program, argv }: Action): boolean {
  if (!/^(deno|node|bun|tsx)$/.test(program)) return OWN_OR_HOST_PROGRAM.test(program);
  return argv[1] !== "task" && argv[1] !== "test" && argv.some((word) => /gatekit|\.[cm]?[jt]s$/.test(word));
}

/** Settings and state lie in dot folders or outside the project. Only a team's entry script can be anywhere. */
function mayTouchGuards({ writes, deletes, unknown }: Action, { project }: EventContext): boolean {
  return deletes.length > 0 || unknown.length > 0 ||
    writes.some(({ path, from }) =>
      from || /^[./]|^\w:|\/\./.test(relativeTo(project.root, path)) || (OWN_ROOT && isWithin(OWN_ROOT, path)) ||
      !/\/hooks\/dispatch\.[jt]s$/.test(Deno.mainModule)
    );
}

function maySkipHooks({ git, program, argv, env, writes, deletes }: Action): boolean {
  if (!git) {
    const namesHooks = ({ path }: { path: string }) =>
      /hook|husky|pre-commit|pre-push|commit-msg|\/\.git$|git\/?config$/.test(path);
    return writes.some(namesHooks) || deletes.some(namesHooks) || (program !== "" && /uninstall$/.test(argv[1]));
  }
  return git.name === "config" || "--no-verify" in git.options || Object.keys({ ...env, ...git.config }).length > 0;
}

/** The gates that keep the guards themselves in place. */
export const guardGates: LazyGate[] = [
  {
    id: "self-protection",
    on: "PreToolUse",
    mode: "deny",
    when: async (context) =>
      (await context.actions()).some((one) => mayRunGatekit(one) || mayTouchGuards(one, context)),
    load: async () => (await import("../gates/self_protection.ts")).selfProtection,
  },
  {
    id: "approval-request",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
    mode: "deny",
    when: async ({ event, actions }, state) =>
      event.name === "PreToolUse"
        ? (await actions()).some(({ argv }) => argv.includes("request"))
        : state !== undefined,
    load: async () => (await import("../gates/approval_request.ts")).approvalRequest,
  },
  {
    id: "unclear-call",
    on: "PreToolUse",
    mode: "ask",
    when: async ({ actions }) => (await actions()).some(({ unknown }) => unknown.length > 0),
    load: async () => (await import("../gates/unclear_call.ts")).unclearCall,
  },
  {
    id: "skip-hooks",
    on: "PreToolUse",
    mode: "deny",
    when: async ({ actions }) => (await actions()).some(maySkipHooks),
    load: async () => (await import("../gates/skip_hooks.ts")).skipHooks,
  },
];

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
  return [...deletes, ...writes.filter(({ kind, modeOnly }) => kind === "replace" || modeOnly)].some(({ path }) =>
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
        ? (await context.actions()).some((one) => mayChangeWork(one) || mayRewriteFile(one, state as OwnWork))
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

function anyAction(test: (action: Action) => unknown): (context: EventContext) => Promise<boolean> {
  return async ({ actions }) => (await actions()).some(test);
}

const isUnseen = anyAction(({ opaque, unknown }) => opaque || unknown.length);

/** The gates that keep secrets in, ask before what cannot be taken back, and look after what is let through. */
export const secretGates: LazyGate[] = [
  {
    id: "secret-read",
    on: "PreToolUse",
    mode: "deny",
    when: mayReveal,
    load: async () => (await import("../gates/secret_read.ts")).secretRead,
  },
  {
    id: "secret-write",
    on: "PreToolUse",
    mode: "deny",
    when: mayWriteSecret,
    load: async () => (await import("../gates/secret_write.ts")).secretWrite,
  },
  {
    id: "secret-commit",
    on: "PreToolUse",
    mode: "deny",
    when: anyAction(({ git }) => git && /^(?:add|commit|update-index)$/.test(git.name)),
    load: async () => (await import("../gates/secret_commit.ts")).secretCommit,
  },
  {
    id: "secret-output",
    on: ["PostToolUse", "PostToolUseFailure"],
    mode: "warn",
    // A writing tool's output repeats the file for the host's display, not for the model.
    when(context) {
      const { tool, result } = context.event;
      if (tool?.group === "write" && tool.files.length) return false;
      return mayHoldSecret(stringsIn(result?.output).join("\n"), context);
    },
    load: async () => (await import("../gates/secret_output.ts")).secretOutput,
  },
  {
    id: "irreversible",
    on: "PreToolUse",
    mode: "ask",
    async when({ event: { tool }, actions }) {
      if (tool?.command === undefined) return !tool?.files.length;
      const unknownToShell = (await actions()).filter(({ opaque, program, writes }) =>
        opaque || program === "ssh" || writes.some(({ path }) => path.startsWith("/dev/"))
      );
      return unknownToShell.length > 0 &&
        unknownToShell.some((await import("../../lib/irreversible/programs.ts")).mayDestroy);
    },
    load: async () => (await import("../gates/irreversible.ts")).irreversible,
  },
  {
    id: "remote-script",
    on: "PreToolUse",
    mode: "ask",
    when: anyAction(({ program }) => /^(?:curl|wget|fetch|http|xh|aria2c|i(?:wr|rm|ex)$|invoke-)/i.test(program)),
    load: async () => (await import("../gates/remote_script.ts")).remoteScript,
  },
  {
    id: "undo",
    on: "PreToolUse",
    mode: "warn",
    when: anyAction(({ writes, deletes }) => deletes.length || writes.some(({ kind }) => /replace|edit/.test(kind))),
    load: async () => (await import("../gates/undo.ts")).undo,
  },
  {
    id: "protected-change",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    mode: "warn",
    when: (context, state) => state !== undefined || (context.event.name === "PreToolUse" && isUnseen(context)),
    load: async () => (await import("../gates/protected_change.ts")).protectedChange,
  },
];
