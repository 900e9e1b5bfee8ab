import { explain } from "../../../lib/base/errors.ts";
import { currentPlan } from "../../../lib/contract/plan_approval.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { changedFiles, uncommittedFiles } from "./changed_files.ts";
import { readNotes } from "./notes.ts";
import { configuredPlan, describePlan, USUAL_PLANS } from "./plan.ts";
import { clip, listedClipped } from "./wording.ts";
import { describeItems, openItems, type TaskList } from "./work.ts";

/** Where the work stands: a line for each heading that has something to say. */
export type Recap = Record<string, string>;

const MAX_PART = 900;

/** Takes a snapshot. A part that cannot be read is taken from the `earlier` one, or says why it is missing. */
export async function takeSnapshot(
  context: EventContext,
  work: TaskList,
  planFiles: string[],
  earlier: Recap = {},
): Promise<Recap> {
  let changed: string[] = [];
  const parts: Record<string, () => string | Promise<string>> = {
    "Plan": () => plans(context, work, planFiles),
    "Acceptance criteria": () => criteria(context),
    "To-dos": () => openItems(work.todos ?? []).length ? describeItems(work.todos!) : "",
    "Pipeline": () => pipelines(context),
    "Failing checks": async () =>
      Object.keys(context.policy.checks).length
        ? (await (await import("./checks.ts")).failingChecks(context)).join("; ")
        : "",
    "Changed in this session": async () => listedClipped(changed = (await changedFiles(context)).files, 15),
    "Other uncommitted files": async () =>
      listedClipped(
        (await uncommittedFiles(context)).filter((name) => !changed.includes(name)),
        10,
      ),
  };
  const snapshot: Recap = {};
  for (const [heading, read] of Object.entries(parts)) {
    const text = await Promise.try(read).catch((error) => earlier[heading] ?? `could not be read. ${explain(error)}`);
    if (text) snapshot[heading] = clip(text, MAX_PART);
  }
  return snapshot;
}

/** A snapshot as the model reads it. Empty when there is nothing to recap. */
export function recapOf(snapshot: Recap): string {
  const lines = Object.entries(snapshot).map(([heading, text]) => `- ${heading}: ${text}`);
  return lines.length ? ["The conversation was compacted. This is where the work stands:", ...lines].join("\n") : "";
}

async function criteria({ tree }: EventContext): Promise<string> {
  const plan = await currentPlan(tree());
  if (!plan) return "";
  const standing = plan.state === "approved" ? "approved" : `${plan.state} since its approval`;
  return `${plan.file} (${standing}): ${listedClipped(plan.criteria.map(({ text }) => text), 6, "; ")}`;
}

async function pipelines({ project, policy, stateOf }: EventContext): Promise<string> {
  if (!stateOf("pipelines")) return "";
  const { describeRuns } = await import("../../../lib/pipeline/runs.ts");
  return describeRuns(project, policy, stateOf("pipelines")).map(({ summary }) => summary).join(" ");
}

function plans(context: EventContext, { plan }: TaskList, planFiles: string[]): string {
  const own = plan ? [{ name: plan.file ?? "as put to the user", text: plan.text, isWhole: true }] : [];
  const notes = readNotes(context, configuredPlan(context, planFiles, USUAL_PLANS), 2);
  return [...own, ...notes].flatMap((note) => describePlan(note) ?? []).join(" | ");
}
