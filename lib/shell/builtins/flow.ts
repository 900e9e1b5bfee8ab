import { arrive } from "../bash/branches.ts";
import type { Call } from "../bash/call.ts";
import { variableItems } from "../bash/shell.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Status } from "../program.ts";
import type { Builtins } from "../registry.ts";
import { argOfStream, joinArgs, streamOf, toArg } from "../stream.ts";

/** Files that only set up a shell. They are long, and what they do depends on the machine. */
const SETUP_FILE =
  /(^|\/)(activate|nvm\.sh|conda\.sh|asdf\.sh|sdkman-init\.sh|\.cargo\/env|\.\w*(shrc|profile|shenv))$/;
const SETUP_CODE =
  /^\$\((\S*\/)?(ssh-agent|brew|pyenv|rbenv|nodenv|fnm|direnv|conda|mise|opam|starship|minikube) [^;|&]*\)$/;

export const builtins: Builtins = {
  exit: leave,
  return: leave,
  break: leaveLoop,
  continue: leaveLoop,
  async eval(call) {
    const code = joinArgs(call.args);
    if (!code.known && SETUP_CODE.test(code.text)) return void (call.action.opaque = true);
    await call.evaluate(code, call.state, call.inner());
    return call.state.status;
  },
  source,
  ".": source,
  async exec(call) {
    const { operands } = parseOptions(call.args, "a=", true);
    if (!operands.length) return 0;
    const { status } = await call.run(operands);
    call.state.leaving = { kind: "exit", levels: 1 };
    return status;
  },
  command(call) {
    const options = parseOptions(call.args, "p v V", true), [program] = options.operands;
    if (!options.has("v", "V")) return launch(call, options.operands);
    call.print(streamOf(program?.known ? `/usr/bin/${program.text}\n` : undefined, [{ standIn: true }]));
  },
  builtin: (call) => launch(call, call.args),
};

async function launch(call: Call, argv: Arg[]): Promise<Status> {
  await call.frame.session.launch(argv, call.state, call.inner());
  return call.state.status;
}

function leave({ name, args: [code], state, frame }: Call): Status {
  if (name === "return" && !state.hidden && !frame.sourced) return 2;
  state.leaving = { kind: name as "exit" | "return", levels: 1 };
  return !code ? state.status : /^\d+$/.test(code.text) ? Number(code.text) % 256 : undefined;
}

function leaveLoop({ name, args: [count], state, frame: { loops } }: Call): Status {
  if (loops) state.leaving = { kind: name as "break" | "continue", levels: Math.min(Number(count?.text) || 1, loops) };
  return 0;
}

async function source(call: Call): Promise<Status> {
  const { state, args: [file, ...given] } = call;
  if (!file) return 2;
  const content = call.read(file), path = call.path(file);
  call.trace?.script(path, true);
  const isMissing = path !== undefined && !path.startsWith("/dev/") && !call.tree.kind(path);
  if (SETUP_FILE.test(file.text) || isMissing) return void (call.action.opaque = true);
  const key = JSON.stringify([path, given]), frame = call.inner();
  if (frame.scripts.includes(key)) return undefined;
  const { args, source, variables } = state, before = variables.copy();
  Object.assign(state, { source: file.text, args: given.length ? given : args });
  const script = await argOfStream(content, `$(<${file.text})`);
  await call.evaluate(script, state, { ...frame, sourced: true, scripts: [...frame.scripts, key] });
  arrive(state, "return");
  Object.assign(state, { source, args: given.length ? args : state.args });
  // What the file assigned is the file's content.
  for (const name of state.variables.differences(before)) {
    const variable = state.variables.get(name);
    if (!variable) continue;
    const marked = (value: Arg) => joinArgs([value, { ...toArg(""), origins: content.origins }], "");
    state.variables.set(name, {
      ...variable,
      items: variableItems(variable.items.entries().map(([key, value]) => [key, marked(value)])),
    });
  }
  return state.status;
}
