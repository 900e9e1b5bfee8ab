import { lstat } from "../../../lib/base/files.ts";
import { isWithin, resolvePath } from "../../../lib/base/path.ts";
import { CLIENTS } from "./programs.ts";
import { destructiveSql } from "./sql.ts";

/** A run of a database's client. */
export interface ClientCall {
  program: string;
  args: string[];
  cwd: string;
  /** The text on its standard input. */
  input(): Promise<string | undefined>;
  /** The text that a file has when it runs. */
  file(path: string): Promise<string | undefined>;
}

const ATTACHED = /^(?:--(?:command|execute|query|eval|sql)=|-[a-zA-Z]?[ceqQ](?=[A-Za-z]+\s))/;
const FILE_OPTION = /^(?:-[a-zA-Z]?f|--file|-i|-init|-inputfile)$/i;
const INCLUDE = /^[ \t]*(?:\\ir?|\\\.|\.read|source)[ \t]+([^\s;]+)/gm;
const MONGO_WIPE = /\.(?:dropDatabase|drop)\s?\(|\.(?:deleteMany|remove)\s?\(\s*(?:\{\s*\}\s*)?[,)]/g;
const SCRIPT_TEXT = /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|"[^"\n]*"|'[^'\n]*'/g;

/** What a client's queries would destroy, whether they come as arguments, on standard input or from files. */
export async function destructiveQueries(call: ClientCall, tmp = "/tmp"): Promise<string[]> {
  const { program } = call;
  if (CLIENTS.redis.includes(program)) return redisWipes(await call.input() ?? "");
  if (CLIENTS.mongo.includes(program)) return (await scriptsOf(call)).flatMap(mongoWipes);
  if (!CLIENTS.sql.includes(program) || (/^(?:sqlite|duckdb)/.test(program) && isScratch(call, tmp))) return [];
  if (call.args.some((arg) => /^--?readonly$|^--dry_run$|^--local$/.test(arg))) return [];
  return destructiveSql((await scriptsOf(call)).join("\n;"), /^m/.test(program));
}

async function scriptsOf({ args, cwd, input, file }: ClientCall): Promise<string[]> {
  const scripts = args.map((arg) => arg.replace(ATTACHED, "")).filter((arg) =>
    /[\s(]|^(?:begin|commit|rollback);?$/i.test(arg)
  );
  scripts.push(await input() ?? "");
  const named = args.flatMap((arg, at) =>
    /^(?:--file=|-f(?=.+\.sql$))(.+)/.exec(arg)?.[1] ??
      (FILE_OPTION.test(args[at - 1] ?? "") || /\.js$/.test(arg) ? arg : [])
  );
  const included = scripts.flatMap((script) => Array.from(script.matchAll(INCLUDE), ([, path]) => path));
  for (const path of [...named, ...included]) {
    scripts.push(await file(resolvePath(cwd, path)) ?? "");
  }
  return scripts;
}

/** A database in memory, in the temporary folder or not yet made holds nothing to lose. */
function isScratch({ args, cwd }: ClientCall, tmp: string): boolean {
  const name = args.find((arg, at) => !arg.startsWith("-") && !/^-(?:cmd|c|init|separator)$/.test(args[at - 1] ?? ""));
  if (!name || name === ":memory:") return true;
  const path = resolvePath(cwd, name);
  return isWithin(tmp, path) || (!/[$`:]/.test(name) && !lstat(path) && !/\.(?:db|sqlite3?|duckdb)$/.test(name));
}

/** The calls in a MongoDB script that empty or drop a collection or a database. */
export function mongoWipes(script: string): string[] {
  return Array.from(script.replace(SCRIPT_TEXT, "_").matchAll(MONGO_WIPE), ([call]) => `${/\w+/.exec(call)![0]}()`);
}

/** The Redis commands that remove every key. */
export function redisWipes(script: string): string[] {
  return Array.from(script.matchAll(/^[ \t]*(FLUSHALL|FLUSHDB)\b/gim), ([, command]) => command);
}
