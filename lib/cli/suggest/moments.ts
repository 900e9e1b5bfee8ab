// The ways to say by when something must have been done, and the words that only say "run these checks".
import { anyOrder, listOf, SPANS } from "./words.ts";

/** What a check can be due before, with the command that does it. */
export const ACTS: [words: string, runs: string, example: string][] = [
  ["commit(?:ting|s)?|(?:do|make|making|create|creating) (?:a |any )?commits?", "git commit", "git commit -m Fix"],
  ["push(?:ing|es)?", "git push", "git push"],
  [
    "(?:(?:open|creat|submitt?|mak|rais|send|fil)(?:e|ing)? (?:or updating )?)?(?:an? |the |your |any )?(?:PR(?:s|ing)?|pull requests?)|" +
    "submit(?:ting)?|submission|requesting (?:a )?review",
    "gh pr create",
    "gh pr create --fill",
  ],
];

/** "before you commit". */
export const BEFORE_ACT: string = "(?:before|prior to) (?:you )?(?:every |each |any |a |trying to )?" +
  `${listOf(ACTS.map(([words]) => words).join("|"))}(?: (?:any |your |a )?(?:code )?(?:changes?|code|work))?`;
const WORK = "(?: (?:a|any|the|your|each|every))?(?: (?:tasks?|work|changes?|turn))?";
const DONE = "(?:done|completed?|finished|ready)";
const BEFORE_STOP =
  `(?:before|after|when) (?:you )?(?:finish|complet|finaliz)(?:e|ing)?${WORK}|after (?:each|every) (?:turn|task)|(?:before|when) (?:you are |you're )?done|` +
  `before (?:you )?(?:hand(?:ing)?${WORK} (?:off|back)${WORK}|hand-?off|(?:the |your )?final(?: response| answer| handoff)?|` +
  `end(?:ing)? your turn|(?:consider|declar|report|mark|call|claim)(?:e|ing)?${WORK}(?: as| is)? ${DONE})`;
const LANGUAGE = "(?:go|python|rust|typescript|javascript|swift|ruby|java)";

/** What is changed. */
export const CHANGED: string =
  `(?:the |any )?(?:(?:files?|anything|code) (?:in|under) )?(?:${SPANS}|${LANGUAGE} (?:code|files?)|(?:source )?code)(?: files?)?`;

/** "after changing `src/`". */
export const AFTER_CHANGE: string = "(?:after|if|when(?:ever)?)(?: you)? " +
  `(?:(?:chang|edit|modify|updat|touch)(?:e|ing)? ${CHANGED}|` +
  `(?:ma[kd](?:e|ing) )?(?:any |every |each |all |your |a )?(?:${LANGUAGE} |${SPANS} )?(?:code )?(?:changes?|edits?|modifications?)(?: (?:to|in|under) ${CHANGED})?)`;

const COMMIT_OF = new RegExp(
  `(?:before|prior to) (committing|pushing) (?:any )?(${LANGUAGE}) (?:code changes|code|changes|files)`,
  "i",
);
const WHEN_DUE = new RegExp(`\\b(?:${BEFORE_ACT}|${BEFORE_STOP}|${AFTER_CHANGE})(?![\\w-])`, "gi");

/** Words that name a check or tell to run it. */
const CHECKING =
  "(?:re-?)?run(?:ning)?|execute|do(?= *;| *$)|scan|verify|validate|confirm|pass(?:es|ing)?|succeeds?|green|clean(?:ly)?|locally|first|then|" +
  "both|manually|full|whole|at least|at minimum|once|by|them|from (?:the )?(?:repo(?:sitory)? |project )?root|" +
  "in (?:this |exact )*(?:order|sequence)|with(?: no| zero|out) (?:errors|warnings)|" +
  "(?:fix|address|resolve) (?:any |all |every |the )?(?:\\w+ )?(?:issues?|errors?|warnings?|failures?|findings)|" +
  "checks?|checking|checklist|commands?|steps|gates?|quality|validation|verification|suite|changes|code|work|" +
  "(?:unit )?tests?|testing|lint(?:s|ers?|ing)?|format(?:s|ters?|ting|ted)?|types?|typecheck(?:s|ing)?|style|static analysis|builds?|ci|pre-commit hooks";
const ONLY_CHECKING = anyOrder([], CHECKING);

/** Whether a label or title says no more than "run these checks". */
export function isOnChecks(text: string): boolean {
  return ONLY_CHECKING.exec(text) !== null;
}

/** The phrases of a text that say when something is due, and the text without them. */
export function momentsIn(text: string): { moments: string[]; rest: string } {
  text = text.replace(COMMIT_OF, "after changing $2 code, before $1");
  return { moments: text.match(WHEN_DUE) ?? [], rest: text.replace(WHEN_DUE, ";") };
}

/** "before committing", for a title that introduces what must be run then. */
export function momentOfTitle(title: string): string | undefined {
  const { moments, rest } = momentsIn(
    title.replace(/^pre-(commit|push|PR|submission) (?=check|validation|gate|requirements)/i, "before $1 ")
      .replace(/^(PR|pull request) checklist$/i, "before $1").replace(/ \(see [^()]*\)/, "")
      .replace(/^(?:always )?(?:verify|validate|check) (?:your |all )?changes (?:by running|with)$/i, "after changes"),
  );
  return moments.length && isOnChecks(rest) ? moments.join(", ") : undefined;
}
