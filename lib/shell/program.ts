// The interface that a program's handler is written against. Types only, so importing it costs nothing.
import type { Deadline } from "../base/errors.ts";
import type { Action, Delete, Read, Unknown, Write } from "./action.ts";
import type { Trace } from "./trace.ts";

/** Records what a program would do, and gives its exit status where that is known. */
export type Program = (call: Invocation) => Status | void | Promise<Status | void>;

/** Handlers by program name. */
export type Programs = Record<string, Program>;

/**
 * An exit status; undefined when it is not known. A function is called only if a branch depends on it.
 * A known status prunes branches of `&&`, `||` and `if`, so give one only when it is sure.
 */
export type Status = number | undefined | (() => Promise<number | undefined>);

/** Where some data came from: a file, an inherited variable ("*" for all), or just the output of an action. */
export interface Origin {
  action?: Action;
  read?: Read;
  variable?: string;
  /** When the file was read, on the call's own clock. */
  readAt?: number;
  /** The text only resembles the real one, as for `mktemp` or `$$`. No branch is decided by it. */
  standIn?: boolean;
  /** Working the text out means walking the tree. */
  costly?: boolean;
  /** When that walk is too large for a glance: the output of its upper levels alone. Otherwise undefined. */
  sample?(): Promise<string | undefined>;
}

/** An expanded word. Wherever one is expected, a plain string stands for a known word. */
export interface Arg {
  /** The value. When that is not `known`, the unresolved parts keep their source text. */
  text: string;
  known: boolean;
  origins?: Origin[];
  /** A glob, a search or a listing produced it: the command does not name it. */
  found?: boolean;
}

/** Data in a pipe, a file or a substitution. `stream.ts` makes and combines them. */
export interface Stream {
  /** Works the text out, once. It can be costly, so ask only when an effect depends on it. */
  text(): Promise<string | undefined>;
  /** The text, when it was there without any work. */
  ready?: string;
  /** When the text is not known because of an unresolved word: the text with that word's source in its place. */
  draft?: string;
  origins: Origin[];
}

export type FileKind = "file" | "folder" | "link";

/** The real files, overlaid with what earlier actions of the call did. Paths are absolute. */
export interface FileView {
  /** What is at `path`, without following a final symlink. */
  kind(path: string): FileKind | undefined;
  /** The sorted names in a folder; none for anything else. */
  list(path: string): string[];
  /** Every path beneath a folder, parents first. Symlinks are not followed. Return false from `enter` to skip one. */
  walk(path: string, enter?: (folder: string) => boolean): Iterable<{ path: string; kind: FileKind }>;
  /** A file's text. Undefined when it is missing, too large, or was written with content that is not known. */
  text(path: string): Promise<string | undefined>;
  /** The real file's size, mode and times, unless the call has changed it. */
  info(path: string): Deno.FileInfo | undefined;
  /** `path` with its symlinks resolved; the last one only if `follow`, which is the default. */
  real(path: string, follow?: boolean): string;
  /** Whether an earlier action changed `path` or something beneath it. */
  changed(path: string): boolean;
  /** False once an opaque program or an undecided branch may have changed files that this view does not show. */
  readonly certain: boolean;
}

/** How a file is written. `kind` defaults to `replace`. */
export interface WriteOptions extends Partial<Omit<Write, "path" | "content">> {
  /** What goes in, as an alternative to `text`. Its origins become `from`. For an `edit`, the whole new content. */
  content?: Stream;
  /** False when a symlink at the target is replaced, not written through. */
  follow?: boolean;
}

/**
 * Records one action's effects on files. A target is relative to `cwd`, or absolute. A target that cannot be resolved
 * records the fitting `unknown` instead, so a handler need not check.
 */
