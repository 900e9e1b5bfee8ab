// Which actions the gates of this family look into.
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { CLIENTS, DESTROYERS } from "./commands.ts";

/** Programs that fetch from the network. */
export const DOWNLOADER: RegExp =
  /^(?:curl|wget2?|fetch|https?|xh|aria2c|iwr|irm|invoke-webrequest|invoke-restmethod)$/i;

/** Commands that run the text which they are given. */
export const EVALUATOR: RegExp = /^(?:eval|iex|invoke-expression)$/i;

const DESTRUCTIVE = new Set([
  ...DESTROYERS.flatMap(({ programs }) => programs.split("|")),
  ...Object.values(CLIENTS).flat(),
]);
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)/;

/** Programs that run another, named among their arguments, where the shell analysis does not follow. */
const CARRIER =
  /^(?:(?:docker|podman)(?:-compose)?|kubectl|oc|ssh|heroku|fly|bundle|poetry|pipenv|uv|pdm|python[\d.]*|php|npx|pnpx|bunx|pnpm|yarn|dotenv|doppler|aws-vault|railway)$/;

/** A program's name as the tables give it: `./bin/Rails`, `prisma@5` and `mkfs.ext4` lose their trimmings. */
function plainName(spelled: string): string {
  return basename(spelled).toLowerCase().replace(/\.(?:exe|cmd)$|(?<=.)@.*|(?<=^mkfs)\..*/, "");
}

/** The destructive program that an action runs, itself or as in `docker exec db psql`, with its arguments. */
export function commandIn({ program, argv }: Action): string[] {
  const carries = CARRIER.test(plainName(program)) &&
    (!DESTRUCTIVE.has(plainName(program)) || argv.slice(1, 8).some((word) => /^(?:exec|run|ssh)$/.test(word)));
  const isProgram = (word: string, at: number) =>
    at > 0 && DESTRUCTIVE.has(plainName(word)) && !DESTRUCTIVE.has(plainName(argv[at + 1] ?? "")) &&
    !/^(?:-[uncpw]|--(?:user|name|namespace))$/.test(argv[at - 1]);
  const at = carries && !/^(?:add|install|remove|i)$/.test(argv[1]) ? argv.findIndex(isProgram) : -1;
  if (at > 0) return [plainName(argv[at]), ...argv.slice(at + 1)];
  return DESTRUCTIVE.has(plainName(program)) ? [plainName(program), ...argv.slice(1)] : [];
}

/** Shell text that an action hands to another machine or a container. */
export function remoteScript({ program, argv, stdin }: Action): string | undefined {
  if (program === "ssh") return argv.slice(2).findLast((word) => /\s/.test(word)) ?? stdin;
  const at = argv.findIndex((word, at) => /^-l?c$/.test(word) && /^(?:ba|z|a)?sh$/.test(plainName(argv[at - 1] ?? "")));
  return at > 1 && CARRIER.test(program) ? argv[at + 1] : undefined;
}

/** The device of a disk that an action writes to. */
export function overwrittenDisk({ writes }: Action): string | undefined {
  return writes.find(({ path, kind }) => kind !== "touch" && DISK.test(path))?.path;
}

/** Whether an action could be an irreversible act. */
export function mayDestroy(action: Action): boolean {
  return Boolean(commandIn(action).length || remoteScript(action) || overwrittenDisk(action));
}
