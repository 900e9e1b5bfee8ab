import type { Change } from "../../../lib/engine/gate.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";
import { callKey, endedUnseen, type Memory, sameCallKey, withNote } from "./memory.ts";

const MAX_FAILURES = 50;

/** Settles what was noted before the call. With `isCounted`, the call failed and a rule limits repeats. */
export function afterCall(event: HookEvent, memory: Memory, isCounted: boolean): Change<Memory>[] {
  const { meets = [], changes } = memory.awaited?.[callKey(event)] ?? {};
  const awaited = withNote(memory.awaited, event);
  const state = { ...memory, awaited: Object.keys(awaited).length ? awaited : undefined };
  const { outcome } = event.result!, isUnseen = endedUnseen(event);
  let notice: string | undefined;
  if (meets.length && (outcome === "success" || isUnseen)) {
    state.succeeded = [...new Set([...memory.succeeded ?? [], ...meets])];
    if (isUnseen) {
      notice = `This host does not say whether a call succeeded, so for ${meets.join(", ")} running it is enough.`;
    }
  }
  if (changes && outcome !== "failure") state.failures = undefined;
  if (isCounted) {
    const key = sameCallKey(event), latest = Object.entries(memory.failures ?? {}).slice(-MAX_FAILURES);
    state.failures = { ...Object.fromEntries(latest), [key]: (memory.failures?.[key] ?? 0) + 1 };
  }
  return JSON.stringify(state) === JSON.stringify(memory) ? [] : [{ state, notice }];
}
