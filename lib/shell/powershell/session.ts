import type { Interpreter } from "../inline/language.ts";
import type { Value } from "../inline/values.ts";
import type { Launch, Runtime } from "../inline/runtime.ts";
import type { Invocation } from "../program.ts";

/** The automatic variables of a running script block. */
export interface BlockInput {
  /** `$_`. */
  topic?: Value;
  args?: Value[];
  /** `$input`. */
  input?: Value[];
  /** The script file that it is, as an absolute path. */
  file?: string;
}

/** A running PowerShell, as its cmdlets see it. */
export interface PowerShellSession {
  readonly interpreter: Interpreter;
  /** The current folder, the one before it, and those that `Push-Location` saved. */
  readonly location: Value;
  readonly previous: Value;
  readonly locations: Value[];
  /** Outputs whose order is not known, so that no part of them can be picked by position. */
  readonly unordered: WeakSet<Value[]>;
  moveTo(folder: Value): void;
  /** An environment variable, or with "*" all of them. */
  variable(name: string): Value;
  /** Gives a function or an alias its name. */
  define(name: Value | undefined, meaning: Value): void;
  /** Records an action of its own, for a cmdlet or a .NET call. */
  step(words: Value[], input?: Value[]): Runtime;
  /** Sends objects to wherever output is going. */
  emit(objects: Value[]): void;
  /** These give the output of what they run. */
  runBlock(block: Value, input: BlockInput): Promise<Value[]>;
  runText(text: Value, runner: Invocation, input?: BlockInput): Promise<Value[]>;
  runNative(words: Value[], launch: Launch): Promise<Value>;
  construct(type: string, args: Value[]): Promise<Value>;
}
