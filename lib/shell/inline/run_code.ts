import type { Arg, Invocation } from "../program.ts";
import { argOfStream } from "../stream.ts";
import { Evaluator } from "./evaluator.ts";
import type { Language } from "./language.ts";
import { LimitError } from "./tree.ts";
import { valueOfArg } from "./values.ts";
import { Runtime } from "./runtime.ts";

/** How a piece of code is run. */
export interface CodeOptions {
  /** The words after the code. */
  args?: Arg[];
  /** The folder that the interpreter moves to first. */
  cwd?: Arg;
  /** The value of its last expression is printed. */
  prints?: boolean;
  /** What it prints cannot be worked out exactly. */
  inexactOutput?: boolean;
}

/** Records what `code` would do. Without `code`, it is taken from standard input. */
export async function runCode(
  call: Invocation,
  language: Language,
  code: Arg | undefined,
  options: CodeOptions,
): Promise<void> {
  // Only plain calls are found: a library that the code uses can do more.
  call.action.opaque = true;
  const { text, known } = code ?? await argOfStream(call.stdin, "$");
  const hasGaps = !known;
  if (hasGaps && /^\s*"?[$`]/.test(text)) return call.unknown("run", `${call.name} runs code that is not known.`);
  const runtime = new Runtime(call);
  runtime.exact = !options.inexactOutput;
  if (options.cwd) runtime.changeFolder(valueOfArg(options.cwd));
  const args = options.args?.map(valueOfArg) ?? [];
  try {
    const last = await new Evaluator(runtime, language, args, hasGaps).evaluate(language.parse(text, call.deadline));
    if (options.prints) runtime.print([last]);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    call.unknown("limit", `The code given to ${call.name} cannot be followed: ${error.message}.`);
  }
  runtime.flush();
}
