import { lstat } from "../../../lib/base/files.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { manifest, type Trigger } from "../../../lib/engine/manifest.ts";

/** The tools by which an agent keeps its to-dos and plans. */
export const PLANNING_TOOL: RegExp =
  /^(todo_?write|write_?todos|task_?(create|update|list)|update_(plan|todo)|exit_?plan_?mode)$/i;

function plansOrIsNoCall({ event: { tool } }: EventContext): boolean {
  return !tool || PLANNING_TOOL.test(tool.name);
}

/** The gate notes between which sizes of the transcript it has nothing to say. */
const mayAdviseCompacting: Trigger = ({ event: { agent, tool, transcript } }, state) => {
  if (agent) return false;
  const quiet = (state as { quiet?: number[] } | undefined)?.quiet;
  const size = quiet && tool && transcript ? lstat(transcript)?.size : undefined;
  return size === undefined || size < quiet![0] || size >= quiet![1];
};

const concernsRecap: Trigger = (context) =>
  context.event.name === "SessionStart" ? context.event.source === "compact" : plansOrIsNoCall(context);

const asksUser: Trigger = ({ event }) => event.tool?.group === "question";

const mayHoldFacts: Trigger = (context) => plansOrIsNoCall(context) || context.event.tool?.group === "question";

const awaitsDirective: Trigger = ({ event: { tool, agent } }, waiting) =>
  !tool || (Array.isArray(waiting) && waiting.includes(agent?.id));

const holdsPrompt: Trigger = ({ event: { tool } }) => !tool || "prompt" in tool.input;

/** The gates that keep the conversation on course, inform the agent and remember what happened. */
export const conversationGates: LazyGate[] = manifest({
  "recap": {
    on: ["PostToolUse", "PreCompact", "PostCompact", "SessionStart"],
    mode: "warn",
    when: concernsRecap,
    load: () => import("./recap.ts"),
  },
  "compact-advice": {
    on: ["PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionStart"],
    mode: "off",
    when: mayAdviseCompacting,
    load: () => import("./compact_advice.ts"),
  },
  "recommended-option": {
    on: "PreToolUse",
    mode: "off",
    when: asksUser,
    load: () => import("./recommended_option.ts"),
  },
  "unfinished-stop": {
    on: ["PostToolUse", "Stop", "UserPromptSubmit"],
    mode: "off",
    when: plansOrIsNoCall,
    load: () => import("./unfinished_stop.ts"),
  },
  "session-brief": { on: "SessionStart", mode: "off", load: () => import("./session_brief.ts") },
  "rule-files": { on: "SessionStart", mode: "off", load: () => import("./rule_files.ts") },
  "skill-index": { on: "SessionStart", mode: "off", load: () => import("./skill_index.ts") },
  "knowledge-drift": { on: "SessionStart", mode: "off", load: () => import("./knowledge_drift.ts") },
  "host-settings": { on: "SessionStart", mode: "off", load: () => import("./host_settings.ts") },
  "prompt-context": { on: "UserPromptSubmit", mode: "off", load: () => import("./prompt_context.ts") },
  "subagent-directive": {
    on: ["SubagentStart", "PostToolUse"],
    mode: "off",
    when: awaitsDirective,
    load: () => import("./subagent_directive.ts"),
  },
  "subagent-record": { on: "SubagentStop", mode: "off", load: () => import("./subagent_record.ts") },
  "corrections": {
    on: ["UserPromptSubmit", "PreToolUse"],
    mode: "off",
    when: holdsPrompt,
    load: () => import("./corrections.ts"),
  },
  "session-facts": {
    on: ["UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"],
    mode: "off",
    when: mayHoldFacts,
    load: () => import("./session_facts.ts"),
  },
  "recurring-warnings": { on: "Stop", mode: "off", load: () => import("./recurring_warnings.ts") },
});
