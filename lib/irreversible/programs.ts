// Names only, so that a call which runs none of these loads no table.
import type { Action } from "../shell/action.ts";

/** Each program in `commands.ts`, and each database client. */
export const DESTRUCTIVE: RegExp =
  /^(?:psql|pgcli|mysql|mariadb|mycli|sqlite3?|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|clickhouse|clickhouse-client|cockroach|cqlsh|snowsql|usql|mongo|mongosh|dropdb|pg_dropcluster|mysqladmin|mariadb-admin|pg_restore|mongorestore|(?:redis|valkey|keydb)-cli|prisma|rails|rake|manage\.py|django-admin|artisan|mix|alembic|flyway|liquibase|sequelize|sequelize-cli|typeorm|dotnet|sqlx|diesel|supabase|turso|terraform|tofu|terragrunt|pulumi|cdk|aws-cdk|cdktf|serverless|sls|sst|sam|kubectl|oc|k|helm|eksctl|(?:docker|podman)(?:-compose)?|nerdctl|aws|gsutil|gcloud|bq|az|rclone|gh|glab|crontab|heroku|fly|flyctl|wrangler|firebase|mkfs|mke2fs|mkswap|blkdiscard|shred|wipefs|sgdisk|parted|diskutil|zfs|zpool|lvremove|vgremove|cryptsetup|format-volume|clear-disk)$/;

/** Programs that run another, named among their arguments, where the shell analysis does not follow. */
export const CARRIER: RegExp =
  /^(?:(?:docker|podman)(?:-compose)?|kubectl|oc|ssh|heroku|fly|bundle|poetry|pipenv|uv|pdm|python[\d.]*|php|npx|pnpx|bunx|pnpm|yarn|dotenv|doppler|aws-vault|railway)$/;

/** Whether an action could be an irreversible act. */
export function mayDestroy({ program, writes }: Action): boolean {
  const name = program.toLowerCase().replace(/@.*|(?<=^mkfs)\..*/, "");
  return DESTRUCTIVE.test(name) || CARRIER.test(name) || writes.some(({ path }) => path.startsWith("/dev/"));
}
