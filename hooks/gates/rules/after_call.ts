import { callKey, sameCallKey, withNote } from "../../../lib/engine/call_notes.ts";
import type { Change, EventContext, Outcome } from "../../../lib/engine/gate.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { endedUnseen, type Memory } from "./memory.ts";

const MAX_FAILURES = 50;

interface Concern {
  gate: string;
  /** The rules that the call's changes could break. */
  observing: Rule[];
  /** The call failed, and a rule limits repeats. */
  isCounted: boolean;
}

/** Judges what the call changed, and settles what was noted before it. */
export async function afterCall(
  context: EventContext,
  { gate, observing, isCounted }: Concern,
  memory: Memory,
): Promise<Outcome<Memory>[]> {
  const { findings, state = memory } = observing.length || memory.open || memory.judged
    ? await (await import("./observed.ts")).followObserved(context, gate, observing, memory)
    : { findings: [] };
  const change = settled(context.event, state, isCounted);
  return JSON.stringify(change.state) === JSON.stringify(memory) ? findings : [...findings, change];
}

function settled(event: HookEvent, memory: Memory, isCounted: boolean): Change<Memory> {
  const { meets = [], owes, begins, changes } = memory.awaited?.[callKey(event)] ?? {};
  const awaited = withNote(memory.awaited, event);
  const state = { ...memory, awaited: Object.keys(awaited).length ? awaited : undefined };
  const { outcome } = event.result!, isUnseen = endedUnseen(event);
  let notice: string | undefined;
  // A shell call that fails may have written first.
  if (owes && (outcome !== "failure" || !event.tool!.files.length)) state.owed = { ...memory.owed, ...owes };
  if (meets.length && (outcome === "success" || isUnseen)) {
    const owed = Object.entries(state.owed ?? {}).filter(([id]) => !meets.includes(id));
    state.owed = owed.length ? Object.fromEntries(owed) : undefined;
    state.succeeded = [...new Set([...memory.succeeded ?? [], ...meets])];
    if (isUnseen) {
      notice = `This host does not say whether a call succeeded, so for ${meets.join(", ")} running it is enough.`;
    }
  }
  if (begins && outcome !== "failure") state.begun = [...new Set([...memory.begun ?? [], ...begins])];
  if (changes && outcome !== "failure") state.failures = undefined;
  if (isCounted) {
    const key = sameCallKey(event), latest = Object.entries(memory.failures ?? {}).slice(-MAX_FAILURES);
    state.failures = { ...Object.fromEntries(latest), [key]: (memory.failures?.[key] ?? 0) + 1 };
  }
  return { state, notice };
}
