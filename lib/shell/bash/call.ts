import type { Action, Read, Write } from "../action.ts";
import { checkLimit } from "../limits.ts";
import type { Arg, Invocation, Origin, Outcome, RunOptions, ScriptOptions, Stream, WriteOptions } from "../program.ts";
import { emptyAction, FileRecorder } from "../recorder.ts";
import { joinStreams, lazyStream, mapStream, originsOf, streamOf, toArg } from "../stream.ts";
import type { Trace } from "../trace.ts";
import type { Frame } from "./frame.ts";
import { deeper, type Shell } from "./shell.ts";

const DESCRIPTOR = /^\/(?:dev\/(?:stdin|stdout|stderr|tty)|(?:dev|proc\/self)\/fd\/(\d+))$/;

/** The descriptor that a path such as `/dev/stderr` stands for. */
export function descriptorOf(path: string): number | undefined {
  const match = DESCRIPTOR.exec(path);
  return match ? Number(match[1] ?? (path.endsWith("in") ? 0 : path.endsWith("out") ? 1 : 2)) : undefined;
}

/** One run of a program or builtin in a shell. */
export class Call extends FileRecorder implements Invocation {
  readonly name: string;
  readonly args: Arg[];
  /** Whether its output has been accounted for. */
  printed = false;

  constructor(readonly argv: Arg[], readonly state: Shell, readonly frame: Frame) {
    // A script that is looked for in the wrong folder costs a trace less than one that is not looked for.
    if (frame.session.trace) state.cwd ??= state.lastKnown;
    const { history } = frame.session, cwd = history.view().real(state.cwd ?? state.lastKnown);
    super(emptyAction(cwd), state.cwd && cwd, history);
    this.started = frame.pipelineStart ?? this.started;
    this.name = programName(argv[0]?.text ?? "");
    this.args = argv.slice(1);
    Object.assign(this.action, {
      program: this.name,
      argv: argv.map(({ text }) => text),
      unresolved: argv.flatMap(({ known }, at) => known ? [] : [at]),
      via: frame.via,
      insteadOf: frame.insteadOf,
      background: !!frame.background,
      masked: !!frame.masked || state.departed.length > 0,
    });
  }

  /** Puts the action in the call's list, once its redirects and variables are in place. */
  begin(): this {
    const { action, state, stdin, frame: { session } } = this;
    checkLimit("steps", ++session.steps);
    this.deadline();
    // `export` hands its variables to no program, and a long run of them would take quadratic time.
    if (this.name !== "export") action.env = state.exports().texts;
    if (state.channels.get(0)?.input) {
      const text = stdin.ready ?? stdin.draft;
      Object.assign(action, text === undefined ? { input: stdin.text } : { stdin: text, input: stdin.text });
    }
    for (const word of action.argv) {
      const [path, descriptor] = word.includes("/dev/fd/") && /\/dev\/fd\/(\d+)$/.exec(word) || [];
      if (path) (action.substituted ??= {})[path] = this.input(Number(descriptor)).text;
    }
    action.piped = !!state.channels.get(1)?.pipe;
    this.feed(originsOf([stdin, ...this.argv]));
    session.actions.push(action);
    return this;
  }

  get actions(): Action[] {
    return this.frame.session.actions;
  }

  get trace(): Trace | undefined {
    return this.frame.session.trace;
  }

  get stdin(): Stream {
    return this.input(0);
  }

  async writtenBySession(path: string): Promise<boolean> {
    return this.tree.changed(path) || (await this.frame.session.writtenBySession?.(path) ?? false);
  }

  variable(name: string): Arg | undefined {
    return this.state.variables.get(name)?.exported === false ? undefined : this.state.get(name);
  }

  variables(): Map<string, Arg> {
    const names = [...this.state.inherited.keys(), ...this.state.variables.keys()];
    return new Map(names.flatMap((name) => this.variable(name) ? [[name, this.variable(name)!]] : []));
  }

  override read(target: Arg | string, details?: Pick<Read, "search" | "uploaded">): Stream {
    const { text } = toArg(target), descriptor = descriptorOf(text);
    if (/^\/proc\/[^/]+\/environ$/.test(text)) return streamOf(undefined, [{ variable: "*" }]);
    if (descriptor === undefined) return super.read(target, details);
    const input = this.input(descriptor);
    if (details?.uploaded) { for (const { read } of input.origins) if (read) read.uploaded = true; }
    return input;
  }

  override write(target: Arg | string, options: WriteOptions = {}): Write | undefined {
    const descriptor = descriptorOf(toArg(target).text), content = options.content ?? streamOf(options.text);
    if (descriptor !== undefined) return void this.print(content, descriptor);
    return super.write(target, options.content ? { ...options, content: this.signed(content) } : options);
  }

