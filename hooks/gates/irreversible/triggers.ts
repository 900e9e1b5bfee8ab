// Which calls the gates of this family look into, by their own tables.
import type { Action } from "../../../lib/shell/action.ts";
import { mayRunElsewhere } from "../../../lib/shell/subcommand.ts";
import { DESTROYERS } from "./commands.ts";
import { OUTWARD_COMMANDS } from "./outward_commands.ts";
import {
  CLIENTS,
  DOWNLOADER,
  KILLER,
  overwrittenDisk,
  REMOTE_SHELL,
  takesCommands,
  VERBS,
  WEAK_VERBS,
} from "./programs.ts";
import { PROVIDERS } from "./providers.ts";
import { commandsIn } from "./reach.ts";
import { findRow, type Row } from "./rows.ts";

const DATABASE_CLIENTS = Object.values(CLIENTS).flat();
const ALL_VERBS = [VERBS, WEAK_VERBS, ...PROVIDERS.flatMap(({ verbs = [] }) => verbs)].join("|");
const DESTRUCTIVE_WORD = new RegExp(
  `(?:^|[-:_.=])(?:${ALL_VERBS}|deletion|cleanup|teardown)(?![a-z])|` +
    "^(?:-X=?DELETE|--sqls?|--ddl|--statement|--query-string)$",
  "i",
);
/** A request says what it does in its method, its address or its body, which may come from a file. */
const DESTRUCTIVE_REQUEST = new RegExp(`${VERBS}|${WEAK_VERBS.replace("|rm|del", "")}|(?:^|=|-d)@|^--input|-file`, "i");

/** Whether an action could destroy what lies outside the project. */
export function mayDestroy(action: Action): boolean {
  const { argv } = action;
  if (overwrittenDisk(action) || mayRunElsewhere(action) || fitsRow(DESTROYERS, action)) return true;
  if (commandsIn(action).some(({ program }) => DATABASE_CLIENTS.includes(program))) return true;
  if (sendsRequest(action)) return argv.some((word) => DESTRUCTIVE_REQUEST.test(word)) || action.input !== undefined;
  if (takesCommands(action) && argv.some((word) => /^(?:--[\w-]+=)?\s*(?:drop|truncate|delete) /i.test(word))) {
    return true;
  }
  return (takesCommands(action) || argv[0]?.includes("/")) && hasWord(action, DESTRUCTIVE_WORD);
}

/** Whether the call of a tool that is no shell could, by its name, its input or a query in it. */
export function toolMayDestroy(name: string, input: Record<string, unknown>): boolean {
  const text = `${name} ${JSON.stringify(input)}`;
  return DESTRUCTIVE_REQUEST.test(text) || /UPDATE\b.*SET|cli_?command/i.test(text) || REMOTE_SHELL.test(name) ||
    name.split(/[_-]/).some((word) => /^(?:rm|del)$/i.test(word));
}

/** Whether the call of a tool that is no shell could lay something open. */
export function toolMayReachOthers(name: string, input: Record<string, unknown>): boolean {
  return /repo|project|merge|protect|ruleset|publish|reboot|shutdown/i.test(name) || REMOTE_SHELL.test(name) ||
    Object.keys(input).some((key) => /cli_?command/i.test(key));
}

/** Whether an action could reach other people, or the user's other work. */
export function mayReachOthers(action: Action): boolean {
  const { program, argv, fedBy } = action;
  if (mayRunElsewhere(action) || fitsRow(OUTWARD_COMMANDS, action)) return true;
  if (program === "kill") return fedBy.length > 0 || argv.includes("-1");
  if (/^(?:docker|podman)$/.test(program) && fedBy.length) return true;
  if (sendsRequest(action)) return argv.some((word) => /protect|ruleset|visibility|private/i.test(word));
  return commandsIn(action).some(({ program }) => KILLER.test(program));
}

function fitsRow(rows: readonly Row[], action: Action): boolean {
  return commandsIn(action).some((command) => findRow(rows, command));
}

function sendsRequest({ program, argv }: Action): boolean {
  return DOWNLOADER.test(program) || (/^(?:gh|glab|az)$/.test(program) && /^(?:api|rest)$/.test(argv[1]));
}

/** Prose and paths say nothing of what a command does. */
function hasWord({ argv }: Action, pattern: RegExp): boolean {
  return argv.slice(1, 200).some((word) =>
    !/\s|^[./]/.test(word) && (pattern.test(word) || pattern.test(word.replace(/\B[A-Z]/g, "-$&")))
  );
}
