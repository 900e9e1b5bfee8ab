// Every gate, and when it is worth loading. Every hook loads this file, so it holds only cheap tests.
import { lstat } from "../lib/base/files.ts";
import { isWithin, relativeTo, resolvePath } from "../lib/base/path.ts";
import type { Owed } from "../lib/contract/session/work.ts";
import type { EventContext, LazyGate } from "../lib/engine/gate.ts";
import type { HookEvent } from "../lib/hosts/event.ts";
import type { OwnWork } from "../lib/loss/own_work.ts";
import type { Memory } from "../lib/rules/memory.ts";
import type { Rule } from "../lib/rules/rule.ts";
import { mayHoldSecret, mayReveal, mayWriteSecret, stringsIn } from "../lib/secrets/screen.ts";
import type { Action } from "../lib/shell/action.ts";

const OWN_ROOT = import.meta.dirname && resolvePath(import.meta.dirname, "..");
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
      /hook|husky|pre-commit|pre-push|commit-msg|\/\.git$|git\/?config$/i.test(path);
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
    load: async () => (await import("./gates/self_protection.ts")).selfProtection,
  },
  {
    id: "approval-request",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
    mode: "deny",
    when: async ({ event, actions }, state) =>
      event.name === "PreToolUse"
        ? (await actions()).some(({ argv }) => argv.includes("request"))
        : state !== undefined,
    load: async () => (await import("./gates/approval_request.ts")).approvalRequest,
  },
  {
    id: "unclear-call",
    on: "PreToolUse",
    mode: "ask",
    when: anyAction(({ unknown }) => unknown.length > 0),
    load: async () => (await import("./gates/unclear_call.ts")).unclearCall,
  },
  {
    id: "skip-hooks",
    on: "PreToolUse",
    mode: "deny",
    when: anyAction(maySkipHooks),
    load: async () => (await import("./gates/skip_hooks.ts")).skipHooks,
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
    load: async () => (await import("./gates/lost_work.ts")).lostWork,
  },
  {
    id: "force-push",
    on: "PreToolUse",
    mode: "deny",
    when: anyAction(mayForce),
    load: async () => (await import("./gates/force_push.ts")).forcePush,
  },
  {
    id: "outside-project",
    on: "PreToolUse",
    mode: "deny",
    when: async (context) => (await context.actions()).some((action) => reachesOutside(action, context)),
    load: async () => (await import("./gates/outside_project.ts")).outsideProject,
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
    load: async () => (await import("./gates/secret_read.ts")).secretRead,
  },
  {
    id: "secret-write",
    on: "PreToolUse",
    mode: "deny",
    when: mayWriteSecret,
    load: async () => (await import("./gates/secret_write.ts")).secretWrite,
  },
  {
    id: "secret-commit",
    on: "PreToolUse",
    mode: "deny",
    when: anyAction(({ git }) => git && /^(?:add|commit|update-index)$/.test(git.name)),
    load: async () => (await import("./gates/secret_commit.ts")).secretCommit,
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
    load: async () => (await import("./gates/secret_output.ts")).secretOutput,
  },
  {
    id: "irreversible",
    on: "PreToolUse",
    mode: "ask",
    async when({ event: { tool }, actions }) {
      if (tool?.command === undefined) {
        return !tool?.files.length && /drop|trunc|delete|destroy|reset|flush|update|remove/i.test(JSON.stringify(tool));
      }
      const unknownToShell = (await actions()).filter(({ opaque, program, writes }) =>
        (opaque && !/^(node|deno|cargo|go|pytest|vitest|jest|tsc|eslint)$/.test(program)) || program === "ssh" ||
        writes.some(({ path }) => path.startsWith("/dev/"))
      );
      return unknownToShell.length > 0 &&
        unknownToShell.some((await import("../lib/irreversible/programs.ts")).mayDestroy);
    },
    load: async () => (await import("./gates/irreversible.ts")).irreversible,
  },
  {
    id: "remote-script",
    on: "PreToolUse",
    mode: "ask",
    when: anyAction(({ program }) => /^(?:curl|wget|fetch|http|xh|aria2c|i(?:wr|rm|ex)$|invoke-)/i.test(program)),
    load: async () => (await import("./gates/remote_script.ts")).remoteScript,
  },
  {
    id: "undo",
    on: "PreToolUse",
    mode: "warn",
    when: anyAction(({ writes, deletes }) => deletes.length || writes.some(({ kind }) => /replace|edit/.test(kind))),
    load: async () => (await import("./gates/undo.ts")).undo,
  },
  {
    id: "protected-change",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    mode: "warn",
    when: (context, state) => state !== undefined || (context.event.name === "PreToolUse" && isUnseen(context)),
    load: async () => (await import("./gates/protected_change.ts")).protectedChange,
  },
];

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
    load: async () => (await import("./gates/stop_evidence.ts")).stopEvidence,
  },
  {
    id: "commit-evidence",
    on: "PreToolUse",
    mode: "deny",
    when: runsGit("commit", /^commit$/),
    load: async () => (await import("./gates/commit_evidence.ts")).commitEvidence,
  },
  {
    id: "push-evidence",
    on: "PreToolUse",
    mode: "deny",
    when: runsGit("push", /^(push|send-pack|subtree)$/),
    load: async () => (await import("./gates/push_evidence.ts")).pushEvidence,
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
    load: async () => (await import("./gates/edit_checks.ts")).editChecks,
  },
  {
    id: "approved-plan",
    on: "PreToolUse",
    mode: "off",
    when: anyAction(changesFiles),
    load: async () => (await import("./gates/approved_plan.ts")).approvedPlan,
  },
];

