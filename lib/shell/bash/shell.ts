import type { Function as Definition } from "unbash";
import { SortedMap } from "../../base/sorted_map.ts";
import { checkLimit } from "../limits.ts";
import type { Arg, Status, Stream } from "../program.ts";
import type { Frame, Node } from "./frame.ts";

/** The other end of a file descriptor. */
export interface Channel {
  input?: Stream;
  /** How much of the input `read` has taken. */
  offset?: number;
  take?(output: Stream): void;
  pipe?: boolean;
}

/** A scalar is the item "0". Variables are replaced, never changed, so that shells can share them. */
export interface Variable {
  items: SortedMap<Arg>;
  exported?: boolean;
  /** It may hold items besides these. */
  open?: boolean;
  associative?: boolean;
  /** From `declare`: `i`, `l`, `u`, `n` and `r`. */
  attributes?: string;
}

/** A variable's items. Shorter keys come first, which puts an array's in order. */
export function variableItems(entries?: Iterable<readonly [string, Arg]>): SortedMap<Arg> {
  return new SortedMap(entries, (a, b) => a.length === b.length ? a < b : a.length < b.length);
}

const TRANSCRIPT: Channel = {
  take(output) {
    for (const { action, read, variable } of output.origins) {
      if (variable && action) action.shownVariables = [...new Set(action.shownVariables).add(variable)];
      else if (action) action.shown = true;
      if (!read) continue;
      const earlier = read.printed;
      read.shown = true;
      read.printed = !earlier ? output.text : async () => {
        const [last, first] = [await output.text(), await earlier()];
        return first === undefined || last === undefined ? undefined : first + last;
      };
    }
  },
};

/** The state of one shell process. */
export class Shell {
  variables = new SortedMap<Variable>();
  /** Undecided branches can give a function several bodies, and leave it `unsure` whether there is one. */
  functions = new SortedMap<{ bodies: Definition["body"][]; exported?: boolean; unsure?: boolean }>();
  /** What `exports` last gave, and for which variables. Copies of a shell share it. */
  lastExports = { all: this.variables.copy(), variables: this.variables.copy(), texts: {} as Record<string, string> };
  aliases = new Map<string, string>();
  /** The options of `set -o` and `shopt` that are on. */
  flags = new Set<string>();
  channels = new Map<number, Channel>([[1, TRANSCRIPT], [2, TRANSCRIPT]]);
  name = "bash";
  /** The file that is being read, for `BASH_SOURCE`. */
  source?: string;
  args: Arg[] = [];
  /** The stack of `pushd`. */
  folders: (string | undefined)[] = [];
  /** The variables that `local` hides in the running function. */
  hidden?: Map<string, Variable | undefined>;
  traps: { code: Arg; onExit: boolean; onError: boolean }[] = [];
  /** Output process substitutions, which run once they have been written to. */
  waiting: (() => Promise<void>)[] = [];
  status: Status = 0;
  /** The last command was a test, so its failure is as likely as its success. */
  asked = false;
  /** Where the last command, a `cd`, failed to go. */
  missedFolder?: string;
  /** Where the shell still is if the last command, a `cd` that may fail, did. */
  formerFolder?: string;
  /** Set while the shell is leaving a loop, a function or itself. */
  leaving?: { kind: "break" | "continue" | "return" | "exit"; levels: number };
  /** Branches that may have left, to be joined where they arrive. */
  departed: Shell[] = [];
  /** It may already have ended with a failure. */
  mayFail = false;

  /** `cwd` is the logical directory, as in `$PWD`. `lastKnown` names it in actions once it is lost. */
  constructor(public cwd: string | undefined, public inherited: Map<string, string>, public lastKnown = cwd!) {}

  /** A copy, for a branch. */
  clone(): Shell {
    const { variables, functions, aliases, flags, channels, hidden } = this;
    return Object.assign(new Shell(this.cwd, this.inherited), this, {
      variables: variables.copy(),
      functions: functions.copy(),
      aliases: new Map(aliases),
      flags: new Set(flags),
      channels: new Map(channels),
      hidden: hidden && new Map(hidden),
      departed: [],
    });
  }

