// Which actions the gates of this family look into. Every shell call loads this, so it holds no table of commands.
// `tests/gates/triggers_test.ts` proves that each row of the tables gets past it.
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { mayRunElsewhere } from "../../../lib/shell/subcommand.ts";

/** Programs that fetch from the network. */
export const DOWNLOADER: RegExp =
  /^(?:curl|wget2?|fetch|https?|xhs?|aria2c|iwr|irm|invoke-webrequest|invoke-restmethod)$/i;

/** Commands that run the text which they are given. */
export const EVALUATOR: RegExp = /^(?:eval|iex|invoke-expression)$/i;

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

/** Programs that can destroy with no telling word among their arguments. */
const DESTROYS = new RegExp(
  `^(?:${Object.values(CLIENTS).flat().join("|")}|dropdb|pg_\\w+|crontab|mk(?:fs|e2fs|swap)|blkdiscard|shred|wipefs|` +
    "sgdisk|parted|[lvp][vg]remove|cryptsetup|diskutil|mdadm|(?:format|clear|remove)-(?!item).*|rclone|restic|rustic|" +
    "borg|borgmatic|kopia|proxmox-backup-client|rpk|lftp|nodetool|rabbitmq\\w+|kafka-.*|gsutil|s[35]cmd|azcopy|mc|mcli|b2|vault|bao|helm|pulumi|flyway|alembic|rails|rake|" +
    "manage\\.py|django-admin|artisan|sequelize.*|knex|drizzle-kit|velero|splunk|tarsnap|pgbackrest|resticprofile|autorestic|tmutil)$",
);
const DESTRUCTIVE_WORD = new RegExp(
  `(?:^|[-:_.=])(?:${VERBS}|${WEAK_VERBS}|deletion|rb|expire|cleanup|teardown|disable|untag|trim|forget|undo|dropall)(?![a-z])|` +
    "^(?:--volumes|-X=?DELETE|mv|sync|close-account|--sqls?|--ddl|--statement|--query-string|--change-batch)$",
  "i",
);
/** A request says what it does in its method, its address or its body, which may come from a file. */
const DESTRUCTIVE_REQUEST = new RegExp(`${VERBS}|${WEAK_VERBS.replace("|rm|del", "")}|(?:^|=|-d)@|^--input|-file`, "i");

const REACHES =
  /^(?:pkill|killall5?|taskkill|stop-\w+|spps|restart-computer|shutdown|reboot|poweroff|halt|(?:tel)?init|osascript|semantic-release|release-it|np|goreleaser)$/;
const REACHING_WORD = new RegExp(
  "^(?::?[\\w:]*publish\\w*|yank|deprecate|upload|retire|hex\\.\\w+|reboot|poweroff|halt|kexec|soft-reboot|--admin|" +
    "suspend|hibernate|rescue|emergency|\\w+\\.target|drain|owner|access|dist-tag|GOSUMDB|GOINSECURE|" +
    "archive|transfer|strict-?ssl|ssl_?verify|enableStrictSsl|\\S*trusted-host|--master-disable)(?:=|$)|" +
    "visibility|private=|\\.(?:gpgsign|sslverify)$",
  "i",
);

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

/** Whether an action could destroy what lies outside the project. */
export function mayDestroy(action: Action): boolean {
  const { program, argv } = action;
  if (overwrittenDisk(action) || mayRunElsewhere(action) || names(action, DESTROYS)) return true;
  if (sendsRequest(action)) return argv.some((word) => DESTRUCTIVE_REQUEST.test(word)) || action.input !== undefined;
  if (/^(?:docker|podman|nerdctl|railway)/.test(program) && argv.includes("down")) return true;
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
  const { program, argv, git, fedBy } = action;
  if (git) return git.name === "config" && hasWord(action, REACHING_WORD);
  if (program === "kill") return fedBy.length > 0 || argv.includes("-1");
  if (mayRunElsewhere(action) || names(action, REACHES)) return true;
  if (/^(?:docker|podman)$/.test(program)) return fedBy.length > 0;
  if (sendsRequest(action)) return argv.some((word) => /protect|ruleset|visibility|private/i.test(word));
  if (/^(?:aws|gcloud|az|doctl|hcloud)$/.test(program)) {
    return argv.some((word) => /^(?:stop|re|dea|shut|power)/.test(word));
  }
  if (argv.includes("push")) return /^(?:gem|nuget|dotnet|pod|choco|helm|buf)$/.test(program);
  return /^(?:mvnw?|gradlew|uv|poetry|pdm|hatch|rye|conda|lerna)$/.test(program)
    ? argv.some((word) => /^(?:deploy|release:perform)$/.test(word)) || hasWord(action, REACHING_WORD)
    : takesCommands(action) && hasWord(action, REACHING_WORD);
}

function sendsRequest({ program, argv }: Action): boolean {
  return DOWNLOADER.test(program) || (/^(?:gh|glab|az)$/.test(program) && /^(?:api|rest)$/.test(argv[1]));
}

function names(action: Action, programs: RegExp): boolean {
  const words = takesCommands(action) ? action.argv.slice(0, 20) : [action.program];
  return words.some((word) => programs.test(plainName(word)));
}

/** Prose and paths say nothing of what a command does. */
function hasWord({ argv }: Action, pattern: RegExp): boolean {
  return argv.slice(1, 200).some((word) =>
    !/\s|^[./]/.test(word) && (pattern.test(word) || pattern.test(word.replace(/\B[A-Z]/g, "-$&")))
  );
}
