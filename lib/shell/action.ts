// What a tool call would do. Every path is absolute, in the spelling of `base/path.ts`, with symlinks resolved as the
// program would resolve them. A directory stands for all beneath it.
import type { Deadline } from "../base/errors.ts";

/** One step of a tool call: a program that runs, a bare redirect, or one operation of a file tool. */
export interface Action {
  /** The program's name without folder or `.exe`, after wrappers are peeled off. Empty when no program runs. */
  program: string;
  /** The program as it was spelled, then its expanded words. A part that cannot be resolved keeps its source text. */
  argv: string[];
  /** Positions in `argv` whose value could not be resolved. */
  unresolved: number[];
  /** The directory that it runs in. */
  cwd: string;
  /** Variables that the call itself sets or exports for this program. */
  env: Record<string, string>;
  /** Standard input, where its text is known. A part that cannot be resolved keeps its source text. */
  stdin?: string;
  /** Works out standard input where that takes work, as when it comes from a file. */
  input?: LazyText;
  /** Works out the text of each `<(...)` among its words, by the path that stands for it. */
  substituted?: Record<string, LazyText>;
  /** For a filter that picks lines: all of a text that could get through it. Undefined when that cannot be told. */
  narrow?: (text: string) => Promise<string | undefined>;
  /** The actions whose output feeds this one: earlier stages of its pipe, and substitutions in its words. */
  fedBy: Action[];
  /** The actions that this one runs inside, outermost first: `sudo`, `npm run clean`, `bash -c`. */
  via: Action[];
  /** The files that it takes in. */
  reads: Read[];
  /** The files that it creates or changes. */
  writes: Write[];
  /** The files and folders that it removes. */
  deletes: Delete[];
  /** Inherited environment variables whose values it would bring into the transcript. "*" is all of them. */
  shownVariables?: string[];
  /** Its own standard output reaches the transcript, directly or through filters and substitutions. */
  shown?: boolean;
  /** What could not be resolved. */
  unknown: Unknown[];
  /** gatekit has no knowledge of what this program does to files. */
  opaque: boolean;
  /** Its standard output goes into a pipe. */
  piped: boolean;
  /** The call does not wait for it. */
  background: boolean;
  /** The call can succeed although this action failed or never ran: `|| true`, a pipe, a later `;`, an `if`. */
  masked: boolean;
  /** When it runs only after a failure, as behind `||` or `else`: the earlier actions that then did nothing. */
  insteadOf?: Action[];
  /** The parsed command line, when the program is git. */
  git?: GitCall;
}

/** A file whose content an action takes in. */
export interface Read {
  /** The file or folder. */
  path: string;
  /** The content, or part of it, would reach the transcript. */
  shown: boolean;
  /** When `shown`: all the text that would be printed from it, after every filter. For a folder, use `search`. */
  printed?: LazyText;
  /** Set when only the lines that match a search are taken from the file or folder. */
  search?: Search;
  /** The content, or part of it, would be sent to another machine. */
  uploaded?: boolean;
}

/** Text that is worked out on demand. Undefined when it cannot be. */
export type LazyText = () => Promise<string | undefined>;

/** A search by `grep` or its kin, described so that one file can be tested without walking the tree. */
export interface Search {
  /** Whether the file at this absolute path passes the search's include and exclude filters. */
  includes(path: string): Promise<boolean>;
  /** The lines of `text` that it would print, with their context. Undefined when the pattern cannot be followed. */
  lines(text: string): Promise<string[] | undefined>;
  /** Beneath a folder, it leaves out what ignore files name. */
  skipsIgnored: boolean;
  /** Beneath a folder, it leaves out names that start with a dot. */
  skipsHidden: boolean;
}

/** A file that an action creates or changes. */
export interface Write {
  /** The file, or the folder that is copied to. */
  path: string;
  /** `replace` discards what was there. `edit` derives the new content from the old. `touch` changes no content. */
  kind: "replace" | "append" | "edit" | "touch";
  /** The text that is put in, where it is known. For `replace` it is the whole new content. */
  text?: string;
  /** For an `edit`, the text that is taken out, where it is known. */
  replaces?: string;
  /** For an `edit`, every occurrence of `replaces` is changed, not just the first. */
  everywhere?: boolean;
  /** Files whose content ends up in this one, as with `cp` or `cat a > b`. */
  from?: string[];
  /** Works out the file's whole content after the write, where `text` does not give it. */
  content?: LazyText;
  /** For an `append`, works out the text that is put in. */
  added?: LazyText;
  /** Stands in for `text` when parts of it cannot be resolved. Those parts keep their source text. */
  draft?: string;
  /** For a `touch`, only the mode or owner changes. `Effects.writes` leaves it out. */
  modeOnly?: boolean;
}

/** A file or folder that an action removes. */
export interface Delete {
  /** The file or folder. */
  path: string;
  /** Where the content lives on, for a move or a compression. */
  movedTo?: string;
  /** The call spells this path out. False when a glob, a search or a listing led to it. */
  named?: boolean;
}

/** Something that gatekit could not work out, and does not guess. */
export interface Unknown {
  /** A sentence for the reader: `rm is given "$TARGET", whose value is not known.` */
  reason: string;
  /** `delete` and `write` have an unknown target, `run` unknown code. `syntax` and `limit` cut the analysis short. */
  kind: "delete" | "write" | "read" | "run" | "syntax" | "limit";
  /** The folder that the known start of the target names: `/tmp` for `/tmp/$JOB`. */
  beneath?: string;
}

/** A git command line, with aliases expanded and options in their long, unabbreviated form. */
export interface GitCall {
  /** The subcommand. */
  name: string;
  /** Where git acts, after `-C` and `--work-tree`. */
  dir: string;
  /** Each option with the values that it was given. `-anm x` is `--all`, `--no-verify` and `--message: ["x"]`. */
  options: Record<string, string[]>;
  /** The words that are not options, before any `--`. */
  operands: string[];
  /** The words after `--`, when there is one. */
  paths?: string[];
  /** Settings from `-c`, `--config-env` and `GIT_CONFIG_*`, by lower-case key. */
  config: Record<string, string>;
}

/** The flat view of a call's actions. */
export interface Effects {
  /** Each program that would run, in order. */
  runs: { argv: string[]; cwd: string }[];
  /** Paths whose content is read. */
  reads: string[];
  /** Paths that are created or changed. */
  writes: string[];
  /** Paths that are removed. */
  deletes: string[];
  /** One sentence for each thing that could not be resolved. Empty when the picture is complete. */
  unknown: string[];
}

/** What a file tool asks for, with paths as the tool was given them. */
export type FileOperation =
  | { kind: "read" | "delete"; path: string }
  | { kind: "search"; path: string; pattern: string; ignoreCase: boolean; glob?: string; showsLines: boolean }
  | { kind: "write" | "append"; path: string; text?: string }
  | { kind: "edit"; path: string; text?: string; replaces?: string; everywhere?: boolean }
  | { kind: "move" | "copy"; path: string; to: string }
  | { kind: "patch"; text: string };

/** Where and how a tool call runs. */
export interface ShellOptions {
  /** An absolute path. */
  cwd: string;
  /** The language of the command. Bash by default. */
  shell?: "bash" | "zsh" | "powershell";
  /** What is known of the environment, such as HOME and TMPDIR. Any other variable has an unknown value. */
  env?: Record<string, string>;
  /** Throws when the time for an answer is up. */
  deadline?: Deadline;
  /** Whether the agent wrote the script at this absolute path in an earlier call. If so, it is read. */
  writtenBySession?(path: string): boolean | Promise<boolean>;
}
