import type { HookEvent } from "../../../lib/hosts/event.ts";
import { hostOf } from "../../../lib/hosts/registry.ts";

/** Whether the event's host reports the end of a compaction. Where it does, a PreCompact may be followed by none. */
export async function reportsCompactionEnd(event: HookEvent): Promise<boolean> {
  return Object.values((await hostOf(event)).events).includes("PostCompact");
}

/** Whether text that is added on this event reaches the model at once. */
export async function carriesContext(event: HookEvent): Promise<boolean> {
  return (await hostOf(event)).can.contextOn.includes(event.name);
}
