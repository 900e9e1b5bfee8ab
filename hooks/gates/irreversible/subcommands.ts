// Reads a command line as a verb and its object.
import { LOCAL_TOOLS, PROVIDERS } from "./providers.ts";
import { destructiveSql } from "./sql.ts";
import { isHarmless, type Vocabulary, wordsOf } from "./vocabulary.ts";

interface Operation {
  verb: string;
  /** The words of what it acts on. None for `wrangler delete`. */
  object: string[];
}

const LONGEST_SUBCOMMAND = 6;
/** Options that take no value, whichever program has them. */
const SWITCH = /^-(?:[fqvy]|-(?:force|yes|quiet|verbose|debug|json|confirm|no-[\w-]+))$/;

/**
 * What a provider's command destroys, as a phrase. Of a program that is no known provider, only a sure verb with a
 * store of data counts, such as `database drop`, and only with `orUnknown`. `added` names further providers.
 */
export function destroyedBySubcommand(
  program: string,
  args: string[],
  common: Vocabulary,
  { added = [], orUnknown }: { added?: string[]; orUnknown: boolean },
): string | undefined {
  const provider = PROVIDERS.find(({ programs }) => programs.split("|").includes(program)) ??
    (added.includes(program) ? { programs: program } : undefined);
  if (provider ? provider.unless?.test(args.join(" ")) : !orUnknown || LOCAL_TOOLS.test(program)) return undefined;
  const [query] = provider ? args.flatMap((arg, at) => destructiveSql(sqlIn(args[at - 1], arg))) : [];
  if (query) return `data by ${query}`;
  const vocabulary = common.with(provider ?? {});
  const operation = operationIn(args, vocabulary, provider?.hasServices);
  if (!operation) return undefined;
  const { verb, object } = operation;
  const isSure = vocabulary.isVerb(verb);
  const destroys = !provider ? isSure && vocabulary.isStore(object) : !vocabulary.isPart(object) &&
    (isSure || /^(?:rm|del)$/.test(verb) || !object.length || vocabulary.isContainer(object));
  return destroys ? `the ${object.join(" ") || "data or service"} that it names` : undefined;
}

/** The query that an argument hands to a database service. */
function sqlIn(before: string | undefined, arg: string): string {
  const [, option = before ?? "", value = arg] = /^(--[\w-]+)=(.*)/s.exec(arg) ?? [];
  return /^--(?:sqls?|ddl|statement|query-string|command|execute)$/.test(option) ? value : "";
}

function operationIn(args: string[], vocabulary: Vocabulary, hasServices = false): Operation | undefined {
  const path: string[][] = [];
  for (const [at, arg] of args.slice(0, 200).entries()) {
    if (arg === "--" || path.length > LONGEST_SUBCOMMAND) break;
    if (!/^[a-z][\w:-]*$/i.test(arg) || /^(?:alpha|beta)$/.test(arg)) continue;
    const words = wordsOf(arg), option = args[at - 1] ?? "";
    const mayBeValue = /^-[^=]+$/.test(option) && !SWITCH.test(option);
    const verbAt = verbIn(words, arg, vocabulary);
    // In `functions call delete-user`, the subcommand has ended, and a name follows.
    const isName = words.length > 1 && path.length > 1 && !words.some((word) => /^(?:batch|bulk)$/.test(word)) &&
      !vocabulary.isContainer(path.at(-1)!);
    if (verbAt >= 0 && !isName && !(mayBeValue && path.length)) {
      const next = wordsOf(args.slice(at + 1).find((word) => !word.startsWith("-"))?.replace(/.*\/.*/, "") ?? "");
      const nextIsNoun = vocabulary.isContainer(next) || vocabulary.isPart(next);
      const before = words.slice(0, verbAt).filter((word) => word !== "force");
      const candidates = [words.slice(verbAt + 1), before, path.at(-1) ?? [], nextIsNoun ? next : []];
      return { verb: words[verbAt], object: candidates.find(({ length }) => length) ?? [] };
    }
    if (mayBeValue) continue;
    const isNoun = (hasServices && (!path.length || /^(?:log-|plan$)/.test(arg))) ||
      vocabulary.added.containers?.includes(words.join(" "));
    if (!isNoun && (isHarmless(words[0]) || isHarmless(arg.split(":").at(-1)!))) break;
    path.push(words);
  }
}

/** A verb stands first, as in `delete-table`, or after its object, as in `apps:destroy`. `before-delete` is a name. */
function verbIn(words: string[], arg: string, vocabulary: Vocabulary): number {
  const at = words.findIndex((word) => vocabulary.isAnyVerb(word));
  if (at <= 0) return at;
  const before = words.slice(0, at);
  const follows = arg.includes(`:${words[at]}`) || vocabulary.isContainer(before) ||
    /^(?:batch|bulk|force|admin|stanza)$/.test(before.join(" "));
  return follows && !isHarmless(words[0]) ? at : -1;
}
