import type { Host } from "./host.ts";
import { hasOwnField, homeOf } from "./payload.ts";

/** The one of `hosts` whose marks a payload has, the surest marks first. */
export function markedSender(
  payload: Record<string, unknown>,
  wiredFor: Host,
  hosts: Host[],
  byDefaultWiring: boolean,
): Host {
  const event = payload.hook_event_name;
  const isExpected = typeof event !== "string" || Object.hasOwn(wiredFor.events, event);
  const guests = byDefaultWiring ? hosts : [];
  const twin = hosts.find(({ id, events }) => id === wiredFor.payloadMarks?.twin && Object.hasOwn(events, `${event}`));
  return hosts.find((host) => hasOwnField(host, payload)) ??
    (twin?.payloadMarks?.resembles?.(payload) ? twin : undefined) ??
    guests.find((host) => homeOf(host, payload.transcript_path)) ??
    guests.find((host) =>
      (isExpected || Object.hasOwn(host.events, event)) && host.payloadMarks?.resembles?.(payload)
    ) ??
    // Another host's tool call must not pass as an event that this one does not have.
    hosts.find((host) => !isExpected && ["PreToolUse", "Stop"].includes(host.events[event])) ?? wiredFor;
}
