import type { ToolGroup } from "../hosts/event.ts";
import type { Mode } from "../schema/mode.ts";

/** A regular expression that was checked when the policy was compiled. */
export interface Pattern {
  /** The expression. */
  pattern: string;
  /** Why it matters, for the message. */
  reason?: string;
  /** Letter case makes no difference. */
  ignoreCase?: boolean;
  /** A match counts only inside a match of this. */
  within?: Pattern;
  /** A match does not count when one of these is on its line. */
  except?: Pattern[];
  /** Every match holds one of these texts, so a text with none needs no search. Lower case under `ignoreCase`. */
  needles?: string[];
}

/** A pattern as a policy spells it. `text` is taken literally. */
export type WrittenPattern = string | [pattern: string, reason: string] | {
  pattern?: string;
  text?: string;
  reason?: string;
  ignoreCase?: boolean;
  within?: string;
  except?: string | string[];
};

/** Path patterns, with what rules most paths out before any is compiled. */
export interface PathSet {
  /** As `compilePathPatterns` reads them. */
  patterns: string[];
  /** Every match inside the project is one of these paths or lies beneath one. "" is the root. */
  bases: string[];
  /** Every match inside the project holds one of these texts, in lower case. */
  marks?: string[];
  /** Every path inside the project that ends with one of `marks` is a match. */
  byEnding?: boolean;
  /** The patterns that may name a place outside the project. */
  outside?: string[];
}

/** A command to look for. */
export interface CommandPattern {
  /** As the policy spells it. */
  text: string;
  /** The program's name, or the script's. */
  name: string;
  /** Every match has one of these words among its arguments, or as git's subcommand. */
  clues?: string[];
  /** The script, by its path from the root, when the command runs one. */
  script?: string;
  /** The words that follow. For git, the subcommand and its operands. */
  words: string[];
  /** For git: the options in their long form, each with its values. */
  options?: Record<string, string[]>;
}

/** What selects a call. Each condition that is given must hold; of the four on paths, one is enough. */
export interface Conditions {
  /** It runs one of these commands. */
  runs?: CommandPattern[];
  /** It reads one of these paths. */
  reads?: PathSet;
  /** It creates, changes, moves or deletes one of these paths. */
  writes?: PathSet;
  /** It makes one of these paths, which was not there. */
  creates?: PathSet;
  /** It deletes one of these paths, or moves it away. */
  deletes?: PathSet;
  /** The file's name matches. */
  named?: Pattern[];
  /** It puts a match into the file. */
  adds?: Pattern[];
  /** It takes a match out of the file. */
  removes?: Pattern[];
  /** The file had a match before the change. */
  had?: Pattern[];
  /** The command pushes to a branch that matches these globs. */
  pushes?: string[];
  /** The command commits one of these paths. */
  commits?: PathSet;
  /** The command's message matches. */
  says?: Pattern[];
  /** The command runs in one of these folders. */
  directory?: PathSet;
  /** The call sets one of these variables for the command: `NAME` or `NAME=glob`. */
  env?: string[];
  /** Whether the command's output goes into a pipe, or the commands that it goes into. */
  piped?: boolean | CommandPattern[];
  /** Whether the agent spelled the command out, as against a script or task that it started. */
  typed?: boolean;
  /** The agent edits the file itself, and no generator or installer does. */
  byHand?: true;
  /** The subagent's type matches these globs. The main agent is `main`. */
  agent?: string[];
  /** The worktree's name matches these globs. The main checkout is `main`. */
  worktree?: string[];
  /** The tool's name matches these globs. */
  tool?: string[];
  /** The tool is of one of these groups. */
  group?: ToolGroup[];
  /** A text in the tool's input matches. */
  input?: Pattern[];
  /** The keys of the tool's input that `input` looks at. All by default. */
  field?: string[];
  /** The text given to a subagent or workflow matches. An empty list takes any. */
  brief?: Pattern[];
  /** The prompt matches. An empty list takes any. */
  prompt?: Pattern[];
  /** The branch matches these globs. */
  branch?: string[];
  /** Any one of these spares the call. */
  except?: { runs?: CommandPattern[]; tool?: string[]; text?: Pattern[]; directory?: PathSet; env?: string[] };
}

/** What makes a selected call acceptable. All that is given must hold. */
export interface Demands {
  /** One of these paths exists. */
  file?: PathSet;
  /** A call like one of these has succeeded in this session. */
  after?: Conditions[];
  /** The file, brief, prompt or message has a match of each. */
  text?: Pattern[];
  /** The file's first lines have a match of each. */
  header?: Pattern[];
  /** The message's first line has a match of each. */
  subject?: Pattern[];
  /** The file, brief, prompt or message has each of these sections. */
  sections?: string[];
  /** The file's name matches one of these. */
  name?: Pattern[];
  /** One of these paths changes too. */
  change?: PathSet;
  /** One of these paths exists, with the changed file's `{dir}`, `{name}` and `{ext}` filled in. */
  companion?: string[];
  /** When `change` or `companion` is due, by default at the commit and the stop. With `after`, that follows each change. */
  before?: Moment[];
  /** These checks have passed on the files as they are. */
  checks?: string[];
}

/** When a demand can fall due. */
export type Moment = "commit" | "push" | "stop";

/** A sentence of the project's instructions that a rule enforces. */
export interface RuleSource {
  /** The file, by its path from the root. */
  file: string;
  /** The sentence. */
  text: string;
}

/** One of a rule's own tests. */
export interface RuleExample {
  /** What is judged. */
  call: Example | { prompt: string };
  /** Calls that succeeded earlier in the session. */
  after?: Example[];
  /** The branch. Without it, a rule's `branch` is taken to match. */
  branch?: string;
  /** The type of the subagent that makes the call. */
  agent?: string;
  /** The name of the worktree. */
  worktree?: string;
  /** False takes the command to come from a script. */
  typed?: boolean;
}

/** A compiled rule. With no `require`, `limit` or `repeats`, every call that it selects is a finding. */
export interface Rule extends Conditions {
  /** The name in messages and the ledger. */
  id: string;
  /** What becomes of a finding. `deny` by default. */
  mode?: Mode;
  /** After this many unheeded warnings in a session, the rule denies. */
  promoteAfter?: number;
  /** What the agent should do instead. */
  message?: string;
  /** A Markdown file with the message, by its path from the root. */
  messageFile?: string;
  /** The sentences that it enforces. */
  source?: RuleSource[];
  /** Whether it holds in `scan`. By default a rule on content or on commit messages does. */
  scan?: boolean;
  /** It selects calls only once a call like one of these has been made in the session. */
  after?: Conditions[];
  /** What makes a selected call acceptable. */
  require?: Demands;
  /** How many selected calls a session may make. */
  limit?: number;
  /** How often the same call may fail with nothing changed in between. */
  repeats?: number;
  /** Each selected call that goes ahead is recorded in the ledger. */
  log?: boolean;
  /** Calls that the rule must object to. */
  catches?: RuleExample[];
  /** Calls that it must let go. */
  spares?: RuleExample[];
}

/** A rule as a policy spells it. */
export type WrittenRule = { id: string } & Record<string, unknown>;

/** A call that shows what a gate is for: a shell command, or another tool with its input. */
export type Example = string | { tool: string; input: Record<string, unknown> };
