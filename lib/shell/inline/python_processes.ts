// subprocess and its older kin.
import { SHARED, writeTo } from "./library_objects.ts";
import type { Builtin } from "./machine.ts";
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
  return async (args, machine) => {
    const given = argument(args, 0, "args") ?? UNKNOWN, words = itemsOf(given), stdout = option(args, "stdout");
    const usesShell = machine.truth(option(args, "shell") ?? false) !== false;
    const command = usesShell ? words?.[0] ?? given : words ?? [given];
    const capture = givesOutput || machine.truth(option(args, "capture_output") ?? false) !== false ||
      bare(stdout) instanceof Library || bare(stdout) instanceof Instance;
    const [cwd, input, env] = ["cwd", "input", "env"].map((name) => option(args, name));
    const output = await machine.world.run(command, { cwd, input, env, capture });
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
  "subprocess.getoutput subprocess.getstatusoutput": ([command], { world }) => world.run(command, { capture: true }),
  "os.system asyncio.create_subprocess_shell": async ([command], { world }) => void await world.run(command),
  "os.popen": async ([command], { world }) => {
    const output = await world.run(command, { capture: true });
    return instance({ read: () => output, "#trace": output }, () => output);
  },
  "pty.spawn": ([command], { world }) => world.run(itemsOf(command) ?? [command]),
  "pexpect.spawn pexpect.run": ([command, args], { world }) =>
    world.run(itemsOf(args) ? [command, ...itemsOf(args)!] : command),
  "os.execv os.execvp os.execve os.execvpe": ([program, words], { world }) =>
    world.run([program, ...itemsOf(words)?.slice(1) ?? [UNKNOWN]]),
  "os.execl os.execlp": ([program, , ...words], { world }) => world.run([program, ...words]),
  "asyncio.create_subprocess_exec": (args, { world }) => world.run(positional(args)),
  "shlex.split": ([text]) => fromTexts([text], splitWords),
  "shlex.quote": SHARED.quoteForShell,
});
