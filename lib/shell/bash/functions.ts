import type { Command } from "unbash";
import { arrive, eitherOf } from "./branches.ts";
import type { Call } from "./call.ts";
import type { Frame } from "./frame.ts";
import { deeper, type Shell } from "./shell.ts";

/** Runs the shell function that a call names. */
export async function runFunction(call: Call): Promise<void> {
  const { state } = call, { args, hidden } = state;
  call.action.program = "";
  Object.assign(state, { args: call.args, hidden: new Map() });
  const frame = call.inner(), { bodies, unsure } = state.functions.get(call.argv[0].text)!;
  const runs = bodies.map((body) => (shell: Shell) => frame.session.execute(body, shell, frame));
  await (runs.length === 1 ? runs[0](state) : eitherOf(state, frame, runs));
  arrive(state, "return");
  if (unsure) state.status = undefined;
  for (const [name, old] of state.hidden!) old ? state.variables.set(name, old) : state.variables.delete(name);
  Object.assign(state, { args, hidden });
}

/** Runs a command whose name is an alias. Some hosts' shells expand aliases and some do not, so both are followed. */
export async function runAlias(node: Command, shell: Shell, frame: Frame): Promise<void> {
  const name = node.name!.text, text = shell.aliases.get(name)!, { execute, interpret } = frame.session;
  shell.aliases.delete(name);
  if (!shell.flags.has("expand_aliases")) await execute(node, shell.subshell(), frame);
  const { parse } = await import("unbash");
  const body = parse([text, ...node.args.map((word) => word.text)].join(" "));
  const span = { pos: node.pos, end: node.end };
  const list = { type: "CompoundList", commands: body.commands, ...span } as const;
  const command = { type: "BraceGroup", body: list, ...span } as const;
  if (body.errors?.length) await interpret(text, shell, deeper(frame));
  else await execute({ type: "Redirected", command, redirects: node.redirects, ...span }, shell, frame);
  shell.aliases.set(name, text);
}
