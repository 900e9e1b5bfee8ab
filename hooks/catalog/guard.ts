import { isWithin, relativeTo, resolvePath } from "../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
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
    const namesHooks = ({ path }: { path: string }) => /hook|husky|pre-commit|pre-push|commit-msg|\/\.git$/.test(path);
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
