import type { EventContext, Outcome } from "../engine/gate.ts";
import { type Call, callOf, isUnclear } from "./call.ts";
import { callKey, endedUnseen, type Memory, sameCallKey, withNote } from "./memory.ts";
import type { Rule } from "./rule.ts";

const MAX_FAILURES = 50;

/** Settles what was noted before the call, and counts a failure. */
export async function afterCall(context: EventContext, rules: Rule[], memory: Memory): Promise<Outcome<Memory>[]> {
  const { event } = context;
  const { meets = [], changes, stamps = {} } = memory.awaited?.[callKey(event)] ?? {};
  const outcomes: Outcome<Memory>[] = [];
  const awaited = withNote(memory.awaited, event);
  const state = { ...memory, awaited: Object.keys(awaited).length ? awaited : undefined };

  const outcome = event.result!.outcome, isUnseen = endedUnseen(event);
  if (meets.length && (outcome === "success" || isUnseen)) {
    state.succeeded = [...new Set([...memory.succeeded ?? [], ...meets])];
    const notice = `This host does not say whether a call succeeded, so for ${
      meets.join(", ")
    } it is enough that it ran.`;
    if (isUnseen) outcomes.push({ notice });
  }
  if (changes && outcome !== "failure") state.failures = undefined;
  if (outcome === "failure" && rules.some(({ repeats }) => repeats)) {
    const key = sameCallKey(event), latest = Object.entries(memory.failures ?? {}).slice(-MAX_FAILURES);
    state.failures = { ...Object.fromEntries(latest), [key]: (memory.failures?.[key] ?? 0) + 1 };
  }
  for (const rule of rules.filter(({ id, writes }) => writes && Object.hasOwn(stamps, id))) {
    const before = stamps[rule.id], now = await stampsOf(rule, await callOf(context, false));
    const changed = Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
    if (changed.length) outcomes.push((await import("./message.ts")).findingAfter(rule, context, changed));
  }
  return JSON.stringify(state) === JSON.stringify(memory) ? outcomes : [...outcomes, { state }];
}

/** The state of a rule's paths, if the call runs a program whose writes are not known and that the rule is about. */
export async function stampsBefore(rule: Rule, call: Call): Promise<Record<string, string> | undefined> {
  const { runsCommand } = await import("./command.ts");
  const isWatched = call.actions.filter(isUnclear).some((action) =>
    ![action, ...action.via].some((one) => rule.except?.runs?.some((command) => runsCommand(command, one, call.root)))
  );
  return isWatched ? stampsOf(rule, call) : undefined;
}

async function stampsOf({ writes }: Rule, call: Call): Promise<Record<string, string>> {
  const [{ filesOf }, { placePaths }, { fingerprint }] = await Promise.all([
    import("./folders.ts"),
    import("./paths.ts"),
    import("./co_change.ts"),
  ]);
  const files = filesOf(placePaths(writes!, call), call.context.deadline);
  return Object.fromEntries(files.map((file) => [file, fingerprint(file)]));
}
