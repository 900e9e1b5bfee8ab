import type { Action } from "../action.ts";
import { LimitReached } from "../limits.ts";
import type { Arg, Invocation } from "../program.ts";
import type { Language } from "./language.ts";
import { ScriptEvaluator } from "./script_evaluator.ts";
import { ScriptRuntime } from "./script_runtime.ts";
import { LimitError } from "./tree.ts";
import { valueOfArg } from "./values.ts";

/** For all the scripts of one tool call. It is far below the call's own deadline, which would deny. */
const BUDGET_MS = 2000;

/** When the budget ends, by the tool call's list of actions. */
const budgets = new WeakMap<readonly Action[], number>();

/** Records what the script at `path` is sure to do. What cannot be followed is left out, and gives no `unknown`. */
export async function runScript(
  call: Invocation,
  language: Language,
  path: string,
  args: Arg[],
  cwd?: string,
): Promise<void> {
  const end = budgets.get(call.actions) ?? performance.now() + BUDGET_MS;
  budgets.set(call.actions, end);
  const text = performance.now() < end ? await call.tree.text(path) : undefined;
  if (text === undefined) return;
  const runtime = new ScriptRuntime(call, () => {
    call.deadline();
    if (performance.now() > end) throw new LimitError("its time is up");
  });
  if (cwd) runtime.changeFolder(cwd);
  const earlierActions = call.actions.length, earlierUnknowns = call.action.unknown.length;
  try {
    const tree = language.parse(text, runtime.deadline);
    await new ScriptEvaluator(runtime, language, args.map(valueOfArg), path).evaluate(tree);
  } catch (error) {
    // What was found before a limit still holds. A RangeError is the stack or a string at its own limit.
    if (!(error instanceof LimitError || error instanceof LimitReached || error instanceof RangeError)) throw error;
    runtime.abandonOutput();
  }
  runtime.flush();
  call.action.unknown.length = earlierUnknowns;
  for (const started of call.actions.slice(earlierActions)) {
    started.opaque ||= started.unknown.length > 0;
    started.unknown = [];
  }
}
