import { changedMiddle } from "../../base/hunk.ts";
import type { Deadline } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { runPartialScript, UNRESOLVED } from "../partial_script.ts";
import type { Arg, Invocation, Outcome, RunOptions } from "../program.ts";
import { streamOf, streamOfArg } from "../stream.ts";
import { type Transfer, transfer } from "./transfer.ts";
import { matchingPaths, type WildcardOptions } from "../wildcards.ts";
import {
  argOf,
  bare,
  concatenate,
  derived,
  itemsOf,
  spelling,
  Traced,
  traceOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

const MAX_PATH = 4096;

/** How a script starts a process. */
export interface Launch {
  cwd?: Value;
  input?: Value;
  env?: Value;
  capture?: boolean;
  background?: boolean;
  /** False when the script fails if the process does. */
  masked?: boolean;
}

/** What a function can remove. It fails on anything else. */
export type Removable = "file" | "empty folder" | "file or empty folder" | "anything";

/** How a write treats what the file held. */
export type WriteMode = "replace" | "append" | "edit";

/** A write whose content is still being gathered from an open file. */
interface OpenWrite {
  owner: unknown;
  target: Arg;
  mode: WriteMode;
  parts: Value[];
}

/** The files, processes, output and environment that a script acts on. */
export class Runtime {
  /** False once the script has done something that was not followed exactly, so that its output is not known. */
  exact: boolean;
  /** Whether what is not known is taken at its worst. */
  readonly guesses: boolean = true;
  readonly deadline: Deadline;
  private cwd: string | undefined;
  protected open?: OpenWrite;
  protected readonly contents: Map<string | undefined, string | undefined>;

  /** `outer` is the script that this action is one step of. */
  constructor(readonly call: Invocation, outer?: Runtime) {
    this.exact = outer?.exact ?? true;
    this.contents = outer?.contents ?? new Map();
    this.cwd = call.cwd;
    this.deadline = () => call.deadline();
  }

  /** The target, made absolute against the script's own directory. */
  locate(target: Value | undefined): Arg {
    const arg = argOf(target);
    const base = /^(\/|[A-Za-z]:[\\/])/.test(arg.text) ? this.call.cwd ?? "/" : this.cwd;
    if (!arg.known || base === undefined || arg.text.length > MAX_PATH) return { ...arg, known: false };
    return { ...arg, text: resolvePath(base, arg.text) };
  }

  absolute(target: Value | undefined): Value {
    const { text, known } = this.locate(target);
    return derived(known ? text : undefined, target);
  }

  /** `~` at the start of a path becomes the home folder. */
  expandHome(path: Value): Value {
    const text = spelling(path);
    return text && /^~(\/|$)/.test(text) ? concatenate([this.variable("HOME"), text.slice(1)]) : path;
  }

  changeFolder(target: Value | undefined): void {
    this.cwd = spelling(this.absolute(target));
  }

  /** What is at the target: null for nothing, undefined when that is not known. */
  kind(target: Value | undefined): "file" | "folder" | "link" | null | undefined {
    this.flush();
    const path = this.call.path(this.locate(target));
    return path === undefined ? undefined : this.call.tree.kind(path) ?? (this.call.tree.certain ? null : undefined);
  }

  is(target: Value | undefined, wanted?: "file" | "folder"): Value {
    const kind = this.kind(target);
    return kind === undefined ? UNKNOWN : wanted ? kind === wanted : kind !== null;
  }

  /** The paths that match `pattern`, relative to `folder`. */
  glob(folder: Value | undefined, pattern: Value | undefined, options: WildcardOptions): Value[] | undefined {
    this.flush();
    const from = this.call.path(this.locate(folder)), text = spelling(pattern);
    if (from === undefined || text === undefined) return undefined;
    const place = { tree: this.call.tree, cwd: from, deadline: this.deadline };
    return matchingPaths(place, text, options).map((path) => new Traced(path, { found: true }));
  }

  list(folder: Value | undefined, recursive = false): Value[] | undefined {
    return this.glob(folder, recursive ? "**/*" : "*", { hidden: true, recursive });
  }

  async read(target: Value | undefined): Promise<Value> {
    if (bare(target) === 0 || bare(target) === "/dev/stdin") return this.input();
    this.flush();
    const arg = this.locate(target), stream = this.call.read(arg), text = await stream.text();
    this.contents.set(this.call.path(arg), text);
    // Python changes line ends as it reads, unless told not to.
    const isAltered = this.call.name.startsWith("python") && text?.includes("\r");
    return new Traced(isAltered ? undefined : text, { origins: stream.origins });
  }

  async input(): Promise<Value> {
    return new Traced(await this.call.stdin.text(), { origins: this.call.stdin.origins });
  }

  /** Writes by the same `owner`, one after another, are recorded as one. */
  write(target: Value | undefined, content: Value, mode: WriteMode = "replace", owner?: unknown): void {
    if (bare(target) === 1 || bare(target) === "/dev/stdout") return this.print([content], "");
    if (owner && this.open?.owner === owner) return void this.open.parts.push(content);
    this.flush();
    this.open = { owner, target: this.locate(target), mode, parts: [content] };
  }

  flush(): void {
    if (!this.open) return;
    const { target, mode, parts } = this.open;
    this.open = undefined;
    const whole = concatenate(parts), text = spelling(whole), { origins, added } = traceOf([whole]);
    const path = this.call.path(target), content = streamOfArg(argOf(whole));
    const isRewrite = mode === "replace" && this.contents.has(path) &&
      (text === undefined || origins!.some(({ read }) => read));
    if (!isRewrite && mode !== "edit") return this.call.write(target, { kind: mode, content });
    const old = isRewrite && this.exact ? this.contents.get(path) : undefined;
    if (old !== undefined && text !== undefined) {
      return this.call.write(target, { kind: "edit", content, ...difference(old, text) });
    }
    const known = isRewrite && text !== undefined
      ? difference(this.contents.get(path) ?? "", text).text
      : text ?? added!.join("\n");
    this.call.write(target, { kind: "edit", content: streamOf(undefined, origins), text: known || undefined });
  }

  touch(target: Value | undefined, modeOnly = false): void {
    this.flush();
    this.call.write(this.locate(target), modeOnly ? { kind: "touch", modeOnly } : { kind: "touch" });
  }

  remove(target: Value | undefined, takes: Removable): void {
    this.flush();
    const arg = this.locate(target), path = this.call.path(arg, false), { tree } = this.call;
    if (spelling(target) === "") return;
    const isFolder = path !== undefined && tree.kind(path) === "folder";
    const fits = isFolder ? takes.endsWith("folder") && !tree.list(path).length : takes.startsWith("file");
    if (fits || takes === "anything") this.call.remove(arg);
  }

  makeFolder(target: Value | undefined): void {
    const arg = this.locate(target);
    if (arg.known) this.call.makeFolder(arg);
  }

  transfer(from: Value | undefined, to: Value | undefined, how?: Transfer): void {
    this.flush();
    transfer(this.call, this.locate(from), this.locate(to), how);
  }

  print(values: Value[], end = "\n", descriptor = 1): void {
    const text = this.exact ? spelling(concatenate(values, " ")) : undefined;
    this.call.print(streamOf(text === undefined ? text : text + end, traceOf(values).origins), descriptor);
  }

  /** One variable of the environment, or all of them when the name is not known. */
  variable(name: Value | undefined): Value {
    const key = spelling(name) ?? "*";
    const set = this.call.variable(key) ?? (key === "HOME" ? this.call.variable("USERPROFILE") : undefined);
    if (!set) return new Traced(undefined, { origins: [{ variable: key }], unset: key !== "*" && key !== "HOME" });
    return new Traced(set.known ? set.text : undefined, { origins: set.origins });
  }

  get temporaryFolder(): string {
    return spelling(this.variable("TMPDIR")) ?? "/tmp";
  }

  /** Makes a scratch file or folder, under a name that nothing else has. */
  scratch(isFolder: boolean, prefix: Value = `${this.temporaryFolder}/tmp`): Value {
    const path = concatenate([prefix, "XXXXXX"]);
    if (isFolder) this.makeFolder(path);
    return path;
  }

  /** Runs a list as a program and its words, and anything else as shell text. Gives its output. */
  async run(
    command: Value | undefined,
    { cwd, input, env, capture, background, masked = true }: Launch = {},
  ): Promise<Value> {
    this.flush();
    const folder = this.locate(bare(cwd) === null ? "." : cwd ?? "."), variables = bare(env);
    const options: RunOptions = { cwd: folder, capture, background, masked };
    if (input !== undefined) options.stdin = streamOf(spelling(input), traceOf([input]).origins);
    if (variables instanceof Map) {
      options.env = Object.fromEntries([...variables].map(([name, value]) => [name, argOf(value)]));
    }
    const words = itemsOf(command)?.map(argOf);
    if (words?.length === 0) return UNKNOWN;
    const { stdout } = await (words ? this.call.run(words, options) : this.shell(argOf(command), options));
    return new Traced(capture ? await stdout.text() : undefined, { origins: stdout.origins, found: true });
  }

  private shell(script: Arg, options: RunOptions): Promise<Outcome> {
    if (script.text === UNRESOLVED) return this.call.shell(script, options);
    return runPartialScript(this.call, script.text, options);
  }
}

/** The lines between what two texts share at their start and at their end. */
function difference(before: string, after: string): { text: string; replaces: string } {
  const [old, now] = [before, after].map((text) => text.split(/(?<=\n)/));
  const { added, removed } = changedMiddle(old, now);
  return { text: added.join(""), replaces: removed.join("") };
}
