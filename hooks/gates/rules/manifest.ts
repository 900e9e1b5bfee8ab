import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { AROUND_CALL, manifest, type ManifestEntry, type Trigger } from "../../../lib/engine/manifest.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import type { Memory } from "./memory.ts";

let judge: Promise<typeof import("./judge.ts")> | undefined;

/** Whether some rules yield anything for this event. Their gate is loaded only then. */
async function haveAnything(rules: Rule[], context: EventContext, state: unknown, id: string): Promise<boolean> {
  const { judgeRules } = await (judge ??= import("./judge.ts"));
  return (await judgeRules(context, id, rules, state as Memory | undefined)).length > 0;
}

const rulesApply: Trigger = (context, state, id) =>
  context.policy.rules.length > 0 && haveAnything(context.policy.rules, context, state, id);

const pipelinesApply: Trigger = ({ policy, event }, state) =>
  Boolean(state ?? (event.tool && Object.keys(policy.pipelines).length));

/** A preset on files also judges what a call really changed, and holds the stop for it. */
const ON_FILES: ManifestEntry["on"] = [...AROUND_CALL, "Stop"];

/** A preset is off by default, and the compiled policy has its rules. */
function preset(load: ManifestEntry["load"], on: ManifestEntry["on"] = "PreToolUse"): ManifestEntry {
  const when: Trigger = (context, state, id) => haveAnything(context.policy.gates[id].rules ?? [], context, state, id);
  return { on, mode: "off", when, load };
}

/** The gates that hold a team's rules, pipelines and presets. */
export const ruleGates: LazyGate[] = manifest({
  "rules": {
    on: ["UserPromptSubmit", ...AROUND_CALL, "Stop"],
    mode: "deny",
    when: rulesApply,
    load: () => import("./rules.ts"),
  },
  "pipelines": {
    on: ["SessionStart", ...AROUND_CALL, "Stop"],
    mode: "deny",
    when: pipelinesApply,
    load: () => import("./pipelines.ts"),
  },
  "workflow-cost": preset(() => import("./presets/workflow_cost.ts")),
  "subagent-cap": preset(() => import("./presets/subagent_cap.ts")),
  "local-storage": preset(() => import("./presets/local_storage.ts"), ON_FILES),
  "never-do": preset(() => import("./presets/never_do.ts"), ON_FILES),
  "sql-strings": preset(() => import("./presets/sql_strings.ts"), ON_FILES),
  "dynamic-eval": preset(() => import("./presets/dynamic_eval.ts"), ON_FILES),
  "dependency-changes": preset(() => import("./presets/dependency_changes.ts"), ON_FILES),
  "deno-permissions": preset(() => import("./presets/deno_permissions.ts"), ON_FILES),
  "file-header": preset(() => import("./presets/file_header.ts"), ON_FILES),
  "plan-folder": preset(() => import("./presets/plan_folder.ts"), ON_FILES),
  "root-files": preset(() => import("./presets/root_files.ts"), ON_FILES),
  "file-names": preset(() => import("./presets/file_names.ts"), ON_FILES),
  "plan-first": preset(() => import("./presets/plan_first.ts"), ON_FILES),
  "research-first": preset(() => import("./presets/research_first.ts"), AROUND_CALL),
  "brief-sections": preset(() => import("./presets/brief_sections.ts")),
  "protected-branches": preset(() => import("./presets/protected_branches.ts")),
  "commit-messages": preset(() => import("./presets/commit_messages.ts")),
  "package-manager": preset(() => import("./presets/package_manager.ts")),
  "deploys": preset(() => import("./presets/deploys.ts")),
  "merges": preset(() => import("./presets/merges.ts")),
});
