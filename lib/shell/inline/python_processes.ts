// subprocess and its older kin.
import { SHARED, writeTo } from "./library_objects.ts";
import type { Builtin } from "./language.ts";
import {
  argument,
  bare,
  byName,
  fromTexts,
  Instance,
  instance,
  itemsOf,
  Library,
  option,
  positional,
  UNKNOWN,
  type Value,
} from "./values.ts";

function subprocess(givesOutput: boolean): Builtin {
  return async (args, interpreter) => {
    const given = argument(args, 0, "args") ?? UNKNOWN, words = itemsOf(given), stdout = option(args, "stdout");
    const usesShell = interpreter.truth(option(args, "shell") ?? false) !== false;
    const command = usesShell ? words?.[0] ?? given : words ?? [given];
    const capture = givesOutput || interpreter.truth(option(args, "capture_output") ?? false) !== false ||
      bare(stdout) instanceof Library || bare(stdout) instanceof Instance;
    const [cwd, input, env] = ["cwd", "input", "env"].map((name) => option(args, name));
    const output = await interpreter.runtime.run(command, { cwd, input, env, capture });
    await writeTo(stdout, output);
    return givesOutput ? output : instance({
      stdout: output,
      "#trace": output,
      returncode: UNKNOWN,
      stderr: UNKNOWN,
      communicate: () => [output, UNKNOWN],
    });
  };
}

/** `shlex.split`, for text without escapes. */
function splitWords(text: string): Value | undefined {
  if (text.includes("\\")) return undefined;
  return (text.match(/(?:"[^"]*"?|'[^']*'?|[^\s"'])+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")
  );
}

/** Functions by dotted name. */
export const PROCESS_FUNCTIONS: Record<string, Builtin> = byName<Builtin>({
  "subprocess.run subprocess.call subprocess.check_call subprocess.Popen": subprocess(false),
  "subprocess.check_output": subprocess(true),
  "subprocess.getoutput subprocess.getstatusoutput": ([command], { runtime }) =>
    runtime.run(command, { capture: true }),
  "os.system asyncio.create_subprocess_shell": async ([command], { runtime }) => void await runtime.run(command),
  "os.popen": async ([command], { runtime }) => {
    const output = await runtime.run(command, { capture: true });
    return instance({ read: () => output, "#trace": output }, () => output);
  },
  "pty.spawn": ([command], { runtime }) => runtime.run(itemsOf(command) ?? [command]),
  "pexpect.spawn pexpect.run": ([command, args], { runtime }) =>
    runtime.run(itemsOf(args) ? [command, ...itemsOf(args)!] : command),
  "os.execv os.execvp os.execve os.execvpe": ([program, words], { runtime }) =>
    runtime.run([program, ...itemsOf(words)?.slice(1) ?? [UNKNOWN]]),
  "os.execl os.execlp": ([program, , ...words], { runtime }) => runtime.run([program, ...words]),
  "asyncio.create_subprocess_exec": (args, { runtime }) => runtime.run(positional(args)),
  "shlex.split": ([text]) => fromTexts([text], splitWords),
  "shlex.quote": SHARED.quoteForShell,
});
