import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Origin, Programs, RunOptions, Status } from "../program.ts";
import { joinArgs, joinStreams, originsOf, streamOf, streamOfArg, toArg } from "../stream.ts";

export const programs: Programs = {
  async env(call) {
    const options = parseOptions(call.args, "i|ignore-environment u|unset= C|chdir= S|split-string= 0|null P=", true);
    const split = options.values("split-string").flatMap((arg) =>
      arg.text.trim().split(/\s+/).map((text) => ({ ...arg, text }))
    );
    const cleared = options.has("ignore-environment") || options.operands[0]?.text === "-";
    const words = [...split, ...options.operands.slice(Number(options.operands[0]?.text === "-"))];
    const unset = cleared ? [...call.variables().keys()] : options.values("unset").map(({ text }) => text);
    const env = Object.fromEntries(unset.map((name) => [name, undefined]));
    if (!words.every(isSetting)) return await runWithSettings(call, words, { env, cwd: options.value("chdir") });
    if (!cleared) printVariables(call, []);
  },
  printenv(call) {
    const names = parseOptions(call.args, "").operands;
    if (!names.length) return printVariables(call, []);
    call.print(joinStreams(names.map(({ text }) => streamOfArg(joinArgs([valueOf(call, text), toArg("\n")], "")))));
  },
  async envsubst(call) {
    const text = await call.stdin.text();
    const values = [...(text ?? "").matchAll(/\$\{?(\w+)/g)].map(([, name]) => valueOf(call, name));
    call.print(streamOf(undefined, originsOf([call.stdin, ...values])));
  },
};

/** Prints the named variables with their values, or all of them. */
export function printVariables(call: Invocation, names: Arg[]): void {
  const values = names.length ? names.map(({ text }) => valueOf(call, text)) : [...call.variables().values()];
  const inherited: Origin[] = names.length ? [] : [{ variable: "*" }];
  const origins = originsOf(values).filter(({ variable }) => names.length || !variable);
  call.print(streamOf(undefined, [...inherited, ...origins]));
}

/** Runs a command that may start with `NAME=value` words. */
export async function runWithSettings(call: Invocation, words: Arg[], options: RunOptions = {}): Promise<Status> {
  const env = { ...options.env };
  let at = 0;
  for (; at < words.length && isSetting(words[at]); at++) {
    const { text } = words[at], equals = text.indexOf("=");
    if (equals > 0) env[text.slice(0, equals)] = { ...words[at], text: text.slice(equals + 1) };
  }
  return at < words.length ? (await call.run(words.slice(at), { ...options, env })).status : undefined;
}

/** `env $(cat settings) npm start` passes settings, not a program, in its substitution. */
function isSetting({ text, known }: Arg, at?: number, words?: Arg[]): boolean {
  return /^\w+=/.test(text) || (!known && /^\$\((cat|grep|xargs|sed) /.test(text) && at !== (words?.length ?? 0) - 1);
}

function valueOf(call: Invocation, name: string): Arg {
  return call.variable(name) ?? { text: `$${name}`, known: false, origins: [{ variable: name }] };
}
