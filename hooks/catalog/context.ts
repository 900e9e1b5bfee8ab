import { lstat } from "../../lib/base/files.ts";
import type { LazyGate } from "../../lib/engine/gate.ts";
import type { HookEvent } from "../../lib/hosts/event.ts";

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
