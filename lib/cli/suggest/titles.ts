// What a heading, a label or the line before a list says of what follows it.
import { LANGUAGE_NAME } from "./languages.ts";
import { isOnChecks, momentOfTitle, momentsIn, narrowsNothing } from "./moments.ts";
import { isCommand } from "./programs.ts";
import { anyOrder, CONDITIONAL, FORBIDS, listOf, masked, NEGATIVE, NEVER, SPANS, spansIn, whole } from "./words.ts";

/** A title that forbids all beneath it. */
export const FORBIDDING: RegExp = whole(
  "(?:\\w+ )?(?:never(?: do)?(?: (?:this|these|list))?|(?:must|should) not|do nots?|don'?ts?|do not do(?: this)?|" +
    "avoid)(?: rules| list)?|" +
    "(?:strictly |absolutely )?(?:forbidden|prohibited|banned|disallowed|not allowed)(?: \\w+){0,2}|" +
    "(?:the following|these) \\w+ (?:are|is) (?:strictly )?(?:forbidden|prohibited|banned|blocked|disallowed|" +
    "not allowed)|" +
    "(?:what|things|commands|patterns)(?: you)? (?:not to \\w+|to avoid|(?:to|must|should) never \\w+|never to \\w+)",
);
const FORBIDS_LIST = whole(
  `(${NEVER})(?: do)?( \\w+(?: or \\w+)?)?(?: any of)?(?: (?:these|the following)(?: \\w+){0,2}?)?` +
    "( directly| manually| by hand)?( without [\\w ]+| unless [\\w ]+)?",
);
/** A title of what needs leave. */
export const ASKS_LIST: RegExp = whole("(?:always )?ask(?: the user| me)? (?:first|before(?: running)?)");
const NOT_TO_EDIT = anyOrder(
  [NEVER, "(?:hand-)?edit(?:ed)?|modif(?:y|ied)|touch"],
  "(?:auto-?)?generated|files|code|paths|directories|folders|artifacts|outputs|them|directly|manually|by hand|ever|" +
    "[-—–] (?:modify|edit|change|update|regenerate)[\\w ]*",
);
const WRITING = "(?:writing|editing|modifying|changing|generating|adding|working (?:on|with|in))";
/** Occasions that every rule on code or commits has anyway. */
const OWN_OCCASION = "(?:when(?:ever)?|if) (?:you (?:are )?)?(?:(?:commit(?:ting)?|" +
  `${listOf("(?:do|mak|creat|open|submitt?|writ|generat|rais)(?:e|ing)?")} (?:a |new |git |your )*` +
  `${listOf("`git commit`|commits?(?: messages?)?|(?:PR|pull request)(?:s| descriptions?)?")})(?: (?:to|on) github)?|` +
  `${listOf(WRITING)} (?:new )?(?:(?:${LANGUAGE_NAME}) )?code|(?:making|contributing) (?:code )?changes|contributing|` +
  "(?:running commands|working|working with code|working on code) (?:in|on|with) this \\w+|an? (?:ai |coding )*agent)";
/** The words of a title that narrow nothing. */
export const ANY_WORK: RegExp = new RegExp(
  `${OWN_OCCASION}(?=$|,)(?:, follow these \\w+$)?|^in (?:particular|general|short)$|(?<=\\w \\w+ \\w+) only$|` +
    "^for (?:all |ai |coding |llm )*(?:agents?|assistants?|contributors)$|^only (?=edit|use)|\\(read first\\)",
  "i",
);
/** The same at the start of a sentence. */
export const OWN_SCENE: RegExp = new RegExp(`^(${OWN_OCCASION}), (?=\\w)`, "i");

/** An entry of such a list as a sentence. */
export function forbidding(text: string): string {
  if (NEGATIVE.test(masked(text).split(" ").slice(0, 3).join(" "))) return text;
  return text.startsWith("`") ? `Never use ${text}` : `Never ${text}`;
}

/** An entry of a list with the words of the list's title. Undefined when the title is only a topic. */
export function completed(entry: string, title: string, isFenced: boolean): string | undefined {
  const moment = momentOfTitle(title);
  if (moment) {
    if (momentsIn(entry).moments.length) return entry;
    // What follows the commands describes them.
    const end = masked(entry).search(/(?<=§.*)(?: [-—–(]| to )|$/), order = entry.slice(0, end);
    const words = masked(order), isRun = isFenced || /\brun\b/i.test(words) || spansIn(order).every(isCommand);
    const isNamed = order.includes("`") || /\brun\b|\bpass/i.test(words) && isOnChecks(words);
    if (!isNamed || !isRun || /\buse\b/i.test(words) || !narrowsNothing(words.replace(/ or /g, " "))) return undefined;
    return `Run ${order} ${moment}${entry.slice(end).replace(/^ to /, " - ")}`;
  }
  if (/\bcommits?\b.*\b(?:include|end with|add|trailer|form)\b|\b(?:include|add|end)\b.*\bcommit/i.test(title)) {
    const [, trailer] = /^`([\w-]+-by):/i.exec(entry) ?? [];
    const isFirm = !NEGATIVE.test(title) && !CONDITIONAL.test(title.replace(ANY_WORK, ""));
    if (trailer && isFirm) return `Every commit must include \`${trailer}:\``;
  }
  const [, paths, rest] =
    !isFenced && NOT_TO_EDIT.exec(title) && new RegExp(`^(${SPANS})( [-—–(|].*|:.*| is .*|)$`).exec(entry) || [];
  if (paths) {
    return `Never edit ${paths}${/generated|hand|manual|direct/i.test(title) ? " by hand" : ""}${
      rest.replace(/^ is /, " - it is ")
    }`;
  }
  if (isFenced && !FORBIDS_LIST.exec(title)?.[2]) return undefined;
  if (ASKS_LIST.test(title)) return `Ask before ${entry.startsWith("`") ? "running " : ""}${entry}`;
  const [order, remedy = ""] = title.split(/ [-—–] (.*)/);
  const [, never, verb, ...ending] = !CONDITIONAL.test(remedy) && FORBIDS_LIST.exec(order) || [];
  if (never && FORBIDS.test(entry)) return entry;
  if (!never || FORBIDDING.test(title)) return FORBIDDING.test(title) ? forbidding(entry) : undefined;
  const [, first, aside] = /^(.*?)( [-—–(].*|)$/.exec(
    verb && !/ (these|this|any)$/i.test(verb) ? `${never}${verb} ${entry}` : forbidding(entry),
  )!;
  return first + ending.join("") + aside;
}
