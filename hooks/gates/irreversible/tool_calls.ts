import { BULK_DELETE, destroyedByMutation, destroyedByRequest } from "./apis.ts";
import { mongoWipes, redisWipes } from "./databases.ts";
import { textsAt } from "./reach.ts";
import { isLocalAddress } from "./requests.ts";
import { destructiveSql } from "./sql.ts";
import { Vocabulary, wordsOf } from "./vocabulary.ts";

type Input = Record<string, unknown>;

const DATABASE_TOOL =
  /sql|postgres|pg|maria|mongo|redis|db|database|supabase|neon|snowflake|bigquery|clickhouse|query|migration|airtable/i;
/** Editors of documents, designs and code have their own tables, classes and indexes, and their own undo. */
const EDITOR =
  /docs|word|sheet|slide|excel|notion|figma|pencil|blender|unity|serena|browser|playwright|__ide__|memory/i;

/** What a call of an MCP tool would do, by its name or by the queries and requests in its input. */
export function destructiveToolCall(name: string, input: Input, vocabulary: Vocabulary = new Vocabulary()): string[] {
  const action = name.slice(name.lastIndexOf("__") + 2);
  if (input.dryRun === true || input.dry_run === true) return [];
  const named = destroyedByName(name, action, input, vocabulary);
  if (named) return [`destroy ${named}`];
  if (/explain|(?<![a-z])search|docs|validate|lint|format/i.test(action)) return [];
  const sent = destroyedByInput(input, vocabulary);
  if (sent) return [`destroy ${sent}`];
  const fields = DATABASE_TOOL.test(name) ? /^(?:sql|query|queries|(?:sql_?)?statements?|command|script)$/i : /^sql$/i;
  const isMysql = /mysql|maria/i.test(name);
  return textsAt(input, fields)
    .flatMap((query) => [...destructiveSql(query, isMysql), ...mongoWipes(query), ...redisWipes(query)])
    .map((query) => `run ${query}`);
}

function destroyedByName(name: string, action: string, input: Input, vocabulary: Vocabulary): string | undefined {
  if (/flush[_-]?(?:all|db)$/i.test(action)) return "every key";
  if (/delete[_-]?many$/i.test(action)) return Object.keys(input.filter ?? {}).length ? undefined : "every document";
  if (BULK_DELETE.test(action) && !EDITOR.test(name)) return "every record that it matches";
  if (/supabase|neon|planetscale/i.test(name) && /^(?:delete|reset)_branch$/.test(action)) return "a branch's data";
  // One tool may stand for many operations, and name the verb or the object in its input.
  const verbs = textsAt(input, /^(?:action|operation|method)$/i).filter((verb) => /^[\w-]{1,50}$/.test(verb));
  const kinds = textsAt(input, /^(?:kind|resource(?:_?type)?)$/i).filter((kind) => /^[\w-]{1,50}$/.test(kind));
  const operations = [action, ...verbs.map((verb) => `${action} ${verb}`), ...verbs]
    .flatMap((operation) => [operation, ...kinds.map((kind) => `${operation} ${kind}`)]);
  const object = operations.map((operation) => vocabulary.destroyedBy(operation)).find(Boolean);
  if (!object || (object.endsWith("table") && !DATABASE_TOOL.test(name))) return undefined;
  const isDeployed = kinds.length > 0 && /kube|k8s/i.test(name) && /service|secret/.test(object);
  return isDeployed || (EDITOR.test(name) && wordsOf(object).at(-1) !== "database")
    ? undefined
    : `the ${object} that it names`;
}

function destroyedByInput(input: Input, vocabulary: Vocabulary): string | undefined {
  const [method] = textsAt(input, /^(?:http_?)?method$/i), [url] = textsAt(input, /^(?:url|uri|endpoint|path)$/i);
  if (url && isLocalAddress(url)) return undefined;
  const body = textsAt(input, /^(?:query|mutation|document)$/i);
  if (!method || !url) return destroyedByMutation(body.join("\n"), vocabulary);
  body.push(typeof input.body === "string" ? input.body : JSON.stringify(input.body ?? ""));
  const address = url.includes("://") ? url : `/${url}`;
  return destroyedByRequest({ method: method.toUpperCase(), url: address, body }, vocabulary);
}
