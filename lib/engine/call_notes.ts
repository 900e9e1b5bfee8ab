// What a gate notes before a call, to settle it when the call has ended.
import { quickHash } from "../base/hash.ts";
import type { HookEvent } from "../hosts/event.ts";

/** A denied or interrupted call never ends, so only this many are awaited. */
const MAX_AWAITED = 16;

/** A short stand-in for a text. It tells texts apart; it does not resist forgery. */
export function textKey(text: string): string {
  return quickHash(text).toString(36);
}

/** The same for the same command or input. The directory is left out, since a `cd` in the call moves it. */
export function sameCallKey({ tool }: HookEvent): string {
  return textKey(tool?.command?.trim() ?? JSON.stringify([tool?.name, tool?.input]));
}

/** The same before and after one call. Some hosts give no id. */
export function callKey(event: HookEvent): string {
  return `call ${event.tool?.id ?? sameCallKey(event)}`;
}

/** `awaited` with a note for this event's call, or without one. */
export function withNote<Note>(
  awaited: Record<string, Note> = {},
  event: HookEvent,
  note?: Note,
): Record<string, Note> {
  const key = callKey(event);
  const others = Object.entries(awaited).filter(([other]) => other !== key).slice(1 - MAX_AWAITED);
  return Object.fromEntries(note === undefined ? others : [...others, [key, note]]);
}
