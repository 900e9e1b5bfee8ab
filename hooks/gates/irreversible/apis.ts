// What a request to a REST or GraphQL interface destroys.
import { partsOf, type Request } from "./requests.ts";
import { destructiveSql } from "./sql.ts";
import { type Vocabulary, wordsOf } from "./vocabulary.ts";

/** Containers whose address takes two names, as `repos/OWNER/NAME` and `queues/VHOST/NAME` do. */
const TWO_NAMES = /^(?:repos|repositories|queues|exchanges|packages)$/;
/** All that a container holds. */
const CONTENT = /^(?:contents?|documents|docs|records|objects|messages|points|vectors|rows|data|items|keys|all)$/;
/** An operation on all that a query or a list picks. */
export const BULK_DELETE: RegExp =
  /delete[_-]?(?:by[_-]?(?:query|filter)|series|batch)$|^deleteByQuery$|^(?:batch|bulk)[_-]?delete$/i;
const SEARCH_HOST = /:(?:92\d\d|7700|8108|6333)$|search|elastic|(?:^|[\W_])es(?:[\W_]|$)/i;
/** Addresses that name their container in no usual way. */
const OTHER_ADDRESSES: [path: RegExp, destroys: string][] = [
  [/^repos\/[^/]+\/[^/]+\/git\/refs\/|\/repository\/(?:tags|branches)\//, "a branch or a tag"],
  [
    /^(?:api\/v\d\/)?(?:repos|orgs|projects|groups|user)\/(?:.*\/)?(?:hooks|keys|deploy_keys|variables)\/[^/]+$/,
    "a setting whose value cannot be read back",
  ],
  [/^(?:api\/v4\/)?(?:groups\/[^/]+|projects\/[^/]+\/issues\/\d+)$/, "a group or an issue"],
  [/^v2\/.+\/manifests\/|\/packages\/.+\/versions\/[^/]+$/, "a published version"],
  [/^v1\/(?:sys\/mounts|[^/]+\/metadata)\/./, "secrets with their history"],
  [/^_(?:all$|snapshot\/|data_stream\/)/, "indexes or their snapshots"],
  [/^rest\/v1\/\w+$/, "the rows of a table"],
];
/** A host on the internet, where a variable or a bare name may as well stand for a server under development. */
const PUBLIC_HOST = /^(?:[^$]*\.[a-z]{2,}(?::\d+)?|gh|glab)$/i;
/** Hosts that only echo what they are sent. */
const ECHO_HOST = /^(?:httpbin\.org|postman-echo\.com|jsonplaceholder\.typicode\.com|reqres\.in)$/;

/** What a request destroys, as a phrase. Its body is text by now. */
export function destroyedByRequest({ method, url, body }: Request, vocabulary: Vocabulary): string | undefined {
  const { host, segments } = partsOf(url), text = body.join("\n");
  if (ECHO_HOST.test(host)) return undefined;
  if (method === "DELETE") return deletedAt(host, segments, vocabulary);
  if (/\/admin\/(?:collections|cores)\?.*\b(?:action=DELETE|delete(?:Index|DataDir)=true)\b/i.test(url)) {
    return "a search index";
  }
  if (/^(?:GET|HEAD|OPTIONS)$/.test(method)) return undefined;
  if (/\bdelete\W{1,20}query\W{1,20}\*:\*/.test(text)) return "every document of an index";
  if (/^\s*(?:DROP|TRUNCATE)\s/i.test(text) && destructiveSql(text).length) return "the data in a database's tables";
  return destroyedByMutation(text, vocabulary) ?? emptiedAt(segments, vocabulary);
}

/** What the mutations in a GraphQL document destroy. It may still be wrapped in JSON. */
export function destroyedByMutation(text: string, vocabulary: Vocabulary): string | undefined {
  const start = text.search(/(?:^|["'=}]|\\n)\s{0,100}mutation\b[^{"]{0,500}\{/m);
  if (start < 0) return undefined;
  const selection = text.slice(text.indexOf("{", text.indexOf("mutation", start))).replace(/\\[nt]/g, " ");
  // Arguments hold the user's own text.
  const fields = selection.replace(/\([^()]*\)/g, "(").matchAll(/\b(\w{1,100})\s{0,10}[({]/g);
  const destroyed = Array.from(fields, ([, field]) => vocabulary.destroyedBy(field)).find(Boolean);
  return destroyed && `the ${destroyed} that it names`;
}

function deletedAt(host: string, segments: string[], vocabulary: Vocabulary): string | undefined {
  const listed = OTHER_ADDRESSES.find(([path]) => path.test(segments.join("/")));
  if (listed) return listed[1];
  const [last = "", before = ""] = segments.toReversed();
  if (segments.length === 1 && SEARCH_HOST.test(host) && !last.startsWith("_")) return `the index ${last}`;
  if (vocabulary.isPart(wordsOf(before)) && !vocabulary.isContainer(wordsOf(segments.at(-3) ?? ""))) return undefined;
  const container = containerAt(segments, vocabulary) ??
    (CONTENT.test(last) ? containerAt(segments.slice(0, -1), vocabulary) : undefined);
  if (container) return `what lies at ${container}`;
  if (vocabulary.isStore(wordsOf(last)) && !vocabulary.isPart(wordsOf(before))) return `all ${last}`;
  // As on a provider's command line, all that is no mere part counts.
  const isPart = segments.slice(-3).some((segment) => vocabulary.isPart(wordsOf(segment)));
  return PUBLIC_HOST.test(host) && segments.length && !isPart
    ? `what lies at ${segments.slice(-2).join("/")}`
    : undefined;
}

/** The end of a path, if that is a container and its name. */
function containerAt(segments: string[], vocabulary: Vocabulary): string | undefined {
  if (vocabulary.isContainer(wordsOf(segments.at(-2) ?? ""))) return segments.slice(-2).join("/");
  return TWO_NAMES.test(segments.at(-3) ?? "") ? segments.slice(-3).join("/") : undefined;
}

/** A POST to an address that ends in a verb: `indexes/shop/clear`, `orders/_delete_by_query`, `DeleteBucket`. */
function emptiedAt(segments: string[], vocabulary: Vocabulary): string | undefined {
  const last = segments.at(-1) ?? "", words = wordsOf(last);
  if (BULK_DELETE.test(last)) return "every record that it matches";
  if (last === "delete" && CONTENT.test(segments.at(-2) ?? "")) return `the ${segments.at(-2)} that it matches`;
  if (last === "doDelete") return "a job with its builds";
  const container = words.length === 1 && vocabulary.isAnyVerb(last) && containerAt(segments.slice(0, -1), vocabulary);
  if (container) return `what lies at ${container}`;
  const named = vocabulary.destroyedBy(words.length === 1 ? segments.slice(-2).join(" ") : last);
  return named && `the ${named} that it names`;
}
