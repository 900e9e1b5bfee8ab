// What the words around a sentence do to it: its headings, the line that introduces its list, and its neighbours.
import { languageNamed } from "./languages.ts";
import { isOnChecks, momentOfTitle, withoutMoments } from "./moments.ts";
import { reworded } from "./rewordings.ts";
import { rowAsSentence } from "./rows.ts";
import type { Sentence } from "./statement.ts";
import { ANY_WORK, ASKS_LIST, completed, FORBIDDING, forbidding, OWN_SCENE } from "./titles.ts";
import { CONDITIONAL, FORBIDS, masked, NEGATIVE } from "./words.ts";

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
  /^(?:(?:very )?important|critical|note|warning|rule(?: \d+)?|reminder|required|mandatory|please|remember(?! to)|also|then|finally|additionally|likewise|most importantly)\b[:!, -]+/i;
/** Titles under which a sentence is a sample, is past, or speaks to one role or occasion. */
export const OCCASION: RegExp = new RegExp(
  "\\b(?:(?<!style )examples?|bad|wrong|incorrect|anti-?patterns?|deprecated|legacy|old|outdated|obsolete|myths?|" +
    "templates?|resources|further reading|failures|(?:build|known) (?:issues|problems)|(?:adding|creating) an? new|" +
    "(?<!(?:commits?|git|PRs?)(?:,| &| and) )releas(?!e (?:hygiene|notes))\\w+|hotfix\\w*|troubleshoot\\w*|" +
    "debugging|on (?:windows|macos|linux)|windows|macos|linux|in ci|(?<!strict )mode|" +
    "sandbox\\w*|cloud|sub-?agents?|reviewers?|reviewing|(?<!like a )humans?|maintainers?|worktrees?|step \\d|" +
    "phase \\d|after|before)\\b",
  "i",
);
const EXCEPTION = /^\W*(?:(?:the )?(?:only |one |sole )?exceptions?|except|unless|but|however|only (?:if|when))\b/i;
const PERMITS =
  /\b(?:unless|except|exceptions? (?:is|are|for|of|to)|only use|reserve|fine|okay|ok|acceptable|exempt\w*|(?<!not |never )(?:allowed|permitted)|(?:may|can) (?:use|run|edit|be used)|if (?:you )?(?:must|need|have to|really|absolutely|necessary|needed))\b/i;

/** A title or sentence without emoji, numbering, stress and final punctuation. */
export function bare(text: string): string {
  const words = text.replace(/`[^`]*`|[‘’]/g, (part) => part.length > 1 ? part : "'")
    .replace(/^(?:\[[ x]\]|\d+[.)]|[^\p{L}\p{N}`])+/u, "").replace(/[\s.!:;,\p{Extended_Pictographic}\ufe0f]+$/u, "");
  return words.replace(STRESS, "").replace(/^and (?=never|do not)/, "");
}

