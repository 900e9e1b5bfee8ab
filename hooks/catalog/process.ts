// When each gate on a project's own process is worth loading. Every hook loads this file, so it holds only cheap tests.
import { lstat } from "../../lib/base/files.ts";
import type { Owed } from "../../lib/contract/session/work.ts";
import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
import type { HookEvent } from "../../lib/hosts/event.ts";
import type { Memory } from "../../lib/rules/memory.ts";
import type { Rule } from "../../lib/rules/rule.ts";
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

/** Rules, pipelines and presets. */
export const processGates: LazyGate[] = [
  {
    id: "rules",
    on: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
    mode: "deny",
    when: (context, state) => context.policy.rules.length > 0 && haveAnything(context.policy.rules, context, state),
    load: async () => (await import("../gates/rules.ts")).rules,
  },
  {
    id: "pipelines",
    on: ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
    mode: "deny",
    when: ({ policy, event }, state) => Boolean(state ?? (event.tool && Object.keys(policy.pipelines).length)),
    load: async () => (await import("../gates/pipelines.ts")).pipelines,
  },
  preset("workflow-cost", async () => (await import("../gates/workflow_cost.ts")).workflowCost),
  preset("subagent-cap", async () => (await import("../gates/subagent_cap.ts")).subagentCap),
  preset("local-storage", async () => (await import("../gates/local_storage.ts")).localStorageUse),
  preset("never-do", async () => (await import("../gates/never_do.ts")).neverDo),
  preset("sql-strings", async () => (await import("../gates/sql_strings.ts")).sqlStrings),
  preset("dynamic-eval", async () => (await import("../gates/dynamic_eval.ts")).dynamicEval),
  preset("dependency-changes", async () => (await import("../gates/dependency_changes.ts")).dependencyChanges),
  preset("deno-permissions", async () => (await import("../gates/deno_permissions.ts")).denoPermissions),
  preset("file-header", async () => (await import("../gates/file_header.ts")).fileHeader),
  preset("plan-folder", async () => (await import("../gates/plan_folder.ts")).planFolder),
  preset("root-files", async () => (await import("../gates/root_files.ts")).rootFiles),
  preset("file-names", async () => (await import("../gates/file_names.ts")).fileNames),
  preset("plan-first", async () => (await import("../gates/plan_first.ts")).planFirst),
  preset("research-first", async () => (await import("../gates/research_first.ts")).researchFirst, [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
  ]),
  preset("brief-sections", async () => (await import("../gates/brief_sections.ts")).briefSections),
];

let judge: Promise<typeof import("../../lib/rules/judge.ts")> | undefined;

/** Whether some rules yield anything for this event. Their gate is loaded only then. */
async function haveAnything(rules: Rule[], context: EventContext, state: unknown): Promise<boolean> {
  const { judgeRules } = await (judge ??= import("../../lib/rules/judge.ts"));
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
    load: async () => (await import("../gates/recap.ts")).recap,
  },
  {
    id: "compact-advice",
    on: ["PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionStart"],
    mode: "off",
    when: ({ event }, state) => !event.agent && !isQuiet(event, state),
    load: async () => (await import("../gates/compact_advice.ts")).compactAdvice,
  },
  {
    id: "recommended-option",
    on: "PreToolUse",
    mode: "off",
    when: ({ event }) => event.tool?.group === "question",
    load: async () => (await import("../gates/recommended_option.ts")).recommendedOption,
  },
  {
    id: "unfinished-stop",
    on: ["PostToolUse", "Stop", "UserPromptSubmit"],
    mode: "off",
    when: ({ event }) => plansOrIsNoCall(event),
    load: async () => (await import("../gates/unfinished_stop.ts")).unfinishedStop,
  },
  {
    id: "session-brief",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("../gates/session_brief.ts")).sessionBrief,
  },
  {
    id: "rule-files",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("../gates/rule_files.ts")).ruleFiles,
  },
  {
    id: "skill-index",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("../gates/skill_index.ts")).skillIndex,
  },
  {
    id: "knowledge-drift",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("../gates/knowledge_drift.ts")).knowledgeDrift,
  },
  {
    id: "host-settings",
    on: "SessionStart",
    mode: "off",
    load: async () => (await import("../gates/host_settings.ts")).hostSettings,
  },
  {
    id: "prompt-context",
    on: "UserPromptSubmit",
    mode: "off",
    load: async () => (await import("../gates/prompt_context.ts")).promptContext,
  },
  {
    id: "subagent-directive",
    on: ["SubagentStart", "PostToolUse"],
    mode: "off",
    when: ({ event: { tool, agent } }, waiting) => !tool || (Array.isArray(waiting) && waiting.includes(agent?.id)),
    load: async () => (await import("../gates/subagent_directive.ts")).subagentDirective,
  },
  {
    id: "subagent-record",
    on: "SubagentStop",
    mode: "off",
    load: async () => (await import("../gates/subagent_record.ts")).subagentRecord,
  },
  {
    id: "corrections",
    on: ["UserPromptSubmit", "PreToolUse"],
    mode: "off",
    when: ({ event: { tool } }) => !tool || "prompt" in tool.input,
    load: async () => (await import("../gates/corrections.ts")).corrections,
  },
  {
    id: "session-facts",
    on: ["UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"],
    mode: "off",
    when: ({ event }) => plansOrIsNoCall(event) || event.tool?.group === "question",
    load: async () => (await import("../gates/session_facts.ts")).sessionFacts,
  },
  {
    id: "recurring-warnings",
    on: "Stop",
    mode: "off",
    load: async () => (await import("../gates/recurring_warnings.ts")).recurringWarnings,
  },
];
