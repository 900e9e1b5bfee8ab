import type { HookEvent } from "../../../lib/hosts/event.ts";
import { HOST_IDS, loadHost } from "../../../lib/hosts/registry.ts";

/** Whether the event's host reports the end of a compaction. Where it does, a PreCompact may be followed by none. */
export async function reportsCompactionEnd({ host }: HookEvent): Promise<boolean> {
  return !HOST_IDS.includes(host) || Object.values((await loadHost(host)).events).includes("PostCompact");
}

/** Whether text that is added on this event reaches the model at once. */
export async function carriesContext({ host, name }: HookEvent): Promise<boolean> {
  return !HOST_IDS.includes(host) || (await loadHost(host)).can.contextOn.includes(name);
}