/** Rules, pipelines and presets. */
export const processGates: LazyGate[] = [
  {
    id: "rules",
    on: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
    mode: "deny",
    when: (context, state) => context.policy.rules.length > 0 && haveAnything(context.policy.rules, context, state),
    load: async () => (await import("./gates/rules.ts")).rules,
  },
  {
    id: "pipelines",
    on: ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
    mode: "deny",
    when: ({ policy, event }, state) => Boolean(state ?? (event.tool && Object.keys(policy.pipelines).length)),
    load: async () => (await import("./gates/pipelines.ts")).pipelines,
  },
  preset("workflow-cost", async () => (await import("./gates/workflow_cost.ts")).workflowCost),
  preset("subagent-cap", async () => (await import("./gates/subagent_cap.ts")).subagentCap),
  preset("local-storage", async () => (await import("./gates/local_storage.ts")).localStorageUse),
  preset("never-do", async () => (await import("./gates/never_do.ts")).neverDo),
  preset("sql-strings", async () => (await import("./gates/sql_strings.ts")).sqlStrings),
  preset("dynamic-eval", async () => (await import("./gates/dynamic_eval.ts")).dynamicEval),
  preset("dependency-changes", async () => (await import("./gates/dependency_changes.ts")).dependencyChanges),
  preset("deno-permissions", async () => (await import("./gates/deno_permissions.ts")).denoPermissions),
  preset("file-header", async () => (await import("./gates/file_header.ts")).fileHeader),
  preset("plan-folder", async () => (await import("./gates/plan_folder.ts")).planFolder),
  preset("root-files", async () => (await import("./gates/root_files.ts")).rootFiles),
  preset("file-names", async () => (await import("./gates/file_names.ts")).fileNames),
  preset("plan-first", async () => (await import("./gates/plan_first.ts")).planFirst),
  preset("research-first", async () => (await import("./gates/research_first.ts")).researchFirst, [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
  ]),
  preset("brief-sections", async () => (await import("./gates/brief_sections.ts")).briefSections),
];

let judge: Promise<typeof import("../lib/rules/judge.ts")> | undefined;

/** Whether some rules yield anything for this event. Their gate is loaded only then. */
async function haveAnything(rules: Rule[], context: EventContext, state: unknown): Promise<boolean> {
  const { judgeRules } = await (judge ??= import("../lib/rules/judge.ts"));
  return (await judgeRules(context, rules, state as Memory | undefined)).length > 0;
}

