import type { EventName, HookEvent } from "./event.ts";

/** An agent program: how its events come in, how an answer goes out, and where its hooks are set up. */
export interface Host {
  id: string;
  name: string;
  /** The host's name for each event that it fires. */
  events: Record<string, EventName>;
  /**
   * Reads a payload of one of `events`. Gives undefined for an event that the host fires in excess, and throws a
   * GatekitError for one that cannot be read.
   */
  decode(payload: Record<string, unknown>, source: EventSource): Promise<HookEvent | undefined>;
  encode(answer: Answer, source: EventSource): Reply;
  can: Abilities;
  wiring: Wiring;
}

/** What is known of an event before its payload is read. */
export interface EventSource {
  name: EventName;
  /** The key of `Host.events`. */
  hostName: string;
  /** The hook's own directory, for payloads that give none. */
  cwd: string;
}

/** What a host lets a hook do. The engine never puts into an answer what the host would drop. */
export interface Abilities {
  /** "Ask" opens a dialog, or refuses the call where nobody can answer. */
  ask: boolean;
  /** The events that a hook can refuse or send back. */
  blockOn: readonly EventName[];
  /** The events on which added text reaches the model. */
  contextOn: readonly EventName[];
  /** The events on which a notice reaches the person. */
  noticeOn: readonly EventName[];
  /** A hook can replace a tool's output before the model sees it. */
  replaceOutput: boolean;
}

/** The one answer to an event. There is no "allow": the host's own permission prompts stay in force. */
export interface Answer {
  block?: { kind: "deny" | "ask"; reason: string };
  /** Text for the model. */
  context?: string;
  /** Text for the person. */
  notice?: string;
  /** A replacement for the tool's output, in the same shape. */
  output?: unknown;
}

/** What the hook process prints and how it exits. */
export interface Reply {
  stdout?: string;
  stderr?: string;
  code?: number;
}

/** Where and how a host is told to run the hook. Files are relative to the project root, or to home for `user`. */
export interface Wiring {
  /** The settings file for each kind of install. */
  files: { local: string; shared: string; user: string };
  /** The host's names of the events to wire. */
  events: readonly string[];
  /** An environment variable that names a directory in the session's project, wherever the agent has gone since. */
  projectVariable?: string;
  /** One item of an event's list under `hooks`. */
  entry(command: string, options: { event: string; strict: boolean }): Record<string, unknown>;
  /** The event and payload that the host sends before it runs a shell command. */
  sample(command: string, call: { cwd: string; session: string }): { event: string; payload: Record<string, unknown> };
}
