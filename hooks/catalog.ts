// Every gate that gatekit ships: its id, its default mode, its events, its module, and when that is worth loading.
import type { Gate, LazyGate } from "../lib/engine/gate.ts";
import type { EventName } from "../lib/hosts/event.ts";
import * as when from "./triggers.ts";

/** Imports a module whose one export is a gate. */
type GateModule = () => Promise<Record<string, Gate>>;

const BEFORE: EventName = "PreToolUse";
const AFTER: EventName[] = ["PostToolUse", "PostToolUseFailure"];
const AROUND = [BEFORE, ...AFTER];

function lazy(
  id: string,
  mode: LazyGate["mode"],
  on: LazyGate["on"],
  module: GateModule,
  trigger?: when.Trigger,
): LazyGate {
  return { id, on, mode, when: trigger, load: async () => Object.values(await module())[0] };
}

function preset(id: string, module: GateModule, on: LazyGate["on"] = BEFORE): LazyGate {
  return lazy(id, "off", on, module, when.presetApplies(id));
}

/** The gates that keep the guards themselves in place. */
export const guardGates: LazyGate[] = [
  lazy("self-protection", "deny", BEFORE, () => import("./gates/guard/self_protection.ts"), when.mayWeakenGuards),
  lazy("approval-request", "deny", AROUND, () => import("./gates/guard/approval_request.ts"), when.mayRequestApproval),
  lazy("unclear-call", "ask", BEFORE, () => import("./gates/guard/unclear_call.ts"), when.isUnclear),
  lazy("skip-hooks", "deny", BEFORE, () => import("./gates/guard/skip_hooks.ts"), when.maySkipHooks),
];

/** The gates that judge a call by what it would lose. */
export const lossGates: LazyGate[] = [
  lazy("lost-work", "deny", AROUND, () => import("./gates/loss/lost_work.ts"), when.mayLoseWork),
  lazy("force-push", "deny", BEFORE, () => import("./gates/loss/force_push.ts"), when.mayForce),
  lazy("outside-project", "deny", BEFORE, () => import("./gates/loss/outside_project.ts"), when.reachesOutside),
];

