import type { LazyGate } from "../../lib/engine/gate.ts";
import type { Memory } from "../../lib/rules/memory.ts";

/** Rules, pipelines and presets. */
export const processGates: LazyGate[] = [
  {
    id: "rules",
    on: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
    mode: "deny",
    when: ({ policy }) => policy.rules.length > 0,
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

/** The compiled policy has a preset's rules, so its module is loaded only when they have something to say. */
function preset(id: string, load: LazyGate["load"], on: LazyGate["on"] = "PreToolUse"): LazyGate {
  const when: LazyGate["when"] = async (context, state) => {
    const { judgeRules } = await (judge ??= import("../../lib/rules/judge.ts"));
    return (await judgeRules(context, context.policy.gates[id].rules ?? [], state as Memory | undefined)).length > 0;
  };
  return { id, on, mode: "off", when, load };
}
