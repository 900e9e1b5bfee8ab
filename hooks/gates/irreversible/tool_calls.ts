import { mongoWipes, redisWipes } from "./databases.ts";
import { destructiveSql } from "./sql.ts";

const DATABASE_TOOL =
  /sql|postgres|pg|maria|mongo|redis|db|database|supabase|neon|snowflake|bigquery|clickhouse|query|migration/i;
const WIPING_TOOL =
  /(?:drop|truncate|delete|destroy|reset)[_-]?(?:database|db|table|collection|schema|bucket|namespace|volume|cluster|repo(?:sitory)?)$|flush[_-]?(?:all|db)$/i;

/** What a call of an MCP tool would destroy, by the queries in its input or by its name. */
export function destructiveToolCall(name: string, input: Record<string, unknown>): string[] {
  const action = name.slice(name.lastIndexOf("__") + 2);
  if (input.dryRun === true || input.dry_run === true || /explain|search|docs|validate|lint|format/i.test(action)) {
    return [];
  }
  const isDatabase = DATABASE_TOOL.test(name);
  const isUnfiltered = /delete[_-]?many$/i.test(action) && !Object.keys(input.filter ?? {}).length;
  // Editors of documents delete tables too.
  if (isUnfiltered || (WIPING_TOOL.test(action) && (isDatabase || !/table$/i.test(action)))) return [action];
  const fields = isDatabase ? /^(?:sql|query|queries|statements?|sql_?statements?|command|script)$/i : /^sql$/i;
  const queries = Object.entries(input).flatMap(([key, value]) => fields.test(key) ? value : []);
  const isMysql = /mysql|maria/i.test(name);
  return queries.filter((query) => typeof query === "string")
    .flatMap((query) => [...destructiveSql(query, isMysql), ...mongoWipes(query), ...redisWipes(query)]);
}
