// Reads a call as steps of a pipeline, in the order in which its actions would run.
import { isWithin } from "../../../../lib/base/path.ts";
import { type Call, isUnclear } from "../call.ts";
import { placePaths } from "../paths.ts";
import { select } from "../select.ts";
import type { Action } from "../../../../lib/shell/action.ts";
import { isCall, type Pipeline, type Step } from "../../../../lib/pipeline/pipeline.ts";
import { remainingSteps, type Run } from "../../../../lib/pipeline/runs.ts";

/** What a call amounts to in one pipeline. */
export interface CallSteps {
  /** The steps that are done if the call succeeds. */
  completes: Step[];
  /** The next step, when the call does it in a way that cannot count, and why. */
  hidden?: { step: Step; why: string };
  /** A step that the call does too early, and the one that has to come first. */
  early?: { step: Step; before: Step };
  /** A step that would be scanned for before an earlier part of the call has changed the files. */
  unscannable?: Step;
}

/** Outside a run, only a call that starts one is held to the order. */
export async function stepsOfCall(pipeline: Pipeline, run: Run | undefined, call: Call): Promise<CallSteps> {
  const remaining = remainingSteps(pipeline, run);
  const result: CallSteps = { completes: [] };
  const claimed = new Set<Action | undefined>();
  for (const [action, steps] of await stepsByAction(pipeline, call)) {
    // What a step's own script does is part of that step.
    if (action?.via.some((outer) => claimed.has(outer))) continue;
    const next = remaining[0], isRepeat = steps.some((step) => !remaining.includes(step));
    if (steps.includes(next) && !result.hidden) {
      const why = whyHidden(next, action, call);
      if (why) result.hidden = { step: next, why };
      else {
        if (next.scan && !next.writes && action && changesScanned(next, action, claimed, call)) {
          result.unscannable ??= next;
        }
        result.completes.push(remaining.shift()!);
        // `make report > report.md` runs one step and writes the next.
        if (!next.writes && remaining[0]?.writes && steps.includes(remaining[0])) {
          result.completes.push(remaining.shift()!);
        }
      }
    } else if (!isRepeat && !steps.includes(next)) {
      if (!run && !claimed.size) continue;
      return { ...result, early: { step: steps[0], before: next } };
    }
    claimed.add(action);
  }
  return result;
}

/** The steps that each action would do. A step that is only a tool's use goes by the call's first action, if any. */
async function stepsByAction({ steps }: Pipeline, call: Call): Promise<[Action | undefined, Step[]][]> {
  const found = new Map<Action | undefined, Step[]>();
  const { root } = call, { project } = call.context;
  for (const step of steps.filter(isCall)) {
    for await (const { action = call.actions[0], file } of select(step, call)) {
      const write = file?.touch?.write, git = step.runs && action.git;
      if (file && (!write || write.kind === "touch" || (file.touch!.isFolder && !file.source))) continue;
      if (git && ("--dry-run" in git.options || ![root, project.root].some((tree) => isWithin(tree, git.dir)))) {
        continue;
      }
      if (!found.get(action)?.includes(step)) found.set(action, [...found.get(action) ?? [], step]);
    }
  }
  return [...found].sort(([a], [b]) => call.actions.indexOf(a!) - call.actions.indexOf(b!));
}

function whyHidden({ runs, writes }: Step, action: Action | undefined, { context }: Call): string | undefined {
  if (!runs && !writes) return undefined;
  if (action?.background || context.event.tool?.background) return "it runs in the background";
  if (action?.masked) return "the call can succeed even if it fails (a pipe, `||`, `;` or a condition)";
  const isNamed = (flag: string) => runs?.some(({ words }) => words.includes(flag));
  const rehearsal = runs && ["--help", "--dry-run"].find((flag) => action?.argv.includes(flag) && !isNamed(flag));
  return rehearsal && `${rehearsal} does not do the work`;
}

function changesScanned({ scan }: Step, action: Action, claimed: Set<Action | undefined>, call: Call): boolean {
  const { has } = placePaths(scan!.files, call);
  return call.actions.slice(0, call.actions.indexOf(action)).some((earlier) =>
    !action.via.includes(earlier) && (earlier.writes.some(({ path }) => has(path)) ||
      (isUnclear(earlier) && [earlier, ...earlier.via].some((one) => claimed.has(one))))
  );
}
