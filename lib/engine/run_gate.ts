import { explain, GatekitError } from "../base/errors.ts";
import { settingOf } from "../policy/modes.ts";
import type { Evaluation, GateRun } from "./decision.ts";
import type { EventContext, Gate, LazyGate, Outcome } from "./gate.ts";

/** Whether a gate is on, and runs on this kind of event. */
export function concerns(gate: Gate | LazyGate, { event: { name }, inForce }: EventContext): boolean {
  return (typeof gate.on === "string" ? gate.on === name : gate.on.includes(name)) &&
    settingOf(gate, inForce).mode !== "off";
}

/** Runs a gate, unless its trigger says no. A gate that fails is never silent, and never stops the others. */
export async function runGate(
  entry: Gate | LazyGate,
  { context, until }: Pick<Evaluation, "context" | "until">,
): Promise<GateRun | undefined> {
  const { id } = entry;
  const { mode, promoteAfter, options: chosen } = settingOf(entry, context.inForce);
  const run: GateRun = { id, mode, promoteAfter, locked: false, outcomes: [], ms: 0 };
  const state = context.stateOf(id);
  let started = performance.now();
  try {
    if ("load" in entry && entry.when && !await entry.when(context, state)) return undefined;
    started = performance.now();
    const gate = "load" in entry ? await entry.load() : entry;
    run.locked = gate.locked ?? false;
    const defaults = Object.entries(gate.options ?? {}).map(([option, spec]) => [option, spec.default]);
    const options = { ...Object.fromEntries(defaults), ...chosen };
    const checking = (async () => {
      for await (const outcome of gate.check({ ...context, id, options, mode, state })) run.outcomes.push(outcome);
    })();
    // The gates of the catalog wait for nothing that may never come.
    await ("load" in entry ? checking : inTime(checking, until));
  } catch (error) {
    run.outcomes.push(failure(error, context.event.name === "PreToolUse" && (mode === "deny" || mode === "ask")));
  }
  run.ms = performance.now() - started;
  return run;
}

async function inTime(work: Promise<void>, until: number): Promise<void> {
  work.catch(() => {});
  const { TIMED_OUT, within } = await import("../base/timeout.ts");
  if (await within(until - performance.now(), work) !== TIMED_OUT) return;
  throw new GatekitError("The gate had no answer in time.", "Tell the user.");
}

function failure(error: unknown, blocks: boolean): Outcome {
  if (!blocks) return { notice: `The gate could not run, so it checked nothing: ${explain(error)}` };
  return error instanceof GatekitError ? { cause: error.message, next: error.next } : {
    cause: `The gate could not judge this call: ${explain(error)}`,
    next: "Try a simpler form of the call, or tell the user.",
  };
}