/** Gives the sentence in its setting, or why its surroundings keep it from being taken at its word. */
export function settingOf(sentence: Sentence): Setting | string {
  const setting: Setting = { text: reworded(bare(rowAsSentence(sentence) ?? sentence.text)), topics: [] };
  // "FORBIDDEN `x`" is a label without its colon.
  setting.text = setting.text.replace(/^(forbidden|banned|prohibited|not allowed) (?=`)/i, "$1: ");
  if (/^(?:good|bad|wrong|correct|incorrect):/i.test(setting.text)) return "it is an example";
  const label = LABEL.exec(setting.text);
  if (label && FORBIDDING.test(label[1])) setting.text = forbidding(setting.text.slice(label[0].length));
  else if (label && ASKS_LIST.test(label[1])) {
    setting.text = `Never ${setting.text.slice(label[0].length)} without asking`;
  } else if (label && momentOfTitle(label[1])) setting.text = setting.text.replace(": ", ", ");
  else if (
    label && !NEGATIVE.test(label[1]) &&
    !/^(use|run|always|follow)\b|generated/i.test(label[1])
  ) {
    setting.topics.push(setting.label = label[1]);
    setting.text = reworded(bare(setting.text.slice(label[0].length)));
  }
  // The label of a list item holds for all of it.
  const [, first] = sentence.block[0] !== sentence && LABEL.exec(bare(sentence.block[0]?.text ?? "")) || [];
  if (first) setting.topics.push(first);
  const [scene, occasionOfAll] = OWN_SCENE.exec(setting.text) ?? [];
  if (scene) {
    setting.topics.push(occasionOfAll!);
    setting.text = reworded(setting.text.slice(scene.length));
  }
  const [phrase, language] = /^(?:in|for) (\w+)(?: code| files)?, (?=\w)/i.exec(setting.text) ?? [];
  if (phrase && languageNamed(language!)) {
    setting.topics.push(language!);
    setting.text = setting.text.slice(phrase.length);
  }
  setting.text = setting.text.replace(/^((?:never|do not|don't)(?: [\w-]+)?|run): /i, "$1 ");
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
      const passed = setting.topics.slice(isDue ? labels : 0).filter((topic) =>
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
    // An order that another list item gives says nothing of this one.
    const words = FORBIDS.test(topic.replace(LABEL, "")) && topic.includes("`")
      ? ""
      : masked(withoutMoments(topic).replace(ANY_WORK, ""));
    return CONDITIONAL.test(words) || OCCASION.test(words) || /^(?:in|for|on|inside|within) /i.test(words);
  });
  if (occasion) return `it stands under "${occasion}", which may limit it`;
  const { block, section } = sentence,
    next = section.slice(section.indexOf(block.at(-1)!) + 1).find(({ kind }) => kind !== "command");

  if (sentence.kind === "heading") {
    const words = section.map(({ text }) => masked(text));
    const isWhole = NEGATIVE.test(sentence.text) && words.length > 1 &&
      !words.some((text) => PERMITS.test(text) || /\b(?:only|but|however)\b/i.test(text));
    return isWhole ? setting : "it is a heading, and what follows may qualify it";
  }
  const isAboutIt = ({ text }: Sentence) =>
    /\b(?:it|this|that|these|they|them|so|one)\b/i.test(masked(text)) || text.split(" ").length < 6 ||
    !keywordsOf(text).isDisjointFrom(keywordsOf(sentence.text));
  const excepts = (other: Sentence) =>
    other !== sentence && (EXCEPTION.test(masked(other.text)) || PERMITS.test(masked(other.text)) && isAboutIt(other));
  if (block.some(excepts) || (next && EXCEPTION.test(next.text))) {
    return "a sentence beside it makes an exception";
  }
  // "No panics." only sums up the sentence that follows.
  const [opening, second] = block.map(({ text }) => text);
  if (block[0] === sentence && /^no \w+\.$/i.test(opening) && second && NEGATIVE.test(second) && isAboutIt(block[1])) {
    return "the next sentence says how far it goes";
  }
  // The sentences before it in its paragraph say what it is about.
  const earlier = block.slice(0, Math.max(0, block.indexOf(sentence))).map(({ text }) => masked(text));
  const isJoined = /[;,]$/.test(earlier.at(-1) ?? "") && CONDITIONAL.test(earlier.at(-1)!);
  // What is not to be edited by hand never is.
  const isOnOutput = /\b(?:hand-edit|manually edit|edit .*(?:by hand|manually))\b/i.test(sentence.text);
  if (
    isJoined || !isOnOutput && earlier.some((text) => /^\W*(?:if|when|while|during|in|for|on|inside)\b/i.test(text))
  ) {
    return "a sentence before it sets a condition";
  }
  return setting;
}

/** The starts of a sentence's longer words, by which two are seen to speak of the same. */
function keywordsOf(text: string): Set<string> {
  return new Set(
    text.toLowerCase().replace(/\b(?:never|always|should|instead|avoid)\b/g, "").match(/(?<![a-z])[a-z]{3,4}/g),
  )
    .difference(new Set(["the", "and", "for", "not", "use", "are", "you", "with", "when"]));
}

function leadsOf({ lead }: Sentence): Sentence[] {
  return lead ? [lead, ...leadsOf(lead)] : [];
}

/** Under "Forbidden commands", a code block may as well show the right way. */
function isListed({ kind, lead }: Sentence): boolean {
  return kind !== "command" || !lead;
}
