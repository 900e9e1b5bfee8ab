// A script whose only way to act is to call an agent's tools, as in Codex's code mode. It is followed, never run.
import { deadlineIn, GatekitError } from "../../base/errors.ts";
import type { Invocation } from "../program.ts";
import { Evaluator } from "./evaluator.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { Runtime } from "./runtime.ts";
import { LimitError } from "./tree.ts";
import { bare, Instance, UNKNOWN, type Value } from "./values.ts";

/** One `tools.NAME(input)`. Each part of the input that cannot be worked out is undefined. */
export interface ScriptedCall {
  name: string;
  input: unknown;
}

const BUDGET_MS = 5000;
const MAX_DEPTH = 20;
/** The script has the language's own library, and no files or processes. */
const PURE = /^(?:JSON|Object|Promise|Array|String|Set|RegExp|Boolean)\b/;
const FUNCTIONS = Object.fromEntries(Object.entries(javascript.functions).filter(([name]) => PURE.test(name)));
/** A tool by its name, or by one that is worked out. */
const MENTION = /(?<![\w.])tools(?:\.(\w+)\(|\[)/g;

/** The calls that `code` may make, in order. A tool that it names where it cannot be followed has one without input. */
export async function scriptedCalls(code: string): Promise<ScriptedCall[]> {
  const calls: ScriptedCall[] = [];
  const tools = new Instance((name) => ([input]) => (calls.push({ name, input: plain(input) }), UNKNOWN));
  const language: Language = { ...javascript, functions: FUNCTIONS, constants: { tools: () => tools } };
  // Without files or processes, a runtime asks its invocation only for the time.
  const runtime = new Runtime({ deadline: deadlineIn(BUDGET_MS) } as Invocation);
  try {
    await new Evaluator(runtime, language, []).evaluate(language.parse(code, runtime.deadline));
  } catch (error) {
    if (!(error instanceof LimitError || error instanceof GatekitError || error instanceof RangeError)) throw error;
    return [...calls, { name: "", input: undefined }];
  }
  const missed = new Set(Array.from(code.matchAll(MENTION), ([, name = ""]) => name));
  for (const { name } of calls) if (!missed.delete(name) && !code.includes(`tools.${name}`)) missed.delete("");
  return [...calls, ...Array.from(missed, (name) => ({ name, input: undefined }))];
}

function plain(given: Value | undefined, depth = 0): unknown {
  const value = depth < MAX_DEPTH ? bare(given) : undefined;
  if (value === null || /^(?:string|number|boolean)$/.test(typeof value)) return value;
  if (Array.isArray(value)) return value.map((item) => plain(item, depth + 1));
  if (!(value instanceof Map)) return undefined;
  return Object.fromEntries(Array.from(value, ([name, item]) => [name, plain(item, depth + 1)]));
}
