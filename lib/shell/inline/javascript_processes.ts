// child_process, Deno.Command and Bun's spawn. A name here has lost its `Sync`.
import type { Builtin, Interpreter } from "./language.ts";
import { bare, byName, concatenate, instance, itemsOf, option, spelling, UNKNOWN, type Value } from "./values.ts";

async function launch(command: Value, args: Value[], interpreter: Interpreter, isInherited = false): Promise<Value> {
  const stdio = option(args, "stdio") ?? option(args, "stdout");
  const capture = stdio === undefined ? !isInherited : spelling(itemsOf(stdio)?.[1] ?? stdio) !== "inherit";
  const [cwd, input, env] = ["cwd", "input", "env"].map((name) => option(args, name));
  const output = await interpreter.runtime.run(command, { cwd, input, env, capture });
  const callback = args.findLast((arg) => typeof arg === "function");
  if (callback) await interpreter.invoke(callback, [UNKNOWN, output, UNKNOWN]);
  return output;
}

function wordsOf(program: Value, words: Value | undefined): Value[] {
  const isAbsent = words === undefined || bare(words) instanceof Map || typeof words === "function";
  return [program, ...isAbsent ? [] : itemsOf(words) ?? [UNKNOWN]];
}

/** A finished process. Its code tells nothing of its output. */
function result(output: Value): Value {
  return instance(byName({ "stdout output #trace": output, "status code success stderr": UNKNOWN }));
}

function spawn(args: Value[], interpreter: Interpreter): Promise<Value> {
  const words = wordsOf(args[0], args[1]);
  return launch(option(args, "shell") ? concatenate(words, " ") : words, args, interpreter);
}

/** Functions by dotted name. */
export const PROCESS_FUNCTIONS: Record<string, Builtin> = byName<Builtin>({
  "child_process.exec": (args, interpreter) => launch(args[0], args, interpreter),
  "child_process.execFile": spawn,
  "child_process.spawn": async (args, interpreter) => result(await spawn(args, interpreter)),
  "Deno.Command": (args, interpreter) => {
    const start = (isInherited: boolean) => async () =>
      result(await launch(wordsOf(args[0], option(args, "args")), args, interpreter, isInherited));
    return instance({ output: start(false), outputSync: start(false), spawn: start(true) });
  },
  "Deno.run Bun.spawn": async (args, interpreter) =>
    result(await launch(option(args, "cmd") ?? args[0], args, interpreter)),
  "Bun.$ bun.$ zx.$": (args, interpreter) => launch(args[0], [], interpreter, true),
});
