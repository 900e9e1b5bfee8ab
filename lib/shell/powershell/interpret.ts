import { dirname, isWindowsPath } from "../../base/path.ts";
import { Evaluator } from "../inline/evaluator.ts";
import type { Builtin, Language } from "../inline/language.ts";
import { LimitError } from "../inline/tree.ts";
import {
  argOf,
  bare,
  derived,
  itemsOf,
  Library,
  partOf,
  positional,
  spelling,
  traceOf,
  UNKNOWN,
  type Value,
} from "../inline/values.ts";
import { type Launch, Runtime } from "../inline/runtime.ts";
import { checkLimit } from "../limits.ts";
import { UNRESOLVED } from "../partial_script.ts";
import type { Invocation } from "../program.ts";
import { streamOf } from "../stream.ts";
import { dotnetFunctions } from "./dotnet.ts";
import { objectMember } from "./members.ts";
import { asLines, formatted, interpolated, isTrue, objectsOf, pipelineValue } from "./objects.ts";
import { applyOperator } from "./operators.ts";
import { parsePowerShell } from "./parser.ts";
import { fullPath, itemAt } from "./paths.ts";
import { PowerShellSyntaxError } from "./reader.ts";
import { runScriptFile, runStage } from "./stages.ts";

/** Records what PowerShell text would do, as actions inside `call`. */
export function interpretPowerShell(text: string, call: Invocation): Promise<unknown> {
  const shell = new PowerShellSession(call);
  return shell.guarded(() => shell.runText(text, call, {}, false));
}

/** The same for a script file and the words after it. */
export function interpretPowerShellFile(file: Value, words: Value[], call: Invocation): Promise<unknown> {
  const shell = new PowerShellSession(call);
  return shell.guarded(async () => shell.emit(await runScriptFile(file, words, shell)));
}

/** The automatic variables of a running script block. */
interface BlockInput {
  /** `$_`. */
  topic?: Value;
  args?: Value[];
  /** `$input`. */
  input?: Value[];
  /** The script file that it is, as an absolute path. */
  file?: string;
}

/** A running PowerShell. Each `run` method gives the output of what it runs. */
export class PowerShellSession {
  readonly interpreter: Evaluator;
  /** The current folder, the one before it, and those that `Push-Location` saved. */
  location: Value;
  previous: Value;
  readonly locations: Value[] = [];
  /** Outputs whose order is not known, so that no part of them can be picked by position. */
  readonly unordered: WeakSet<Value[]> = new WeakSet();
  private readonly defined = new Map<string, Value>();
  private readonly environment = new Map<string, Value>();
  private readonly running = new Set<string>();
  private automatic: BlockInput = {};
  /** Where output is being gathered. Without it, output reaches the transcript. */
  private sink?: Value[];
  private masked = false;
  private latest?: Runtime;

  constructor(private readonly call: Invocation) {
    this.location = this.previous = call.cwd ?? UNKNOWN;
    this.interpreter = new Evaluator(new Runtime(call), this.language(), []);
  }

  async guarded(run: () => Promise<unknown>): Promise<void> {
    try {
      await run();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.call.unknown("limit", `The PowerShell text cannot be followed: ${error.message}.`);
    }
    this.latest?.flush();
  }

  moveTo(folder: Value): void {
    [this.previous, this.location] = [this.location, folder];
  }

  /** An environment variable, or with "*" all of them. */
  variable(name: string): Value {
    const { runtime } = this.interpreter, upper = name.toUpperCase();
    const spellings = [name, upper, ...upper === "USERPROFILE" ? ["HOME"] : []];
    const known = spellings.find((spelling) => this.call.variable(spelling));
    const isTemporary = !known && (upper === "TEMP" || upper === "TMP") &&
      (this.call.variable("TMPDIR") || !isWindowsPath(this.call.action.cwd));
    return this.environment.get(name) ?? (isTemporary ? runtime.temporaryFolder : runtime.variable(known ?? name));
  }

  /** Gives a function or an alias its name. */
  define(name: Value | undefined, meaning: Value): void {
    this.defined.set(spelling(name)?.toLowerCase().replace(/^(global|script):/, "") ?? "\0", meaning);
  }

  /** Records an action of its own, for a cmdlet or a .NET call. */
  step(words: Value[], input?: Value[]): Runtime {
    this.latest?.flush();
    const stdin = input && streamOf(undefined, traceOf(input).origins);
    const runtime = new Runtime(
      this.call.step(words.map(argOf), { cwd: argOf(this.location), stdin, masked: this.masked }),
      this.interpreter.runtime,
    );
    return this.latest = runtime;
  }

  runNative(words: Value[], launch: Launch): Promise<Value> {
    this.latest?.flush();
    return this.interpreter.runtime.run(words, {
      masked: this.masked,
      ...launch,
      cwd: launch.cwd ?? this.location,
      env: this.environment,
    });
  }

