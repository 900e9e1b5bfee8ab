// The ways to say by when something must have been done, and the words that only say "run these checks".
import { LANGUAGE_NAME } from "./languages.ts";
import { anyOrder, CONDITIONAL, listOf, masked, SPANS, whole } from "./words.ts";

/** What a check can be due before, with the command that does it. */
const ACTS: [words: string, runs: string, example: string][] = [
  ["commit(?:ting|s)?|(?:do|make|making|create|creating) (?:a |any )?commits?", "git commit", "git commit -m Fix"],
  ["push(?:ing|es)?", "git push", "git push"],
  [
    "(?:(?:open|creat|submitt?|mak|rais|send|fil)(?:e|ing)? (?:or updating )?)?(?:an? |the |your |" +
    "any )?(?:PR(?:s|ing)?|pull requests?)|" +
    "submit(?:ting)?|submission|(?:requesting|asking for) (?:a )?review|(?:the|a|your) PR is ready",
    "gh pr create",
    "gh pr create --fill",
  ],
  ["merg(?:e|ing)", "gh pr merge", "gh pr merge"],
];

/** "before you commit". */
export const BEFORE_ACT: string = "(?:before|prior to) (?:you )?(?:every |each |any |a |trying to )?" +
  `${listOf(ACTS.map(([words]) => words).join("|"))}(?: (?:any |your |a )?(?:code )?(?:changes?|code|work))?`;
const ONLY_BEFORE_ACT = whole(BEFORE_ACT);

/** Whether a moment is before an act, and says nothing else. */
export function isBeforeAct(moment: string): boolean {
  return ONLY_BEFORE_ACT.test(moment);
}

/** The commands of the acts that a moment names, and an example of the first. */
export function actsAt(moment: string): { runs: string[]; example: string } {
  const acts = ACTS.filter(([words]) => new RegExp(`\\b(?:${words})\\b`, "i").test(moment));
  return { runs: acts.map(([, runs]) => runs), example: acts[0][2] };
}

const WORK = "(?: (?:a|any|the|your|each|every))?(?: (?:code )?(?:tasks?|work|changes?|turn|session|implementation))?";
const DONE = "(?:done|completed?|finished|ready)";
const BEFORE_STOP =
  `(?:before|after|when|prior to) (?:you )?(?:finish|complet|finaliz|conclud)(?:e|ing)?(?: up)?${WORK}|` +
  "after (?:each|every) (?:turn|task)|" +
  `(?:before|when|once|after) (?:you are |you're |you've |you have )?(?:done|finished)(?: with)?${WORK}|` +
  `before${WORK} (?:is|are) (?:considered )?${DONE}|at the end of${WORK}|` +
  `(?:before|prior to) (?:you )?(?:hand(?:ing)?${WORK} (?:off|back|over)${WORK}|hand-?off|` +
  "(?:the |your )?final(?: response| answer| handoff)?|" +
  `stop(?:ping)?(?! \\w)|wrap(?:ping)? up|(?:return|respond|report)(?:ing)?(?: back| to (?:the )?user)|completion|` +
  `end(?:ing)?${WORK}|present(?:ing)? (?:final |your )*(?:changes|` +
  "work)(?: or (?:submitting|opening) a (?:PR|pull request))?|(?:consider|declar|report|mark|call|claim|say)(?:e|" +
  `ing)?${WORK}(?: as| is)? ${DONE})`;

/** What is changed. */
export const CHANGED: string = "(?:the |any |an? )?(?:(?:files?|anything|code) (?:in|under) )?" +
  `(?:${SPANS}|(?:${LANGUAGE_NAME})(?: source)? (?:code|files?)|(?:source )?code|source|dependenc(?:y|ies)|deps|` +
  "proto(?:buf)?s?(?: definitions)?)(?: files?| directory)?";
const CHANGING = listOf("(?:chang|edit|modify|updat|touch|add|remov|writ)(?:e|ing)?");
const CHANGES = "(?:changes?|edits?|modifications?)";

/** "after changing `src/`". */
export const AFTER_CHANGE: string = "(?:(?:after|if|when(?:ever)?|any time|every time)(?: you(?:'ve| have)?)? " +
  `(?:(?:${CHANGING}|changed|modified|edited|touched) ${CHANGED}|` +
  "(?:ma[kd](?:e|ing) )?(?:any |every |each |all |your |" +
  `a )?(?:(?:${LANGUAGE_NAME}|dependency|proto|${SPANS}) )?(?:code |` +
  `file )?${CHANGES}(?: (?:to|in|under) ${CHANGED})?|` +
  `${CHANGED} (?:(?:is|are|has been|have been) )?(?:change[sd]?|modified|edited|updated)|editing(?= *[,;]|$))|` +
  "for (?:every|each|any) (?:code )?change|for (?:any |" +
  `all )?(?:(?:${LANGUAGE_NAME}|code|${SPANS}) (?:code )?changes|changes (?:to|in|under) ${CHANGED}))`;

