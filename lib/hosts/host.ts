import type { EventName, HookEvent } from "./event.ts";

/** An agent program: how its events come in, how an answer goes out, and where its hooks are set up. */
export interface Host {
  id: string;
  name: string;
  /** The id under which people know it, when one product holds two agents. */
  partOf?: string;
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
  /** The host says whether a command succeeded. */
  reportsSuccess: boolean;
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
  /** The settings file for each kind of install. The host reads `legacy` only while `local` does not exist. */
  files: { local: string; shared: string; user: string; legacy?: string };
  /** Keys that the file must have. */
  preamble?: Record<string, unknown>;
  /** `hooks` is one list whose items name their `trigger`, not a list for each event. */
  oneList?: boolean;
  /** The host's names of the events to wire. */
  events: readonly string[];
  /** An environment variable that names a directory in the session's project, wherever the agent has gone since. */
  projectVariable?: string;
  /** On Windows the host runs hooks and commands in Git Bash, not PowerShell. */
  usesGitBash?: boolean;
  /** The host may run a hook in the user's own shell, which need not be a POSIX one. */
  anyShell?: boolean;
  /** One item of a list under `hooks`. */
  entry(command: HookCommand, options: { event: string; strict: boolean }): Record<string, unknown>;
  /** The event and payload that the host sends before it runs a shell command. */
  sample(command: string, call: { cwd: string; session: string }): { event: string; payload: Record<string, unknown> };
  /** Names in a project's root or in the home folder, and programs, that show that the host is in use. */
  signs: { files: string[]; programs: string[] };
  /** What the person has to do before the host runs a project's hooks. */
  trust?: string;
  /** Why some sessions go unguarded with project wiring alone. */
  gap?: string;
}

/** The hook's command line. */
export interface HookCommand {
  posix: string;
  powershell: string;
  /** Which of the two the host needs on this system. */
  shell: "posix" | "powershell";
}