/** The gates that keep secrets in, ask before what cannot be taken back, and look after what is let through. */
export const secretGates: LazyGate[] = [
  lazy("secret-read", "deny", BEFORE, () => import("./gates/secrets/secret_read.ts"), when.mayReveal),
  lazy("secret-write", "deny", BEFORE, () => import("./gates/secrets/secret_write.ts"), when.mayWriteSecret),
  lazy("secret-commit", "deny", BEFORE, () => import("./gates/secrets/secret_commit.ts"), when.mayStage),
  lazy("secret-output", "warn", AFTER, () => import("./gates/secrets/secret_output.ts"), when.mayShowSecret),
  lazy("irreversible", "ask", BEFORE, () => import("./gates/irreversible/irreversible.ts"), when.mayBeIrreversible),
  lazy("remote-script", "ask", BEFORE, () => import("./gates/irreversible/remote_script.ts"), when.mayDownload),
  lazy("undo", "warn", BEFORE, () => import("./gates/loss/undo.ts"), when.mayOverwrite),
  lazy(
    "protected-change",
    "warn",
    [...AROUND, "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    () => import("./gates/loss/protected_change.ts"),
    when.mayChangeUnseen,
  ),
];

/** The gates that ask for evidence. */
export const evidenceGates: LazyGate[] = [
  lazy(
    "stop-evidence",
    "deny",
    ["SessionStart", ...AROUND, "Stop", "SubagentStop"],
    () => import("./gates/evidence/stop_evidence.ts"),
    when.concernsStop,
  ),
  lazy("commit-evidence", "deny", BEFORE, () => import("./gates/evidence/commit_evidence.ts"), when.commitNeedsChecks),
  lazy("push-evidence", "deny", BEFORE, () => import("./gates/evidence/push_evidence.ts"), when.pushNeedsChecks),
  lazy(
    "edit-checks",
    "warn",
    [BEFORE, "PostToolUse"],
    () => import("./gates/evidence/edit_checks.ts"),
    when.mayChangeInputs,
  ),
  lazy("approved-plan", "off", BEFORE, () => import("./gates/evidence/approved_plan.ts"), when.mayChangeFiles),
];

/** Rules, pipelines and presets. */
export const processGates: LazyGate[] = [
  lazy(
    "rules",
    "deny",
    ["UserPromptSubmit", ...AROUND, "Stop"],
    () => import("./gates/rules/rules.ts"),
    when.rulesApply,
  ),
  lazy(
    "pipelines",
    "deny",
    ["SessionStart", ...AROUND, "Stop"],
    () => import("./gates/rules/pipelines.ts"),
    when.pipelinesApply,
  ),
  preset("workflow-cost", () => import("./gates/rules/presets/workflow_cost.ts")),
  preset("subagent-cap", () => import("./gates/rules/presets/subagent_cap.ts")),
  preset("local-storage", () => import("./gates/rules/presets/local_storage.ts")),
  preset("never-do", () => import("./gates/rules/presets/never_do.ts")),
  preset("sql-strings", () => import("./gates/rules/presets/sql_strings.ts")),
  preset("dynamic-eval", () => import("./gates/rules/presets/dynamic_eval.ts")),
  preset("dependency-changes", () => import("./gates/rules/presets/dependency_changes.ts")),
  preset("deno-permissions", () => import("./gates/rules/presets/deno_permissions.ts")),
  preset("file-header", () => import("./gates/rules/presets/file_header.ts")),
  preset("plan-folder", () => import("./gates/rules/presets/plan_folder.ts")),
  preset("root-files", () => import("./gates/rules/presets/root_files.ts")),
  preset("file-names", () => import("./gates/rules/presets/file_names.ts")),
  preset("plan-first", () => import("./gates/rules/presets/plan_first.ts")),
  preset("research-first", () => import("./gates/rules/presets/research_first.ts"), AROUND),
  preset("brief-sections", () => import("./gates/rules/presets/brief_sections.ts")),
];

/** The gates that keep the conversation on course, inform the agent and remember what happened. */
export const contextGates: LazyGate[] = [
  lazy(
    "recap",
    "warn",
    ["PostToolUse", "PreCompact", "PostCompact", "SessionStart"],
    () => import("./gates/conversation/recap.ts"),
    when.concernsRecap,
  ),
  lazy(
    "compact-advice",
    "off",
    ["PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionStart"],
    () => import("./gates/conversation/compact_advice.ts"),
    when.mayAdviseCompacting,
  ),
  lazy("recommended-option", "off", BEFORE, () => import("./gates/conversation/recommended_option.ts"), when.asksUser),
  lazy(
    "unfinished-stop",
    "off",
    ["PostToolUse", "Stop", "UserPromptSubmit"],
    () => import("./gates/conversation/unfinished_stop.ts"),
    when.plansOrIsNoCall,
  ),
  lazy("session-brief", "off", "SessionStart", () => import("./gates/conversation/session_brief.ts")),
  lazy("rule-files", "off", "SessionStart", () => import("./gates/conversation/rule_files.ts")),
  lazy("skill-index", "off", "SessionStart", () => import("./gates/conversation/skill_index.ts")),
  lazy("knowledge-drift", "off", "SessionStart", () => import("./gates/conversation/knowledge_drift.ts")),
  lazy("host-settings", "off", "SessionStart", () => import("./gates/conversation/host_settings.ts")),
  lazy("prompt-context", "off", "UserPromptSubmit", () => import("./gates/conversation/prompt_context.ts")),
  lazy(
    "subagent-directive",
    "off",
    ["SubagentStart", "PostToolUse"],
    () => import("./gates/conversation/subagent_directive.ts"),
    when.awaitsDirective,
  ),
  lazy("subagent-record", "off", "SubagentStop", () => import("./gates/conversation/subagent_record.ts")),
  lazy(
    "corrections",
    "off",
    ["UserPromptSubmit", BEFORE],
    () => import("./gates/conversation/corrections.ts"),
    when.holdsPrompt,
  ),
  lazy(
    "session-facts",
    "off",
    ["UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"],
    () => import("./gates/conversation/session_facts.ts"),
    when.mayHoldFacts,
  ),
  lazy("recurring-warnings", "off", "Stop", () => import("./gates/conversation/recurring_warnings.ts")),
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
