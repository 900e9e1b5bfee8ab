import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Status } from "../program.ts";
import { joinArgs } from "../stream.ts";

const OPTIONS = "p|package= c|call= w|workspace= prefix= registry= cache= loglevel= shell= y|yes no";

/** Programs that run a package's program. */
export const programs: Programs = { npx, pnpx: npx, bunx: npx };

function npx(call: Invocation): Promise<Status> {
  const options = parseOptions(call.args, OPTIONS, true);
  return runNamed(call, options.operands, options);
}

/** Runs a package's program, or the shell text that `options` ask for. */
export async function runNamed(call: Invocation, words: Arg[], options: Options, cwd?: string): Promise<Status> {
  const [name, ...args] = words;
  const script = options.has("shell-mode") ? joinArgs(words) : options.value("call");
  if (script) return (await call.shell(script, { cwd })).status;
  if (!name) return undefined;
  const text = name.text.replace(/^(npm:|jsr:)?(@[^/]*\/)?([^@]+)(@.*)?$/, "$3");
  return (await call.run([name.known ? { ...name, text } : name, ...args], { cwd })).status;
}
