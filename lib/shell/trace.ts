// How the analysis reports the scripts and recipes that it follows. Types only.
import type { Invocation, Program } from "./program.ts";

/** Hears what the analysis follows. Paths are absolute. */
export interface TraceListener {
  /** A file that is run as a script. */
  script(path: string | undefined, isShell?: boolean): void;
  /** A package script, task, recipe or variable, as it is written. Without a name, settings that affect them all. */
  definition(path: string, name: string | undefined, text: string): void;
}

/** What handlers see of a trace. */
export interface Trace extends TraceListener {
  /** The handler to use in place of a program's usual one. */
  handler(call: Invocation, usual: Program | undefined): Program | undefined;
}
