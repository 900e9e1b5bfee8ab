// A host runs a command in the user's own shell, and does not say which that is. So a call has to be safe in both.
import type { Action } from "../shell/action.ts";
import { flatten } from "../simulate/effects_of.ts";
import type { Evaluation } from "./decision.ts";
import type { EventContext, Finding, Outcome } from "./gate.ts";
import { concerns, runGate } from "./run_gate.ts";

/** Where zsh would act otherwise than bash, adds what the gates find in that to their runs. */
export async function judgeAsZsh(evaluation: Evaluation, inZsh: Action[]): Promise<void> {
  const { context, how, runs, until } = evaluation, inBash = await context.actions();
  // A search that is only too wide in zsh is no reason to stop a call that deletes nothing.
  const isCutShort = inZsh.some(({ unknown }) => unknown.some(({ kind }) => kind === "limit"));
  if (summary(inZsh) === summary(inBash) || (isCutShort && !flatten(inBash).deletes.length)) return;
  const other: EventContext = {
    ...context,
    event: { ...context.event },
    actions: () => Promise.resolve(inZsh),
    effects: () => Promise.resolve(flatten(inZsh)),
  };
  for (const gate of how.gates.filter((gate) => concerns(gate, context))) {
    const run = await runGate(gate, { context: other, until }), first = runs.get(gate);
    // One reason from a gate is enough.
    if (!run?.outcomes.some(isFinding) || first?.outcomes.some(isFinding)) continue;
    const findings = run.outcomes.filter(isFinding)
      .map((finding) => ({ ...finding, cause: `${finding.cause} That is how zsh reads the command.` }));
    runs.set(gate, { ...run, outcomes: [...first?.outcomes ?? [], ...findings] });
  }
}

function summary(actions: Action[]): string {
  return JSON.stringify(flatten(actions));
}

function isFinding(outcome: Outcome): outcome is Finding {
  return "cause" in outcome;
}