  /** Takes back a `cd` that may have failed, for the branch in which it did. */
  unmoved(): this {
    this.cwd = this.formerFolder ?? this.cwd;
    this.lastKnown = this.formerFolder ?? this.lastKnown;
    return this;
  }

  subshell(): Shell {
    return Object.assign(this.clone(), { traps: [], waiting: [], mayFail: false });
  }

  /** The shell of another program: it gets only what is exported. */
  child(): Shell {
    const child = new Shell(this.cwd, this.inherited, this.lastKnown);
    const { variables, texts } = this.exports();
    child.variables = variables.copy();
    child.lastExports = { all: variables.copy(), variables: variables.copy(), texts };
    child.functions = new SortedMap(this.functions.entries().filter(([, { exported }]) => exported));
    child.channels = new Map(this.channels);
    return child;
  }

  /** The exported variables, and the scalars among them as text. Only what has changed is worked out again. */
  exports(): { variables: SortedMap<Variable>; texts: Record<string, string> } {
    const last = this.lastExports, { variables } = last;
    const changed = this.variables.differences(last.all)
      .filter((name) => variables.has(name) || this.variables.get(name)?.exported);
    last.all = this.variables.copy();
    if (changed.length) last.texts = { ...last.texts };
    for (const name of changed) {
      const variable = this.variables.get(name), value = variable?.exported && variable.items.get("0");
      variable?.exported ? variables.set(name, variable) : variables.delete(name);
      value ? last.texts[name] = value.text : delete last.texts[name];
    }
    if (changed.length) checkLimit("exports", Object.keys(last.texts).length);
    return last;
  }

  /** A scalar's value. Undefined when it is unset, or when nothing is known of it. */
  get(name: string): Arg | undefined {
    const variable = this.variables.get(name);
    if (variable) return variable.items.get("0");
    const text = this.inherited.get(name);
    return text === undefined ? undefined : { text, known: true, origins: [{ variable: name }] };
  }

  /** Sets or unsets a scalar. */
  set(name: string, value: Arg | undefined, exported?: boolean): void {
    const old = this.variables.get(name);
    exported ??= old?.exported || this.inherited.has(name) || this.flags.has("allexport");
    this.variables.set(name, {
      items: variableItems(value && [["0", value]]),
      exported,
      attributes: value && old?.attributes,
    });
  }

  /** Sends standard output into the list that this returns. */
  capture(pipe = false): Stream[] {
    const parts: Stream[] = [];
    this.channels.set(1, { take: (output) => void parts.push(output), pipe });
    return parts;
  }

  async resolveStatus(): Promise<number | undefined> {
    return this.status = typeof this.status === "function" ? await this.status() : this.status;
  }

  /** Ends the process and gives its status. */
  async finish(frame: Frame): Promise<Status> {
    const isSure = !this.departed.length && !(this.mayFail && (this.status === 0 || typeof this.status === "function"));
    const status = isSure ? this.status : undefined;
    await this.catchUp([]);
    for (const { code: { text }, onError } of this.traps) {
      if (onError && !frame.session.sawFailure) continue;
      await frame.session.interpret(text, this.subshell().resumed(), { ...deeper(frame), masked: true });
    }
    return status;
  }

  /** Runs the process substitutions that began to wait after `earlier`. */
  async catchUp(earlier: Shell["waiting"]): Promise<void> {
    const started = this.waiting.slice(earlier.length);
    this.waiting = earlier;
    for (const run of started) await run();
  }

  resumed(): this {
    this.leaving = undefined;
    return this;
  }
}

/** The frame of something nested one level further. */
export function deeper(frame: Frame): Frame {
  checkLimit("nesting", frame.depth + 1);
  return { ...frame, depth: frame.depth + 1 };
}

/** Runs a node in a subshell, which then ends. */
export async function runApart(node: Node, subshell: Shell, frame: Frame): Promise<Status> {
  await frame.session.execute(node, subshell, { ...deeper(frame), exitMasked: frame.masked });
  return subshell.finish(frame);
}
