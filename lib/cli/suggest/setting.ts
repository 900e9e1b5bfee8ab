// What the words around a sentence do to it: its headings, the line that introduces its list, and its neighbours.
import { reworded } from "./clauses.ts";
import { isCommand as isProgram } from "./command_rules.ts";
import { languageNamed } from "./languages.ts";
import { isOnChecks, momentOfTitle, momentsIn } from "./moments.ts";
import type { Sentence } from "./statement.ts";
import { anyOrder, CONDITIONAL, masked, NEGATIVE, NEVER, SPANS, spansIn, whole } from "./words.ts";

/** A sentence made whole with what its surroundings say. */
export interface Setting {
  /** The sentence, with any words that it takes from above: "Never run:" and "`x`" make "Never run `x`". */
  text: string;
  /** What stood before a colon. It may be half of the rule, as in "Line length: 80". */
  label?: string;
  /** Where those words stand. */
  completedBy?: Sentence;
  /** Headings and labels, which may narrow it to a language or a part of the project. */
  topics: string[];
}

const LABEL = /^([\p{L}][\p{L}\d /&-]{1,40}): (?=\S)/u;
const STRESS =
  /^(?:(?:very )?important|critical|note|warning|rule(?: \d+)?|reminder|required|mandatory|please)\b[:!, -]+/i;
const FORBIDDING = whole(
  "(?:\\w+ )?(?:never(?: do)?(?: (?:this|these|list))?|do nots?|don'?ts?|do not do(?: this)?|avoid)(?: rules| list)?|" +
    "(?:strictly |absolutely )?(?:forbidden|prohibited|banned|disallowed|not allowed)(?: \\w+){0,2}|" +
    "(?:what|things|commands|patterns)(?: you)? (?:not to \\w+|to avoid|(?:to|must|should) never \\w+|never to \\w+)",
);
const FORBIDS_LIST = whole(
  `(${NEVER})(?: do)?( \\w+(?: or \\w+)?)?(?: any of)?(?: (?:these|the following)(?: \\w+){0,2}?)?` +
    "( directly| manually| by hand)?( without [\\w ]+| unless [\\w ]+)?",
);
const ASKS_LIST = whole("(?:always )?ask(?: the user| me)? (?:first|before(?: running)?)");
const NOT_TO_EDIT = anyOrder(
  [NEVER, "(?:hand-)?edit(?:ed)?|modif(?:y|ied)|touch"],
  "(?:auto-?)?generated|files|code|paths|directories|folders|them|directly|manually|by hand",
);
/** Titles under which a sentence is a sample, is past, or speaks to one role or occasion. */
export const OCCASION: RegExp = new RegExp(
  "\\b(?:examples?|bad|wrong|incorrect|anti-?patterns?|deprecated|legacy|old|outdated|obsolete|myths?|templates?|resources|further reading|" +
    "releas\\w+|hotfix\\w*|troubleshoot\\w*|debugging|on (?:windows|macos|linux)|windows|macos|linux|in ci|mode|" +
    "sandbox\\w*|cloud|sub-?agents?|reviewers?|reviewing|humans?|maintainers?|worktrees?|step \\d|phase \\d|after|before)\\b",
  "i",
);
/** Occasions that every rule on code or commits has anyway. */
const ANY_WORK =
  /when working (?:with|in|on) (?:code in )?this \w+|^when (?:committing|(?:doing|making|creating) (?:`git commit`|(?:a )?(?:commits?|PRs?|pull requests?))|(?:writing|editing) (?:\w+ )?code|making changes)$|^in (?:particular|general|short)$|(?<=\w \w+ \w+) only$/i;
const EXCEPTION = /^\W*(?:(?:the )?(?:only |one |sole )?exceptions?|except|unless|but|however|only (?:if|when))\b/i;
const PERMITS =
  /\b(?:unless|except|exceptions? (?:is|are|for|of|to)|fine|okay|ok|acceptable|exempt\w*|(?<!not |never )(?:allowed|permitted)|(?:may|can) (?:use|run|edit|be used)|if (?:you )?(?:must|need|have to|really|absolutely|necessary|needed))\b/i;

