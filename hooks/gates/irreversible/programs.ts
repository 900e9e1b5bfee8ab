// The programs, verbs and tools that the gates of this family know by name.
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Programs that fetch from the network. */
export const DOWNLOADER: RegExp =
  /^(?:curl|wget2?|fetch|https?|xhs?|aria2c|iwr|irm|invoke-webrequest|invoke-restmethod)$/i;

/** Commands that run the text which they are given. */
export const EVALUATOR: RegExp = /^(?:eval|iex|invoke-expression)$/i;

/** Programs that end processes. */
export const KILLER: RegExp = /^(?:p?kill|killall5?|taskkill|stop-process|spps)$/;

/** Tools that run a command on another machine. */
export const REMOTE_SHELL: RegExp = /ssh|pods?_exec|exec_in_pod/i;

/** Verbs that mean destruction wherever they stand. */
export const VERBS = "delete|destroy|drop|purge|terminate|wipe|truncate|erase|expunge|obliterate|nuke";

/** Verbs that mean it only where a provider applies them to a container of data. */
export const WEAK_VERBS = "remove|rm|del|clear|reset|flush|empty|prune|deregister";

/** The clients whose queries are read, by the language that they speak. */
export const CLIENTS: Record<"sql" | "mongo" | "redis", string[]> = {
  sql: ("psql pgcli mysql mariadb mycli sqlite sqlite3 duckdb sqlcmd invoke-sqlcmd sqlplus clickhouse " +
    "clickhouse-client cockroach cqlsh snowsql snow usql bq turso wrangler prisma trino influx").split(" "),
  mongo: ["mongo", "mongosh"],
  redis: ["redis-cli", "valkey-cli", "keydb-cli"],
};

const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)/;
/** Programs that the shell analysis follows, and that can still act beyond this machine's files. */
const FOLLOWED = /^(?:npm|pnpm|yarn|bun|deno|npx|python[\d.]*|php|rsync|aws|gcloud|docker|podman|kubectl|oc)$/;

/** A program's name as the tables give it: `./bin/Rails`, `prisma@5` and `mkfs.ext4` lose their trimmings. */
export function plainName(spelled: string): string {
  return basename(spelled).toLowerCase().replace(/\.(?:exe|cmd|bat|sh)$|(?<=.)@.*|(?<=^mkfs)\..*/, "");
}

/** Whether an action's arguments may be a command of their own, or tell a service what to do. */
export function takesCommands({ opaque, program, git }: Action): boolean {
  return !git && (opaque || FOLLOWED.test(program));
}

/** The device of a disk that an action writes to. */
export function overwrittenDisk({ writes }: Action): string | undefined {
  return writes.find(({ path, kind }) => kind !== "touch" && DISK.test(path))?.path;
}
