import { readSmallText } from "../../../lib/base/files.ts";
import type { Deadline } from "../../../lib/base/errors.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import { changedText } from "../../../lib/simulate/file_states.ts";
import { destroyedByRequest } from "./apis.ts";
import { DESTROYERS } from "./commands.ts";
import { type ClientCall, destructiveQueries } from "./databases.ts";
import { overwrittenDisk } from "./programs.ts";
import { type Command, commandsOf } from "./reach.ts";
import { deletedElsewhere } from "./remote_files.ts";
import { isLocalAddress, requestsOf } from "./requests.ts";
import { findRow, isAmong, quoted } from "./rows.ts";
import { destroyedBySubcommand } from "./subcommands.ts";
import { Vocabulary } from "./vocabulary.ts";

/** Something that cannot be taken back. */
export interface Act {
  /** What would happen, as a sentence without its full stop. */
  what: string;
  /** A command that shows what is at stake. */
  preview?: string;
}

/** Where a call runs, and what the policy adds to the tables. */
export interface Setting {
  tmp?: string;
  deadline: Deadline;
  vocabulary?: Vocabulary;
  providers?: string[];
  commands?: string[];
  except?: string[];
}

/** The irreversible acts on data and infrastructure among a call's actions. */
export async function irreversibleActs(actions: Action[], setting: Setting): Promise<Act[]> {
  const acts: Act[] = [];
  for (const command of await commandsOf(actions, setting.deadline)) {
    setting.deadline();
    if (!isAmong(setting.except ?? [], command)) acts.push(...await actsOf(command, actions, setting));
  }
  return [...new Map(acts.map((act) => [act.what, act])).values()];
}

async function actsOf(command: Command, actions: Action[], setting: Setting): Promise<Act[]> {
  const { program, args, action, machine, guessed } = command, { vocabulary = new Vocabulary() } = setting;
  const destroys = (what: string, preview?: string) => [{ what: `${quoted(command)} would destroy ${what}`, preview }];
  const disk = overwrittenDisk(action);
  if (disk) return [{ what: `This would overwrite the disk ${disk}`, preview: "lsblk -f" }];
  const deleted = deletedElsewhere(command);
  if (deleted) return [{ what: `${program} would delete ${deleted}` }];
  if (isAmong(setting.commands ?? [], command)) return destroys("what the policy protects");

  const client = clientCall(command, actions, setting.deadline);
  const queries = await destructiveQueries(client, setting.tmp);
  if (queries.length) return queries.slice(0, 5).map((query) => ({ what: `${program} would run ${query}` }));

  // On a server, localhost is that server.
  const isHere = !machine || machine.isLocal;
  const requests = requestsOf(command);
  for (const request of requests) {
    if (isHere && isLocalAddress(request.url)) continue;
    const body = await Array.fromAsync(request.body, (piece) => bodyText(piece, client));
    const lost = destroyedByRequest({ ...request, body }, vocabulary);
    const address = request.url.replace(/\/\/[^/]*@|\?.*/gs, (part) => part[0] === "/" ? "//" : "").slice(0, 200);
    if (lost) return [{ what: `${program}'s ${request.method} request to ${address} would destroy ${lost}` }];
  }

  if (requests.length) return [];

  const row = findRow(DESTROYERS, command);
  if (row) {
    const isSpared = (row.remote && isHere && aimsHere(command)) || (guessed && !row.words && !args.length);
    return isSpared ? [] : destroys(row.destroys, row.preview);
  }
  // An inner word is taken for a program only if it is a known provider.
  const isOwn = args.length === action.argv.length - 1 && action.opaque && !action.argv[0].includes("/");
  const lost = destroyedBySubcommand(program, args, vocabulary, { added: setting.providers, orUnknown: isOwn });
  return lost && !(isHere && aimsHere(command)) ? destroys(lost) : [];
}

/** Whether a provider's command is pointed at an emulator or a server on this machine. */
function aimsHere({ args, action }: Command): boolean {
  const addresses = Object.entries(action.env).filter(([name]) => /ENDPOINT|_ADDR|_HOST|_URL|SERVER/.test(name));
  return args.includes("--local") ||
    [...args, ...addresses.map(([, value]) => value)].some((word) =>
      !word.endsWith(".test") && isLocalAddress(word.replace(/^--[\w-]+=/, ""))
    );
}

function clientCall({ program, args, action, machine }: Command, actions: Action[], deadline: Deadline): ClientCall {
  const file = async (path: string) => {
    if (machine) return "";
    const change = predictionOf(actions, deadline).changeTo(path, action);
    const isChanged = change.after !== change.before || change.movedFrom;
    return (isChanged ? (await changedText(change)).after : undefined) ?? readSmallText(path, 16_000_000);
  };
  return { program, args, cwd: action.cwd, input: async () => action.stdin ?? await action.input?.(), file };
}

async function bodyText(piece: string, { cwd, input, file }: ClientCall): Promise<string> {
  const name = /^(?:\w+=)?@(.+)/.exec(piece)?.[1];
  return !name ? piece : await (name === "-" ? input() : file(resolvePath(cwd, name))) ?? "";
}
