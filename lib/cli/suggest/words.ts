// The pieces of English from which the forms of a rule are built. Each is the source of an expression.

/** A code span. */
export const SPAN = "`[^`]+`";

/** Items with commas, "or", "and" or slashes between them. At most ten, since each may match in several ways. */
export function listOf(item: string): string {
  return `(?:${item})(?:(?:,? (?:or|and|nor) |, | ?/ ?)(?:${item})){0,9}`;
}

/** Several code spans, or one. */
export const SPANS: string = listOf(SPAN);

/** Who is told, which may be left out. */
const SUBJECT = "(?:(?:you|we|claude|(?:an? |the |all )?(?:ai |llm |coding )*(?:agents?|assistants?)) )?";

/** The start of a prohibition. */
export const NEVER: string = `${SUBJECT}(?:(?:must|should|may|shall|can) (?:never|not)|cannot|` +
  "mustn't|shouldn't|never(?:,? ever)?,?|do not(?: ever)?|don't(?: ever)?|avoid|refrain from|" +
  "are (?:strictly )?(?:prohibited|forbidden|not allowed) (?:from|to))";

/** The end of a prohibition. */
export const IS_FORBIDDEN =
  "(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|disallowed|(?:not|never) (?:allowed|permitted))";

/** Any way to forbid, wherever it stands. */
export const NOT: string = `${NEVER}|no|${IS_FORBIDDEN}`;

/** The start of an order, which may be empty. */
export const ALWAYS: string = `${SUBJECT}(?:(?:must|should) )?(?:always |only )?` +
  "(?:(?:make sure|be sure|remember) (?:to|you) )?";

/** An expression that must account for every word of a clause. */
export function whole(source: string): RegExp {
  return new RegExp(`^(?:${source})$`, "i");
}

/** Gives a clause and its parts, if it is of some form. */
export interface Matcher {
  exec(text: string): string[] | null;
}

/** Words that neither forbid, narrow nor hedge. */
const FILLER = "an?|the|all|any|every|each|your|our|my|you|we|it|they|this|these|following|project|repo(?:sitory)?|" +
  "codebase|monorepo|always|must|should|needs?|please|be|is|are|to|for|with|via|and|of|in|as|that|us(?:e[sd]?|ing)|" +
  "follows?|required|mandatory|enforced|make sure|remember|ensures?|strictly|also|e\\.g|such|like|etc|" +
  "has|have|here|its|their|consistently|convention(?:s|ally)?|standard";

/** "No need to" forbids nothing. */
const NOT_NEEDED = /(?:\bno|\bnot|n't)\b[^;,()]*\b(?:needs?|required|mandatory|enforced|always)\b/i;

/**
 * A clause that has each of the `needed` phrases, in any order, and besides them only `others` and filler. The rules
 * that most teams have are worded in endless ways, but from few words. One unknown word may be a condition.
 */
export function anyOrder(needed: string[], others: string): Matcher {
  const phrase = (source: string, flags: string) => new RegExp(`(?<![\\w\`])(?:${source})(?![\\w\`])`, flags);
  const keys = needed.map((source) => phrase(source, "i")), rest = phrase(`${others}|${FILLER}`, "gi");
  return {
    exec(text) {
      if (NOT_NEEDED.test(text)) return null;
      const parts = [text];
      for (const key of keys) {
        const [found] = key.exec(text) ?? [];
        if (!found) return null;
        parts.push(found);
        text = text.replace(key, " ");
      }
      return /[\p{L}\p{N}`?]/u.test(text.replace(rest, "")) ? null : parts;
    },
  };
}

/** The texts of the code spans in `text`. */
export function spansIn(text = ""): string[] {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code.trim());
}

/** `text` with its code spans blanked out, at the same length. */
export function masked(text: string): string {
  return text.replace(/`[^`]*`/g, (span) => "§".repeat(span.length));
}

/** Words that make what they stand beside hold only sometimes. */
export const CONDITIONAL: RegExp = new RegExp(
  "\\b(?:unless|except(?:ing)?|exceptions? (?:is|are|for|of|to)|^exceptions?$|if|when|whenever|while|until|during|" +
    "but|however|otherwise|only|apart from|other than|" +
    "usually|generally|normally|typically|mostly|sometimes|ideally|possible|optional(?:ly)?|for now|temporar\\w+|" +
    "fine|okay|ok|acceptable|exempt\\w*|(?<!not |never )(?:allowed|permitted)|no longer|anymore|" +
    "(?:you|we|they|tests?|scripts?) (?:may|can)(?!'t| not| never))\\b",
  "i",
);

/** Words that forbid. */
export const NEGATIVE: RegExp =
  /\b(?:never|do not|don't|(?:must|should) not|avoid|forbidden|prohibited|banned)\b|^no /i;

/** The start of a clause that forbids. */
export const FORBIDS: RegExp = new RegExp(`^(?:and )?(?:${NEVER}|no)\\b`, "i");

/** The start of a phrase that says where, when or for whom. */
export const OPENS_SCENE: RegExp =
  /^(?:in|for|on|inside|under|within|from|with|without|outside|after|before|at|to|as|once|(?!formatting|linting|naming)\w+ing)\b/i;

/** What to use instead, in a few words of which none says where or what for. */
export const REMEDY: string =
  `(?:(?:${SPAN}|(?!(?:for|in|on|to|at|when|if|with|inside|within|only|not|never)\\b)[\\w'/+.-]+)(?:,? |(?=,))){0,6}?` +
  `(?:${SPAN}|[\\w'/+.-]+)`;

/** What stands between a remedy and the thing that it replaces. */
export const RATHER = ",? (?:instead of|rather than|over|(?:and )?(?:not|never)(?: use| run| call)?) ";

/** The usual emoji. */
export const EMOJI = "[\\uD83C-\\uD83E][\\uDC00-\\uDFFF]|[✅✨❌⚡]";

/** Words that name a place, a purpose or an occasion. */
export const PLACE: RegExp =
  /\b(?:in|on|at|to|for|from|by|with|as|into|inside|under|within|outside|before|after|without|that|where|which)\b/i;

/** A purpose that every use of a tool or construct has, and so narrows nothing: "for logging", "to avoid slips". */
export const PURPOSE: string = "for (?:all |better |improved )?(?:[\\w-]+(?: and |, |/| )){0,2}" +
  "(?:(?<!bug|test|serv|build|script)(?!test|debug|develop|produc|integra|migra|releas|deploy|public|valida|serial)" +
  "\\w{3,}(?:ing|ity|ency|ance|ness|ment|tion|safety)|safety|(?:type|array|object) (?:definitions|types|shapes|" +
  "annotations|hints)|" +
  "type hints|paths|dates|strings|errors|logs|equality|comparisons|everything)|" +
  "to (?:avoid|prevent|ensure|keep|reduce|improve|maintain|stay|match) [^,;]+";

/** Words for an upper limit. */
export const AT_MOST: string =
  "max(?:imum)?|limit(?:ed)?|under|below|within|at most|up to|or (?:less|fewer)|(?:less|fewer|no more) than|" +
  "(?:not|never) exceed";