/** The compiled policy has a preset's rules. */
function preset(id: string, load: LazyGate["load"], on: LazyGate["on"] = "PreToolUse"): LazyGate {
  const when: LazyGate["when"] = (context, state) => haveAnything(context.policy.gates[id].rules ?? [], context, state);
  return { id, on, mode: "off", when, load };
}

function plansOrIsNoCall({ tool }: HookEvent): boolean {
  return !tool ||
    /^(todo_?write|write_?todos|task_?(create|update|list)|update_(plan|todo)|exit_?plan_?mode)$/i.test(tool.name);
}

function isQuiet({ tool, transcript }: HookEvent, state: unknown): boolean {
  const sizes = (state as { quiet?: number[] } | undefined)?.quiet;
  const size = sizes && tool && transcript ? lstat(transcript)?.size : undefined;
  return size !== undefined && size >= sizes![0] && size < sizes![1];
}

/** The gates that keep the conversation on course, inform the agent and remember what happened. */
export const contextGates: LazyGate[] = [
  {
    id: "recap",
    on: ["PostToolUse", "PreCompact", "PostCompact", "SessionStart"],
    mode: "warn",
    when: ({ event }) => event.name === "SessionStart" ? event.source === "compact" : plansOrIsNoCall(event),
    load: async () => (await import("./gates/recap.ts")).recap,
  },
  {
    id: "compact-advice",
    on: ["PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionStart"],
    mode: "off",
    when: ({ event }, state) => !event.agent && !isQuiet(event, state),
    load: async () => (await import("./gates/compact_advice.ts")).compactAdvice,
  },
  {
    id: "recommended-option",
    on: "PreToolUse",
    mode: "off",
    when: ({ event }) => event.tool?.group === "question",
    load: async () => (await import("./gates/recommended_option.ts")).recommendedOption,
  },
  {
    id: "unfinished-stop",
    on: ["PostToolUse", "Stop", "UserPromptSubmit"],
    mode: "off",
    when: ({ event }) => plansOrIsNoCall(event),
    load: async () => (await import("./gates/unfinished_stop.ts")).unfinishedStop,
  },
  {
    id: "session-brief",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("./gates/session_brief.ts")).sessionBrief,
  },
  {
    id: "rule-files",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("./gates/rule_files.ts")).ruleFiles,
  },
  {
    id: "skill-index",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("./gates/skill_index.ts")).skillIndex,
  },
  {
    id: "knowledge-drift",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("./gates/knowledge_drift.ts")).knowledgeDrift,
  },
  {
    id: "host-settings",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("./gates/host_settings.ts")).hostSettings,
  },
  {
    id: "prompt-context",
    on: "UserPromptSubmit",
    mode: "off",
    load: async () => (await import("./gates/prompt_context.ts")).promptContext,
  },
  {
    id: "subagent-directive",
    on: ["SubagentStart", "PostToolUse"],
    mode: "off",
    when: ({ event: { tool, agent } }, waiting) => !tool || (Array.isArray(waiting) && waiting.includes(agent?.id)),
    load: async () => (await import("./gates/subagent_directive.ts")).subagentDirective,
  },
  {
    id: "subagent-record",
    on: "SubagentStop",
    mode: "off",
    load: async () => (await import("./gates/subagent_record.ts")).subagentRecord,
  },
  {
    id: "corrections",
    on: ["UserPromptSubmit", "PreToolUse"],
    mode: "off",
    when: ({ event: { tool } }) => !tool || "prompt" in tool.input,
    load: async () => (await import("./gates/corrections.ts")).corrections,
  },
  {
    id: "session-facts",
    on: ["UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"],
    mode: "off",
    when: ({ event }) => plansOrIsNoCall(event) || event.tool?.group === "question",
    load: async () => (await import("./gates/session_facts.ts")).sessionFacts,
  },
  {
    id: "recurring-warnings",
    on: "Stop",
    mode: "off",
    load: async () => (await import("./gates/recurring_warnings.ts")).recurringWarnings,
  },
];

/** Every gate that gatekit ships. Each is loaded only when an event could concern it. */
export const builtinGates: readonly LazyGate[] = [
  ...guardGates,
  ...lossGates,
  ...secretGates,
  ...evidenceGates,
  ...processGates,
  ...contextGates,
];
