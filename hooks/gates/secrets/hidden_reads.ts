// Ways for a file's content to get out that the shell analysis does not mark as printed or uploaded.
import { readSmallText } from "../../../lib/base/files.ts";
import { dirname, resolvePath } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Action, Read } from "../../../lib/shell/action.ts";
import { isEnvFile } from "../../../lib/secrets/names.ts";
import { COMPOSERS, isListed, publishes, UPLOADERS, VIEWERS } from "./commands.ts";
import { envFiles } from "../../../lib/secrets/screen.ts";

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/** The reads of an action that reach the transcript or another machine without being marked so. */
export async function hiddenReads(action: Action, context: EventContext): Promise<Read[]> {
  const named = action.argv.slice(1).map((word) => word.replace(/^--body-file=/, ""))
    .filter((word) => !/^-|:/.test(word)).map((word) => resolvePath(action.cwd, word));
  const shown = [
    ...action.shown && isListed(VIEWERS, action) ? named : [],
    ...traced(action, await context.actions()),
    ...await diffed(action, context),
  ];
  const uploaded = [...isListed(UPLOADERS, action) ? named : [], ...pastedWhole(action)];
  return [
    ...shown.map((path) => ({ path, shown: true })),
    ...composed(action),
    ...uploaded.map((path) => ({ path, shown: false, uploaded: true })),
  ];
}

/** `$(cat .env)` in a request or a message. One value that is picked out to log in with is ordinary use. */
function pastedWhole(action: Action): string[] {
  const { program, fedBy } = action;
  if (!fedBy.length || !(/^(?:curl|wget)$/.test(program) || publishes(action))) return [];
  if (!fedBy.every((feeder) => /^(?:cat|base64|xxd|tr|gzip|echo|)$/.test(feeder.program))) return [];
  return fedBy.flatMap(({ reads }) => reads.map(({ path }) => path)).filter(isEnvFile);
}

/** `docker compose config` prints each `env_file`, and the settings of `.env` that the compose file refers to. */
function composed(action: Action): Read[] {
  if (!action.shown || !isListed(COMPOSERS, action)) return [];
  const given = action.argv.filter((_, at) => /^(?:-f|--file)$/.test(action.argv[at - 1]));
  return (given.length ? given : COMPOSE_FILES).map((name) => resolvePath(action.cwd, name)).flatMap((file) => {
    const text = readSmallText(file, 200_000) ?? "", dotEnv = `${dirname(file)}/.env`;
    const names = new Set(text.match(/(?<=\$\{?)\w+/g));
    const used = readSmallText(dotEnv)?.split("\n").filter((line) =>
      names.has(/(\w+)=/.exec(line.slice(0, 200))?.[1] ?? "")
    );
    const loaded = text.includes("env_file") ? text.split(/[\s"'[\],]+/).filter((word) => isEnvFile(`/${word}`)) : [];
    return [
      ...loaded.map((word) => ({ path: resolvePath(dirname(file), word), shown: true })),
      ...used?.length ? [{ path: dotEnv, shown: true, printed: () => Promise.resolve(used.join("\n")) }] : [],
    ];
  });
}

/** Under `set -x` the shell prints each assignment of a file that it sources. */
function traced(action: Action, actions: Action[]): string[] {
  if (!/^(?:source|\.|bash|sh|zsh)$/.test(action.program)) return [];
  const sourced = action.reads.map(({ path }) => path).filter(isEnvFile);
  return sourced.length && isTraced(action, actions) ? sourced : [];
}

/** Whether `set -x` is on for an action, so that the shell prints its words. */
export function isTraced(action: Action, actions: Action[]): boolean {
  const settings = actions.slice(0, actions.indexOf(action))
    .filter(({ program, via }) => program === "set" && via.at(-1) === action.via.at(-1));
  const shells = [...action.via, action].filter(({ program }) => program.endsWith("sh"));
  const last = [...shells, ...settings].flatMap(({ argv }) => argv).findLast((word) =>
    /^[-+][a-z]*x[a-z]*$/.test(word)
  );
  return last?.startsWith("-") ?? false;
}

/** A `git diff` of everything also prints the env files that are tracked and changed. */
async function diffed({ git, shown }: Action, context: EventContext): Promise<string[]> {
  if (git?.name !== "diff" || !shown || git.paths?.length || git.operands.some((word) => word !== "HEAD")) return [];
  if (Object.keys(git.options).some((option) => /stat$|^--name-|^--(quiet|check|no-patch)$/.test(option))) return [];
  const repo = await context.repo(git.dir), side = "--cached" in git.options ? "staged" : "unstaged";
  const tracked = envFiles(context).map(([path]) => path).filter((path) => repo?.isTracked(path));
  const changed = tracked.length ? repo!.status(tracked) : [];
  return changed.filter((entry) => entry[side] || git.operands.length).map(({ path }) => `${repo!.root}/${path}`);
}
