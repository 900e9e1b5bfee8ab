// Every command that a call leads to: here, on other machines, and among the arguments of other programs.
import type { Deadline } from "../../../lib/base/errors.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { Machine } from "../../../lib/shell/other_machines.ts";
import { isRehearsal, mayRunElsewhere } from "../../../lib/shell/subcommand.ts";
import { plainName, REMOTE_SHELL, takesCommands } from "./programs.ts";

/** A program with its arguments. */
export interface Command {
  /** As the tables give it. */
  program: string;
  args: string[];
  /** The action that runs it. */
  action: Action;
  /** Where it runs, if not here. */
  machine?: Machine;
  /** It only stands among the arguments of a program that gatekit does not know. */
  guessed?: boolean;
}

/** Programs that run one of their arguments, after a subcommand such as `run`. */
const CARRIER = /^(?:(?:docker|podman)(?:-compose)?|kubectl|oc|heroku|railway|doppler|infisical|op|kamal|dokku|sail)$/;
/** Programs that run their first operand. */
const LAUNCHER = /^(?:python[\d.]*|php|pnpm|yarn|bun|sail|ddev|lando)$/;
/** Programs whose arguments are names and text, however much they look like a command. */
const TALKER =
  /^(?:gh|glab|go|cargo|npm|npx|deno|rsync|tldr|info|cheat|brew|apt|apt-get|dnf|yum|pip3?|pytest|jest|vitest|systemctl|journalctl|logger|say|aws|gcloud|az|helm)$/;

/** A call's actions, or those of the command lines that an MCP tool is handed, as by a server that wraps a CLI or ssh. */
export async function actionsOfCall({ event, actions, deadline }: EventContext): Promise<Action[]> {
  const { name, input, command, files } = event.tool!;
  const isRemote = REMOTE_SHELL.test(name);
  if (!isRemote && (command !== undefined || files.length)) return actions();
  const [host = "the server"] = textsAt(input, /^(?:host(?:_?name|_?alias)?|server|pod|container)$/i);
  const remote = isRemote ? textsAt(input, /^(?:command|cmd|cmd_?string)$/i) : [];
  const lines = [...textsAt(input, /^cli_?commands?$/i), ...remote.map((line) => shellWords(["ssh", host, line]))];
  if (!lines.length) return [];
  return (await import("../../../lib/simulate/actions_of.ts")).actionsOf(lines.join("\n"), {
    cwd: event.cwd,
    deadline,
  });
}

/** The texts in a tool's input under some keys. */
export function textsAt(input: Record<string, unknown>, keys: RegExp): string[] {
  return Object.entries(input).flatMap(([key, value]) => keys.test(key) ? value : [])
    .filter((value) => typeof value === "string");
}

/** The commands of some actions, without those that only explain or rehearse. */
export async function commandsOf(actions: Action[], deadline: Deadline): Promise<Command[]> {
  const commands: Command[] = [];
  for (const action of actions) {
    deadline();
    const runs = mayRunElsewhere(action)
      ? await (await import("../../../lib/simulate/remote_runs.ts")).remoteRunsOf(action, deadline)
      : [];
    commands.push(...commandsIn(action, undefined, runs.length > 0));
    for (const { machine, actions } of runs) commands.push(...actions.flatMap((one) => commandsIn(one, machine)));
  }
  return commands.filter(({ args }) => !isRehearsal(args));
}

/** An action's own command, and those that may stand among its arguments. */
export function commandsIn(action: Action, machine?: Machine, isFollowed = false): Command[] {
  const { argv } = action, program = plainName(action.program);
  const from = (at: number, guessed = false): Command => (
    { program: plainName(argv[at] ?? ""), args: argv.slice(at + 1), action, machine, guessed }
  );
  const commands = [{ ...from(0), program }];
  if (isFollowed || !takesCommands(action) || TALKER.test(program)) return commands;
  const operands = argv.slice(0, 20).flatMap((word, at) => at && /^[^-\s]\S*$/.test(word) ? at : []);
  if (LAUNCHER.test(program)) return [...commands, ...operands.slice(0, 1).map((at) => from(at))];
  const start = CARRIER.test(program) ? argv.findIndex((word) => /^(?:run|exec)$/.test(word)) : 0;
  const isValue = (at: number) => /^(?:-[uncpwae]|--(?:user|name|namespace|app))$/.test(argv[at - 1]);
  const inner = start < 0 ? [] : operands.filter((at) => at > start && !isValue(at));
  return [...commands, ...inner.map((at) => from(at, !start && argv[at - 1] !== "--"))];
}
