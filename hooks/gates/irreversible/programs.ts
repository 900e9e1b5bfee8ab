// Names only, so that a call which runs none of these loads no table.
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Each program in `commands.ts`, and each database client. */
export const DESTRUCTIVE: RegExp =
  /^(?:psql|pgcli|mysql|mariadb|mycli|sqlite3?|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|clickhouse|clickhouse-client|cockroach|cqlsh|snowsql|usql|mongo|mongosh|dropdb|pg_dropcluster|mysqladmin|mariadb-admin|pg_restore|mongorestore|(?:redis|valkey|keydb)-cli|prisma|rails|rake|manage\.py|django-admin|artisan|mix|alembic|flyway|liquibase|sequelize|sequelize-cli|typeorm|dotnet|sqlx|diesel|supabase|turso|terraform|tofu|terragrunt|pulumi|cdk|aws-cdk|cdktf|serverless|sls|sst|sam|kubectl|oc|k|helm|eksctl|(?:docker|podman)(?:-compose)?|nerdctl|aws|gsutil|gcloud|bq|az|rclone|gh|glab|crontab|heroku|fly|flyctl|wrangler|firebase|mkfs|mke2fs|mkswap|blkdiscard|shred|wipefs|sgdisk|parted|diskutil|zfs|zpool|lvremove|vgremove|cryptsetup|format-volume|clear-disk)$/;

/** Programs that run another, named among their arguments, where the shell analysis does not follow. */
export const CARRIER: RegExp =
  /^(?:(?:docker|podman)(?:-compose)?|kubectl|oc|ssh|heroku|fly|bundle|poetry|pipenv|uv|pdm|python[\d.]*|php|npx|pnpx|bunx|pnpm|yarn|dotenv|doppler|aws-vault|railway)$/;

/** A program's name as the tables give it: `./bin/Rails`, `prisma@5` and `mkfs.ext4` lose their trimmings. */
export function plainName(spelled: string): string {
  return basename(spelled).toLowerCase().replace(/\.(?:exe|cmd)$|(?<=.)@.*|(?<=^mkfs)\..*/, "");
}

/** Programs that agents run all day, and the words without which they destroy nothing. */
export const EVERYDAY = { programs: /^(?:gh|docker|kubectl)$/, words: /delete|remove|prune|reset|down|\brm\b/i };

/** Whether an action could be an irreversible act. */
export function mayDestroy({ program, argv, writes }: Action): boolean {
  const names = CARRIER.test(plainName(program)) ? argv.map(plainName) : [plainName(program)];
  const mayAct = (name: string) => !EVERYDAY.programs.test(name) || EVERYDAY.words.test(argv.join(" "));
  // A shell or ssh may be handed any command.
  return names.some((name) => name.endsWith("sh") || (DESTRUCTIVE.test(name) && mayAct(name))) ||
    writes.some(({ path }) => path.startsWith("/dev/"));
}