const COMMIT_OF = new RegExp(
  `(?:before|prior to) (committing|pushing) (?:any )?(${LANGUAGE_NAME}) (?:code changes|code|changes|files)`,
  "i",
);
const WHEN_DUE = new RegExp(`\\b(?:${BEFORE_ACT}|${BEFORE_STOP}|${AFTER_CHANGE})(?![\\w-])`, "gi");

/** Words that name a check or tell to run it. */
const CHECKING =
  "(?:re-?)?run(?:ning)?|execute|(?:re)?generate(?: the \\w+)?|do(?= *;| *$)|scan|verify|validate|confirm|" +
  "pass(?:es|ing)?|succeeds?|green|clean(?:ly)?|locally|first|then|" +
  "both|manually|full|whole|at least|at minimum|once|by|them|from (?:the )?(?:repo(?:sitory)? |project )?root|" +
  "in (?:this |exact )*(?:order|sequence)|with(?: no| zero|out) (?:errors|warnings)|" +
  "(?:fix|address|resolve) (?:any |all |every |the )?(?:\\w+ )?(?:issues?|errors?|warnings?|failures?|findings?)|" +
  "checks?|checking|checklist|commands?|steps|gates?|quality|validation|verification|suite|changes|code|work|" +
  "(?:unit )?tests?|testing|lint(?:s|ers?|ing)?|format(?:s|ters?|ting|ted)?|types?|typecheck(?:s|ing)?|style|" +
  "static analysis|builds?|ci|pre-commit hooks";
const ONLY_CHECKING = anyOrder([], CHECKING), CHECK_WORDS = new RegExp(`\\b(?:${CHECKING})\\b`, "gi");

/** Whether a label or title says no more than "run these checks". */
export function isOnChecks(text: string): boolean {
  return ONLY_CHECKING.exec(text) !== null;
}

/** Words that keep an order to run something to some occasions, some parts or some of its commands. */
const NARROWING = new RegExp(
  "\\b(?:relevant|affected|targeted|appropriate|applicable|specific|related|matching|corresponding|changed|" +
    "touched|modified|" +
    "e\\.g|such as|examples?|either|one of|not|no|never|don't|avoid|skip|instead|may|can|could|might|consider|" +
    "recommended|" +
    "prefer\\w*|want|needed|necessary|after|before|once|for|in|on|at|from|inside|under|per|large|big|major|" +
    "significant|" +
    "substantial|broad|non-trivial|meaningful|quick|fast|front-?end|back-?end|client|server|web|ui|docs?|" +
    "documentation|" +
    `e2e|integration|fix|auto-?fix|watch|single|automatic(?:ally)?|hooks?|runs|will|${LANGUAGE_NAME})\\b`,
  "i",
);

/** Whether the words around some commands leave all of them due, at any time. */
export function narrowsNothing(text: string): boolean {
  const words = masked(text).replace(CHECK_WORDS, " ");
  return !CONDITIONAL.test(words) && !NARROWING.test(words) && !/[^\P{L}\p{Script=Latin}]/u.test(words);
}

/** The phrases of a text that say when something is due, and the text without them. */
export function momentsIn(text: string): { moments: string[]; rest: string } {
  text = text.replace(COMMIT_OF, "after changing $2 code, before $1");
  return { moments: text.match(WHEN_DUE) ?? [], rest: text.replace(WHEN_DUE, ";") };
}

/** "before committing", for a title that introduces what must be run then. */
export function momentOfTitle(title: string): string | undefined {
  const { moments, rest } = momentsIn(
    title.replace(
      /^pre-(commit|push|PR|submission) (?=check|validation|gate|requirements|steps|workflow|verif)/i,
      "before $1 ",
    )
      .replace(/^(?:definition of done|(?:a |the )?(?:task|work|change) is (?:done|complete) when)$/i, "before done")
      .replace(/^(PR|pull request|commit) checklist$/i, "before $1")
      .replace(/ to (?:validate|verify|test)(?: and \w+)?(?: them| it)?$/i, "").replace(/ \((?:see |~?\d)[^()]*\)/, "")
      .replace(/^(?:always )?(?:verify|validate|check) (?:your |all )?changes (?:by running|with)$/i, "after changes"),
  );
  const isOrder = isOnChecks(rest) || /\b(?:run|pass)\b/i.test(rest) && !rest.includes("`") && narrowsNothing(rest);
  return moments.length && isOrder ? moments.join(", ") : undefined;
}

const IN_ALL_WORK = new RegExp(`\\b(?:${BEFORE_ACT}|${BEFORE_STOP}|after (?:making )?changes)(?![\\w-])`, "gi");

/** A title without the moments that all work comes to. What stands under "Before you commit" holds before that too. */
export function withoutMoments(title: string): string {
  return title.replace(IN_ALL_WORK, "").trim();
}