export interface Recorder {
  /** Handlers may set `opaque` and `git` on it. */
  readonly action: Action;
  /** Undefined after a `cd` to a place that is not known. */
  readonly cwd: string | undefined;
  /** The files as they are now. The view does not move on: take it before making a lazy stream. */
  readonly tree: FileView;
  readonly deadline: Deadline;
  /** The absolute path with symlinks resolved (the last one only if `follow`, the default), or undefined. */
  path(target: Arg | string, follow?: boolean): string | undefined;
  /** Records a read and gives the content. The read is `shown` only if that stream gets printed to the transcript. */
  read(target: Arg | string, details?: Pick<Read, "search" | "uploaded">): Stream;
  write(target: Arg | string, options?: WriteOptions): void;
  /** Removes a file, a symlink itself, or a folder with all beneath it. */
  remove(target: Arg | string, details?: Omit<Delete, "path">): void;
  /** Writes a copy of a file, a symlink or a whole folder at `target`, in place of anything there. */
  copy(source: Arg | string, target: Arg | string): void;
  /** Makes a symlink at `target` that holds the text `to`. */
  link(target: Arg | string, to: string): void;
  /** Makes a folder and its parents exist for later actions. */
  makeFolder(target: Arg | string): void;
  /** The files show that the program fails. Its further effects are reported, but later actions do not see them. */
  fail(): void;
  unknown(kind: Unknown["kind"], reason: string, beneath?: string): void;
}

/** How a nested command runs. What is left out is inherited. */
export interface RunOptions {
  /** Relative to the caller's, or absolute. */
  cwd?: Arg | string;
  /** Variables to export to it. Undefined unsets one. */
  env?: Record<string, Arg | string | undefined>;
  stdin?: Stream;
  /** Its output is returned as `stdout`, instead of going where the caller's goes. */
  capture?: boolean;
  /** The caller goes on, and can succeed, if it fails. */
  masked?: boolean;
  background?: boolean;
}

/** How a nested script runs. */
export interface ScriptOptions extends RunOptions {
  /** `$0`. */
  name?: string;
  /** `$1` and on. */
  args?: (Arg | string)[];
  /** Shell options that are on from the start: `errexit`, `pipefail`, `globstar`. */
  flags?: string[];
}

export interface Outcome {
  status: Status;
  /** Empty unless `capture` was asked for. */
  stdout: Stream;
}

/** One run of a program. */
export interface Invocation extends Recorder {
  /** The program's name, as in `Action.program`. */
  readonly name: string;
  /** The words after the program. */
  readonly args: Arg[];
  readonly stdin: Stream;
  /** Every action of the call so far, in order, this one included. */
  readonly actions: readonly Action[];
  /** Set when the call is followed for the scripts that it leads to. A handler tells it of each. */
  readonly trace?: Trace;
  /** Whether the agent wrote this file, earlier in the call or in the session. */
  writtenBySession(path: string): Promise<boolean>;
  /** A variable of its environment, whether set by the call or given to `actionsOf`. */
  variable(name: string): Arg | undefined;
  /** The whole of that environment. */
  variables(): Map<string, Arg>;
  /**
   * Writes to standard output (or to `descriptor`). A handler that never calls this has an output that is not known
   * and holds nothing of what it read; `print("")` says that there is none. A function is called only on demand.
   */
  print(output: Stream | string | (() => string | undefined | Promise<string | undefined>), descriptor?: number): void;
  /** Runs another program inside this one. Past the limit of nesting it records an `unknown` instead. */
  run(argv: (Arg | string)[], options?: RunOptions): Promise<Outcome>;
  /**
   * Runs bash text in a new shell inside this one. Text that is not known records an `unknown`. The same text with the
   * same arguments and directory is not entered again from within itself, so a script that calls itself ends.
   */
  shell(text: Arg | string, options?: ScriptOptions): Promise<Outcome>;
  /** Adds an action inside this one without looking for a handler, for an interpreter's own commands. */
  step(argv: (Arg | string)[], options?: RunOptions): Invocation;
}
