import { GatekitError } from "../base/errors.ts";
import type { Project } from "../ledger/project.ts";

/** One flag of a command. */
export interface Flag {
  description: string;
  /** The placeholder for its value in the help, such as `FILE`. Without one it is a switch. */
  value?: string;
  /** It may be given several times. */
  repeats?: boolean;
  /** The values that it takes, for checking and completion. */
  choices?: readonly string[];
}

/** How a command was called. */
export interface CliCall {
  /** The words that are not flags. */
  words: string[];
  /** Whether a flag was given. */
  has(flag: string): boolean;
  /** A flag's last value. */
  value(flag: string): string | undefined;
  /** Each value of a flag that repeats. */
  values(flag: string): string[];
  /** The working directory. */
  cwd: string;
  /** The project around it. */
  project: Project;
}

/** One command of the CLI. Its file exports it as `command`. */
export interface Command {
  /** The words that it takes, as the help shows them: `[CHECK...]`. Without this it takes none. */
  words?: string;
  /** What the help says after the summary. */
  details?: string;
  flags?: Record<string, Flag>;
  /** Calls without the leading `gatekit`, each with what it does. */
  examples: [call: string, meaning: string][];
  /** It changes nothing, not even damaged state. */
  readOnly?: boolean;
  /** It runs even on state that a newer gatekit wrote: it needs none, or reports on it by itself. */
  takesAnyState?: boolean;
  /** Gives whether all is well with what it examined. A GatekitError exits 1, and a UsageError 2. */
  run(call: CliCall): boolean | Promise<boolean>;
}

/** The flag of every command that reports. */
export const JSON_FLAG: Record<string, Flag> = { json: { description: "Print the result as JSON." } };

/** A wrong call. */
export class UsageError extends GatekitError {}