  print(output: Parameters<Invocation["print"]>[0], descriptor = 1): void {
    this.printed ||= descriptor === 1;
    const stream = typeof output === "string" ? streamOf(output) : "origins" in output ? output : lazyStream(output);
    this.state.channels.get(descriptor)?.take?.(this.signed(stream));
  }

  run(argv: (Arg | string)[], options: RunOptions = {}): Promise<Outcome> {
    return this.inside(options, (shell, frame) => frame.session.launch(argv.map(toArg), shell, frame));
  }

  shell(text: Arg | string, options: ScriptOptions = {}): Promise<Outcome> {
    const script = toArg(text);
    return this.inside(options, async (shell, frame) => {
      shell.args = options.args?.map(toArg) ?? [];
      shell.source = options.name;
      shell.name = options.name ?? shell.name;
      shell.flags = new Set(options.flags);
      const settings = shell.variables.entries().map(([name, { items }]) => [name, items.get("0")?.text]);
      const key = JSON.stringify([shell.cwd, shell.args.map((arg) => arg.text), settings]) + script.text;
      if (frame.scripts.includes(key)) shell.status = undefined;
      else await this.evaluate(script, shell, { ...frame, scripts: [...frame.scripts, key] });
    });
  }

  /** Runs text in `shell`. Of text that is not wholly known, the known part is followed as well. */
  async evaluate(script: Arg, shell: Shell, frame: Frame): Promise<void> {
    this.feed(script.origins ?? []);
    if (!script.known) {
      this.unknown("run", `${this.name} would run "${script.text.slice(0, 200)}", whose text is not known.`);
    }
    if (script.known || /^[^$`<]/.test(script.text)) await frame.session.interpret(script.text, shell, frame);
    if (!script.known) shell.status = undefined;
  }

  step(argv: (Arg | string)[], options: RunOptions = {}): Invocation {
    const [shell, frame] = this.enter(options);
    if (options.capture) shell.capture(true);
    return new Call(argv.map(toArg), shell, frame).begin();
  }

  /** The frame of what runs inside this action. */
  inner(): Frame {
    this.printed = true;
    return { ...deeper(this.frame), via: this.argv.length ? [...this.frame.via, this.action] : this.frame.via };
  }

  private async inside(options: RunOptions, run: (shell: Shell, frame: Frame) => Promise<void>): Promise<Outcome> {
    const { printed } = this, [shell, frame] = this.enter(options);
    const parts = options.capture ? shell.capture() : [];
    if (options.capture) this.printed = printed;
    await run(shell, frame);
    return { status: await shell.finish(frame), stdout: joinStreams(parts) };
  }

  private enter({ cwd, env = {}, stdin, ...options }: RunOptions): [Shell, Frame] {
    const shell = this.state.child();
    if (cwd !== undefined) shell.cwd = this.path(cwd);
    if (stdin) shell.channels.set(0, { input: stdin });
    for (const [name, value] of Object.entries(env)) shell.set(name, value === undefined ? value : toArg(value), true);
    const background = options.background || this.action.background;
    const masked = options.masked || background || this.action.masked;
    return [shell, { ...this.inner(), background, masked, exitMasked: masked, tested: false }];
  }

  private input(descriptor: number): Stream {
    const { input, offset } = this.state.channels.get(descriptor) ?? {};
    return input && offset ? mapStream(input, (text) => text.slice(offset)) : input ?? streamOf("");
  }

  private feed(origins: Origin[]): void {
    const feeders = new Set(this.action.fedBy.toReversed());
    for (const { action } of origins.toReversed()) {
      if (action && !feeders.has(action)) {
        for (const feeder of [action, ...action.fedBy.toReversed()]) feeders.add(feeder);
      }
    }
    this.action.fedBy = [...feeders].reverse();
  }

  /** Marks data as this action's output. */
  private signed(stream: Stream): Stream {
    const { action } = this;
    const origins = stream.origins.map((origin) => origin.variable && !origin.action ? { ...origin, action } : origin);
    return { ...stream, origins: [...origins, { action }] };
  }
}

/** macOS and Windows find `RM` and `Git.exe` too. */
function programName(spelled: string): string {
  const name = spelled.slice(Math.max(spelled.lastIndexOf("/"), spelled.lastIndexOf("\\")) + 1);
  // Homebrew installs GNU's programs under these names.
  if (/^g(?:rm|rmdir|cp|mv|ln|find|xargs|dd|shred|truncate|tee|cat|head|tail|grep)$/.test(name)) return name.slice(1);
  const bare = name.replace(/\.(exe|cmd)$/i, "");
  return bare !== name || Deno.build.os !== "linux" ? bare.toLowerCase() : name;
}
