import { isRecord } from "../base/json.ts";
import type { Format, Store } from "./store.ts";

/** What gatekit remembers of one session of an agent. */
export interface Session {
  /** Each gate's own state, by gate id. */
  gates: Record<string, unknown>;
  /** Keys of the notices that the person has had. */
  told: string[];
  /** How often each gate's warning went unheeded. */
  warned: Record<string, number>;
  /** By agent and gate: how often the stop was sent back since the agent last stopped, and what the work was then. */
  stops: Record<string, Record<string, { blocks: number; progress?: string }>>;
  /** Text that waits for an event on which the host delivers it. */
  undelivered: { context: string[]; notices: string[] };
}

/** The session in which `init` and `doctor` try the installed hook. It leaves no trace. */
export const PROBE_SESSION = "gatekit-probe";

const FORMAT: Format<Session> = {
  version: 1,
  transient: true,
  accepts: ({ gates, told, warned, stops, undelivered }) =>
    [gates, warned, stops].every(isRecord) && [told, undelivered?.context, undelivered?.notices].every(Array.isArray),
};

/** The state of a session that has just begun. */
export function newSession(): Session {
  return { gates: {}, told: [], warned: {}, stops: {}, undelivered: { context: [], notices: [] } };
}

/** A session's file. Ids come from outside, so what could leave the folder, or collide by letter case, is escaped. */
export function fileOf(id: string): string {
  return `sessions/${id.replace(/[^a-z0-9-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`).slice(-200)}.json`;
}

/** A session's state. A blank id has none, and never shares another's. */
export function readSession(store: Store, id: string): Session {
  return (id && store.read(fileOf(id), FORMAT)) || newSession();
}

/** Replaces a session's state. The caller holds the store's lock. */
export function writeSession(store: Store, id: string, session: Session): void {
  if (id) store.write(fileOf(id), FORMAT, session);
}