/** A title or sentence without emoji, numbering, stress and final punctuation. */
export function bare(text: string): string {
  const words = text.replace(/`[^`]*`|[‘’]/g, (part) => part.length > 1 ? part : "'")
    .replace(/^(?:\[[ x]\]|\d+[.)]|[^\p{L}\p{N}`])+/u, "").replace(/[\s.!:;,\p{Extended_Pictographic}\ufe0f]+$/u, "");
  return words.replace(STRESS, "").replace(/^and (?=never|do not)/, "");
}

/** Gives the sentence in its setting, or why its surroundings keep it from being taken at its word. */
export function settingOf(sentence: Sentence): Setting | string {
  const setting: Setting = { text: reworded(bare(sentence.text)), topics: [] };
  const label = LABEL.exec(setting.text);
  if (label && FORBIDDING.test(label[1])) setting.text = forbidding(setting.text.slice(label[0].length));
  else if (label && momentOfTitle(label[1])) setting.text = setting.text.replace(": ", ", ");
  else if (
    label && !NEGATIVE.test(label[1]) &&
    !/^(use|run|always|follow)\b|generated/i.test(label[1])
  ) {
    setting.topics.push(setting.label = label[1]);
    setting.text = bare(setting.text.slice(label[0].length));
  }
  // The label of a list item holds for all of it.
  const [, first] = sentence.block[0] !== sentence && LABEL.exec(bare(sentence.block[0]?.text ?? "")) || [];
  if (first) setting.topics.push(first);
  const [phrase, language] = /^(?:in|for) (\w+)(?: code| files)?, (?=\w)/i.exec(setting.text) ?? [];
  if (phrase && languageNamed(language!)) {
    setting.topics.push(language!);
    setting.text = setting.text.slice(phrase.length);
  }
  setting.text = setting.text.replace(/^((?:never|do not|don't)(?: \w+)?|run): /i, "$1 ");
  if (/^\s*[❌🚫⛔✗✘]/u.test(sentence.text)) setting.text = forbidding(setting.text);

  // A list item's second sentence is not one of the list's entries.
  const isEntry = sentence.kind === "command" || sentence.block[0] === sentence;
  // "Lint: `x`" names a step, but "Frontend: `x`" may say when it is due.
  const labels = setting.topics.every((topic) => isOnChecks(topic)) ? setting.topics.length : 0;
  const above = sentence.kind === "heading" ? [] : leadsOf(sentence);
  for (const one of [...above, ...sentence.headings.toReversed()]) {
    const title = bare(one.text), text = completed(setting.text, title, sentence.kind === "command");
    if (text === undefined) setting.topics.push(one.text.endsWith(":") ? title : title.split("; ")[0]);
    else if (isEntry && text !== setting.text) {
      const isDue = momentOfTitle(title) !== undefined;
      const passed = setting.topics.slice(labels).filter((topic) =>
        !/^these commands\b|^ci (?:will )?fail/i.test(topic) && !(isDue && isOnChecks(topic))
      );
      if (setting.completedBy || passed.length || (one.kind === "heading" && !isDue && !isListed(sentence))) {
        return `"${title}" may not be meant for it`;
      }
      Object.assign(setting, { text, completedBy: one, topics: setting.topics.slice(0, labels) });
    }
  }
  const [top] = sentence.headings;
  // The title of the main rule file is the project's name.
  const isName = top?.depth === 1 && top.line <= 8 && !sentence.file.includes("/") && !CONDITIONAL.test(top.text) &&
    !/^(?:in|for|on) /i.test(top.text) && !/^\w+$/.test(top.text);
  const occasion = setting.topics.filter((topic) => !isName || topic !== bare(top.text)).find((topic) => {
    const words = masked(topic.replace(ANY_WORK, ""));
    return CONDITIONAL.test(words) || OCCASION.test(words) || /^(?:in|for|on|inside|within) /i.test(words);
  });
  if (occasion) return `it stands under "${occasion}", which may limit it`;
  const { block, section } = sentence, next = section[section.indexOf(block.at(-1)!) + 1];

  if (sentence.kind === "heading") {
    const words = section.map(({ text }) => masked(text));
    const isWhole = NEGATIVE.test(sentence.text) && words.length > 1 &&
      !words.some((text) => PERMITS.test(text) || /\b(?:only|but|however)\b/i.test(text));
    return isWhole ? setting : "it is a heading, and what follows may qualify it";
  }
  const others = block.filter((other) => other !== sentence).map(({ text }) => masked(text));
  if (others.some((text) => EXCEPTION.test(text) || PERMITS.test(text)) || (next && EXCEPTION.test(next.text))) {
    return "a sentence beside it makes an exception";
  }
  // The sentences before it in its paragraph say what it is about.
  const earlier = block.slice(0, Math.max(0, block.indexOf(sentence))).map(({ text }) => masked(text));
  const isJoined = /[;,]$/.test(earlier.at(-1) ?? "") && CONDITIONAL.test(earlier.at(-1)!);
  if (isJoined || earlier.some((text) => /^\W*(?:if|when|while|during|in|for|on|inside)\b/i.test(text))) {
    return "a sentence before it sets a condition";
  }
  return setting;
}

function leadsOf({ lead }: Sentence): Sentence[] {
  return lead ? [lead, ...leadsOf(lead)] : [];
}

/** Under "Forbidden commands", a code block may as well show the right way. */
function isListed({ kind, lead }: Sentence): boolean {
  return kind !== "command" || !lead;
}

function forbidding(text: string): string {
  if (NEGATIVE.test(masked(text).split(" ").slice(0, 3).join(" "))) return text;
  return text.startsWith("`") ? `Never use ${text}` : `Never ${text}`;
}

/** An entry of a list with the words of the list's title. Undefined when the title is only a topic. */
function completed(entry: string, title: string, isCommand: boolean): string | undefined {
  const moment = momentOfTitle(title);
  if (moment) {
    if (momentsIn(entry).moments.length) return entry;
    // What follows the commands describes them.
    const end = masked(entry).search(/(?<=§.*)(?: [-—–(]| to )|$/), order = entry.slice(0, end);
    const words = masked(order), isRun = isCommand || /\brun\b/i.test(words) || spansIn(order).every(isProgram);
    if (!order.includes("`") || !isRun || /\buse\b/i.test(words) || !isOnChecks(words.replace(/ or /g, " "))) {
      return undefined;
    }
    return `Run ${order} ${moment}${entry.slice(end).replace(/^ to /, " - ")}`;
  }
  const [, paths, rest] =
    !isCommand && NOT_TO_EDIT.exec(title) && new RegExp(`^(${SPANS})( [-—–(].*|:.*| is .*|)$`).exec(entry) || [];
  if (paths) {
    return `Never edit ${paths}${/generated|hand|manual|direct/i.test(title) ? " by hand" : ""}${
      rest.replace(/^ is /, " - it is ")
    }`;
  }
  if (isCommand && !FORBIDS_LIST.exec(title)?.[2]) return undefined;
  if (ASKS_LIST.test(title)) return `Ask before ${entry.startsWith("`") ? "running " : ""}${entry}`;
  const [order, remedy = ""] = title.split(/ [-—–] (.*)/);
  const [, never, verb, ...ending] = !CONDITIONAL.test(remedy) && FORBIDS_LIST.exec(order) || [];
  if (!never || FORBIDDING.test(title)) return FORBIDDING.test(title) ? forbidding(entry) : undefined;
  const [, first, aside] = /^(.*?)( [-—–(].*|)$/.exec(
    verb && !/ (these|this|any)$/i.test(verb) ? `${never}${verb} ${entry}` : forbidding(entry),
  )!;
  return first + ending.join("") + aside;
}
