import { readFlags } from "../builtins/settings.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, ScriptOptions, Status } from "../program.ts";
import { argOfStream, streamOf, toArg } from "../stream.ts";

/** Launchers that tools generate. They are long, and only find and start another program. */
const GENERATED =
  /(^|\/)(gradlew|mvnw|configure|config\.status|(node_modules\/\.bin|\.?venv\/bin|vendor\/bin)\/[^/]+)$/;

export const programs: Programs = {
  bash: shell,
  sh: shell,
  zsh: shell,
  dash: shell,
  ksh: shell,
  ash: shell,
  async su(call) {
    const command = parseOptions(call.args, "c|command= s|shell= g|group=").value("command");
    return (await (command ? call.shell(command) : call.run(["sh"]))).status;
  },
};

async function shell(call: Invocation): Promise<Status> {
  const flags = new Set(call.name === "zsh" ? ["zsh"] : []);
  const { letters, rest: [first, ...rest] = [] } = readFlags(call.args, flags), options = { flags: [...flags] };
  if (flags.has("noexec")) return undefined;
  if (letters.includes("c")) {
    return first && (await call.shell(first, { ...options, name: rest[0]?.text, args: rest.slice(1) })).status;
  }
  if (first && !letters.includes("s")) return runScript(call, first, { ...options, args: rest });
  const script = await argOfStream(call.stdin, "<standard input>");
  return (await call.shell(script, { ...options, args: first ? [first, ...rest] : [], stdin: streamOf("") })).status;
}

async function runScript(call: Invocation, file: Arg, options: ScriptOptions): Promise<Status> {
  const content = call.read(file), path = call.path(file);
  call.trace?.script(path, true);
  // A script that is not there yet can only come from a program that gatekit cannot see into.
  const isMissing = path !== undefined && !path.startsWith("/dev/") && !call.tree.kind(path);
  if (isMissing || GENERATED.test(file.text)) return void (call.action.opaque = true);
  const script = await argOfStream(content, `$(<${file.text})`);
  return (await call.shell(script, { ...options, name: file.text })).status;
}

/** Runs a program that is named by its path: a script is followed through its interpreter. */
export async function runFile(call: Invocation): Promise<Status> {
  const file = toArg(call.action.argv[0]), path = call.path(file), { tree } = call;
  call.trace?.script(path);
  const text = path === undefined || GENERATED.test(file.text) ? undefined : await tree.text(path);
  if (text === undefined && path && file.text.endsWith(".sh") && tree.changed(path)) {
    return runScript(call, file, { args: call.args });
  }
  if (text === undefined || /[\0\ufffd]/.test(text.slice(0, 200))) return void (call.action.opaque = true);
  const interpreter = (/^#!(.*)/.exec(text)?.[1].trim().split(/\s+/) ?? ["sh"]).filter((word) =>
    !/(^|\/)env$|^-S$/.test(word)
  );
  if (!/(^|\/)(ba|z|da|k|a)?sh$/.test(interpreter[0])) {
    return (await call.run([...interpreter, file, ...call.args])).status;
  }
  const flags = new Set(interpreter[0].endsWith("zsh") ? ["zsh"] : []);
  readFlags(interpreter.slice(1).map(toArg), flags);
  return runScript(call, file, { flags: [...flags], args: call.args });
}