  construct(type: string, args: Value[]): Promise<Value> {
    return this.interpreter.invoke(new Library(`${type}.new`), args);
  }

  async runBlock(block: Value, input: BlockInput, gathers = true): Promise<Value[]> {
    const { automatic, sink } = this, output: Value[] = [];
    this.automatic = { ...automatic, ...input };
    if (gathers) this.sink = output;
    await this.interpreter.invoke(block, input.args ?? []);
    [this.automatic, this.sink] = [automatic, sink];
    return output;
  }

  async runText(source: Value, runner: Invocation, input: BlockInput = {}, gathers = true): Promise<Value[]> {
    const { text, known } = argOf(source);
    if (!known) runner.unknown("run", `${runner.name} would run PowerShell text that is not known.`);
    if (text.startsWith(UNRESOLVED) || this.running.has(text)) return [];
    let script: Value;
    try {
      script = await this.interpreter.evaluate(parsePowerShell(text));
    } catch (error) {
      if (!(error instanceof PowerShellSyntaxError)) throw error;
      runner.unknown("syntax", `The PowerShell text does not parse: ${error.message}.`);
      return [];
    }
    this.running.add(text);
    // `exit` ends a script file, not what called it.
    const output = await this.runBlock(
      input.file ? (args) => this.interpreter.contained(script, args) : script,
      input,
      gathers,
    );
    this.running.delete(text);
    return output;
  }

  /** Sends objects to wherever output is going. */
  emit(objects: Value[]): void {
    if (this.sink) { for (const object of objects) this.sink.push(object); }
    else if (objects.length) this.interpreter.runtime.print([asLines(formatted(objects))], "");
  }

  private async pipeline([emits, masked, background, ...stages]: Value[]): Promise<Value> {
    checkLimit("stages", stages.length);
    const outer = this.masked;
    let objects: Value[] | undefined;
    for (const [index, stage] of stages.entries()) {
      const [kind, head, words, redirects] = stage as [string, Value, Value[], [string, string, Value][]];
      const piped = index + 1 < stages.length, isOutput = (stream: string) => stream === "1" || stream === "*";
      this.masked = outer || masked === true || piped;
      const capture = piped || !emits || Boolean(this.sink) || redirects.some(([stream]) => isOutput(stream));
      const place = { objects, defined: this.defined, piped, capture, background: background === true };
      objects = kind === "value" ? objectsOf(head) : await runStage(head, words, place, this);
      for (const [stream, mode, file] of redirects) {
        const runtime = bare(file) === null || /^nul$/i.test(spelling(file) ?? "") ? undefined : this.step([]);
        runtime?.write(
          fullPath(file, runtime),
          isOutput(stream) ? asLines(formatted(objects)) : UNKNOWN,
          mode === ">" ? "replace" : "append",
        );
        runtime?.flush();
        if (isOutput(stream)) objects = [];
      }
    }
    this.masked = outer;
    if (emits) this.emit(objects!);
    return emits ? null : pipelineValue(objects!);
  }

  /** The functions that the parser's tree calls, and the automatic variables. */
  private language(): Language {
    const functions: Record<string, Builtin> = {
      ...dotnetFunctions(this),
      pipeline: (args) => this.pipeline(args),
      collect: async ([block]) => pipelineValue(await this.runBlock(block, {})),
      process: async ([source, block], interpreter) => {
        await interpreter.each(objectsOf(source), async (topic) => void await this.runBlock(block, { topic }, false));
      },
      operator: ([operator, left, right]) => applyOperator(String(operator), left, right),
      truth: ([value]) => isTrue(value),
      string: ([value]) => interpolated(value),
      array: ([value]) => objectsOf(value),
      opaque: (args) => derived(undefined, args),
      item: ([path], { runtime }) => itemAt(fullPath(path, runtime)),
      env: ([name]) => this.variable(String(name)),
      setenv: ([name, value]) => void this.environment.set(String(name), interpolated(value)),
      define: ([name, block]) => this.define(name, block),
      splat: ([table]) => {
        const plain = bare(table);
        return plain instanceof Map
          ? [...plain].flatMap(([name, value]) => [new Library(`-${name}:`), partOf(table, value)])
          : itemsOf(table) ?? [table];
      },
    };
    const topic = () => this.automatic.topic ?? UNKNOWN;
    const constants = {
      $_: topic,
      $psitem: topic,
      $args: () => positional(this.automatic.args ?? []),
      $input: () => this.automatic.input ?? [UNKNOWN],
      $home: () => this.variable("HOME"),
      $pwd: () => itemAt(this.location),
      $psscriptroot: () => this.automatic.file ? dirname(this.automatic.file) : "",
      $pscommandpath: () => this.automatic.file ?? "",
    };
    return { parse: parsePowerShell, functions, constants, member: (object, name) => objectMember(object, name, this) };
  }
}
