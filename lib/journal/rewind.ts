import { counted } from "../base/words.ts";
import { repoAt } from "../git/locate.ts";
import { appendEntry } from "../ledger/append.ts";
import type { Project } from "../ledger/project.ts";
import { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { catchUp, restore } from "./restore.ts";
import { isWork, type Outcome, planRewind, withTheirRewinds } from "./rewind_plan.ts";
import { fileOnly, type Step } from "./step.ts";

/** What a rewind is asked to take back. */
export interface Choice {
  /** As in "taking back turn 3 of session 7c1e". */
  title: string;
  names(step: Step): boolean;
  /** Of the named steps, one that may be someone else's is taken only by its id. */
  takes(step: Step): boolean;
}

/** What a rewind does, or would do, in one tree. */
export interface Part {
  root: string;
  steps: Step[];
  outcomes: Outcome[];
  /** The id that takes it back. */
  id?: string;
}

/** What a rewind would do in each tree of a journal. */
export async function partsOf(journal: Journal, { names, takes }: Choice): Promise<Part[]> {
  const parts: Part[] = [];
  for (const [root, named] of Map.groupBy(journal.steps().filter(names), ({ tree }) => tree ?? journal.project.root)) {
    const steps = named.filter(takes), isGone = root !== journal.project.root && !repoAt(root);
    const all = withTheirRewinds(journal, steps), planned = steps.length ? await planRewind(journal, all) : [];
    const outcomes = isGone
      ? planned.map((one): Outcome => ({ ...one, action: "leave", why: "its worktree is gone", savedIn: undefined }))
      : planned;
    for (const { id, via, changes } of named.filter((step) => !takes(step))) {
      for (const { path, before, after } of changes.filter(({ path }) => !planned.some((one) => one.path === path))) {
        const isFolder = !fileOnly(before) && !fileOnly(after);
        const next = !via ? { rewoundBy: id } : before?.held && { savedIn: id };
        outcomes.push({ path, action: "leave", why: "it may be someone else's change", isFolder, ...next });
      }
    }
    parts.push({ root, steps, outcomes });
  }
  return parts;
}

/** Takes back what a choice names in one project's journal. */
export function rewind(project: Project, limits: Limits, choice: Choice): Promise<Part[]> {
  return project.store.locked(async () => {
    await catchUp(project, limits);
    const parts = await partsOf(new Journal(project), choice);
    for (const part of parts.filter(({ outcomes }) => outcomes.some(isWork))) {
      const { steps, outcomes } = part, takesBack = [...new Set(steps.map(({ id }) => id))];
      const call = `gatekit rewind of ${choice.title}`, targets = outcomes.filter(isWork);
      const { id, failed } = await restore({ project, limits, tree: steps[0].tree }, targets, { call, takesBack });
      part.id = id;
      part.outcomes = outcomes.map((one) =>
        failed.has(one.path) ? { ...one, action: "leave", why: failed.get(one.path) } : one
      );
      const summary = `Took back ${choice.title}: ${
        counted(targets.filter(({ isFolder }) => !isFolder).length, "file")
      }`;
      appendEntry(project.store, {
        event: "rewind",
        decision: "pass",
        facts: [{ gate: "undo", kind: "rewound", summary, data: { id } }],
      });
    }
    return parts;
  });
}
