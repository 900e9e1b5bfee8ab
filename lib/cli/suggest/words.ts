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
  "mustn't|shouldn't|never(?:,? ever,?)?|do not(?: ever)?|don't(?: ever)?|avoid)";

/** The start of an order, which may be empty. */
export const ALWAYS: string = "(?:(?:you|we|agents?|claude) )?(?:(?:must|should) )?(?:always |only )?" +
  "(?:(?:make sure|be sure|remember) (?:to|you) )?";

/** An expression that must account for every word of a clause. */
export function whole(source: string): RegExp {
  return new RegExp(`^(?:${source})$`, "i");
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

/** What to use instead, in a few words of which none says where or what for. */
export const REMEDY: string =
  `(?:(?:${SPAN}|(?!(?:for|in|on|to|at|when|if|with|inside|within|only|not|never)\\b)[\\w'/+.-]+)(?:,? |(?=,))){0,6}?` +
  `(?:${SPAN}|[\\w'/+.-]+)`;

/** What stands between a remedy and the thing that it replaces. */
export const RATHER = ",? (?:instead of|rather than|over|(?:and )?(?:not|never)(?: use| run| call)?) ";

/** The usual emoji. */
export const EMOJI = "[\\uD83C-\\uD83E][\\uDC00-\\uDFFF]|[✅✨❌⚡]";
