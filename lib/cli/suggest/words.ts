// The pieces of English from which the forms of a rule are built. Each is the source of an expression.

/** A code span. */
export const SPAN = "`[^`]+`";

/** Items with commas, "or", "and" or slashes between them. At most ten, since each may match in several ways. */
export function listOf(item: string): string {
  return `(?:${item})(?:(?:,? (?:or|and|nor) |, | ?/ ?)(?:${item})){0,9}`;
}

/** Several code spans, or one. */
export const SPANS: string = listOf(SPAN);

/** The start of a prohibition. */
export const NEVER: string = "(?:(?:you|we|agents?|claude) )?(?:(?:must|should|may|shall) (?:never|not)|" +
  "mustn't|shouldn't|never(?:,? ever,?)?|do not(?: ever)?|don't(?: ever)?|avoid|refrain from|" +
  "are (?:strictly )?(?:prohibited|forbidden|not allowed) (?:from|to))";

/** Any way to forbid, wherever it stands. */
export const NOT: string = `${NEVER}|no|(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)`;

/** The start of an order, which may be empty. */
export const ALWAYS: string = "(?:(?:you|we|agents?|claude) )?(?:(?:must|should) )?(?:always |only )?" +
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
  "follows?|required|mandatory|enforced|make sure|remember|ensures?|strictly|also|e\\.g|such|like|etc";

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
  "\\b(?:unless|except(?:ing)?|exceptions? (?:is|are|for|of|to)|^exceptions?$|if|when|whenever|while|until|during|but|however|otherwise|only|apart from|other than|" +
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
