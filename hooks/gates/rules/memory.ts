import { quickHash } from "../../../lib/base/hash.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";

/** What a list of rules remembers of a session. */
export interface Memory {
  /** By rule: how many of the calls that it limits went ahead. */
  counts?: Record<string, number>;
  /** The rules whose `after` has succeeded. */
  succeeded?: string[];
  /** By call: how often it has failed since something last changed. */
  failures?: Record<string, number>;
  /** By rule, then by path: what a file held before the session first wrote it. */
  changed?: Record<string, Record<string, string>>;
  /** By call that has not ended: what its success would mean. */
  awaited?: Record<string, Awaited>;
}

/** What is settled when a call ends. */
export interface Awaited {
  /** The rules whose `after` it meets. */
  meets?: string[];
  /** It may change something, so that a failed call is worth another try. */
  changes?: boolean;
}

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

/** The call has ended, and the host does not say how. */
export function endedUnseen({ tool, result }: HookEvent): boolean {
  return result?.outcome === "unknown" && !tool?.background;
}
