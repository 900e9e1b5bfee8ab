// "Run `X` before committing" and "After changing `Y`, run `X`".
import { shellWords } from "../../base/quote.ts";
import { commandIn, isCommand } from "./command_rules.ts";
import { type Form, onRepository, type Surroundings } from "./form.ts";
import { globOf, languageNamed, languagesOf } from "./languages.ts";
import { patternFor } from "./path_rules.ts";
import { samplePath } from "./samples.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, listOf, SPAN, SPANS, spansIn, whole } from "./words.ts";

const ACTS: [words: string, runs: string, example: string][] = [
  ["commit(?:ting|s)?|(?:do|make|making|creating) (?:a |any )?commits?", "git commit", "git commit -m Fix"],
  ["push(?:ing)?", "git push", "git push"],
  [
    "(?:(?:open|creat|submitt?|mak|rais)(?:e|ing)? )?(?:an? |the |your )?(?:PRs?|pull requests?)",
    "gh pr create",
    "gh pr create --fill",
  ],
];
const BEFORE_ACT = "(?:before|prior to) (?:you |every |each |any |a |trying to )?" +
  `${listOf(ACTS.map(([words]) => words).join("|"))}(?: (?:any |your )?(?:changes|code|work))?`;
const WORK = "(?: (?:a|any|the|your))?(?: (?:tasks?|work|changes?|turn))?";
const BEFORE_STOP =
  `before (?:you )?(?:(?:finish|complet|finaliz)(?:e|ing)?${WORK}|hand(?:ing)?${WORK} (?:off|back)|handoff|final(?: response| answer)?|` +
  `(?:consider|declar|report|mark|call|claim)(?:e|ing)?${WORK}(?: as)? (?:done|complete|finished))`;
const CHANGED =
  `(?:the |any )?(?:files (?:in|under) )?(?:${SPANS}|(?:go|python|rust|typescript) (?:code|files?)|code)(?: files?)?`;
const AFTER_CHANGE = "(?:after|if|when(?:ever)?)(?: you)? " +
  `(?:(?:chang|edit|modify|updat|touch)(?:e|ing)? ${CHANGED}|` +
  `(?:mak(?:e|ing) )?(?:any |every |each |all |your )?(?:(?:go|python|rust|typescript) )?(?:code )?(?:changes?|edits?)(?: to ${CHANGED})?)`;

/** The ways to say by when something must have been run. */
export const WHEN_DUE: string =
  `${BEFORE_ACT}|${BEFORE_STOP}|${AFTER_CHANGE}(?: (?:and )?before (?:committing|pushing))?`;
const WHY = "(?: to (?:ensure|catch|avoid|verify|check|make sure|keep|fix|regenerate|update|format|validate|sync) " +
  "(?:`[^`]*`|(?!\\b(?:if|when|unless|only)\\b)[\\w ,/-])+)?";

function beforeAct(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const acts = ACTS.filter(([words]) => new RegExp(`\\b(?:${words})\\b`, "i").test(moment));
  const rules = needs.map((choices) => ({
    id: idFrom(choices[0].split(" ").slice(0, 4).join(" "), "first"),
    runs: acts.length > 1 ? acts.map(([, runs]) => runs) : acts[0][1],
    require: { after: choices.length > 1 ? choices : choices[0] },
    catches: [acts[0][2]],
    spares: [{ command: acts[0][2], after: [choices[0]] }],
  }));
  return onRepository(rules, around);
}

function afterChange(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const { scope: { folder, globs }, files } = around, named = spansIn(moment);
  const [, word] = /(\w+) (?:code|files?|changes)\b/i.exec(moment) ?? [];
  // Only "any change" plainly takes in a change to the docs.
  const isOnAll = /\b(?:any|every|each|all) ch/i.test(moment);
  const language = languageNamed(word ?? "") ?? (isOnAll ? undefined : languagesOf(files));
  const all = `${folder && `${folder}/**/`}${language ? globOf(language) : "*"}`;
  const writes = named.length ? named.map((path) => patternFor(path, around)) : globs ?? [all];
  if (!writes.every((path) => path !== undefined)) return "what it follows is not plainly a path of this project";
  const write = { write: samplePath(writes[0]), text: "x" };
  return needs.map((choices) => ({
    id: idFrom("run", choices[0]),
    writes: writes.length > 1 ? writes : writes[0],
    require: {
      after: choices.length > 1 ? choices : choices[0],
      before: /before (commit|push)/i.exec(moment)?.[1].toLowerCase() ?? "stop",
    },
    catches: [write],
    spares: [{ command: choices[0], after: [write] }],
  }));
}

function requireRun(list: string, moment: string, around: Surroundings): WrittenRule[] | string {
  const spans = spansIn(list).flatMap((span) => span.split(" && "));
  const isOdd = (span: string) =>
    commandIn(span) !== span || /^(cd|git|export|source)\b/.test(span) ||
    (!isCommand(span) && !span.includes(" ") && /^(dev|build|test|lint|format|check|typecheck|\w+:\S+)$/.test(span));
  const odd = spans.find(isOdd);
  if (odd) return `\`${odd}\` is not one plain check`;
  const hasChoice = /` (?:or |\/ ?)`/.test(list);
  if (hasChoice && list.includes(" && ")) return "it offers a choice between chains of commands";
  const needs = hasChoice ? [spans] : spans.map((span) => [span]);
  return (whole(BEFORE_ACT).test(moment) ? beforeAct : afterChange)(needs, moment, around);
}

/** The forms of a rule on what must be run by when. */
export const ORDER_FORMS: Form[] = [
  {
    words: whole(
      `${ALWAYS}read (${SPAN})(?: carefully)? before ${listOf("writing|changing|editing|modifying|touching|adding")} ` +
        `(?:any |new )?(tests|${CHANGED})`,
    ),
    draft([span, what], around) {
      const { scope: { folder, globs }, files } = around, guide = patternFor(spansIn(span)[0], around);
      const language = languageNamed(what.split(" ")[0]) ?? languagesOf(files), named = spansIn(what);
      const names = !language ? [] : /^tests$/i.test(what) ? language.tests : [globOf(language)];
      const writes = named.length
        ? named.map((path) => patternFor(path, around))
        : globs ?? names.map((name) => `${folder && `${folder}/**/`}${name}`);
      if (!guide || !files.includes(guide) || !writes.length || writes.includes(undefined)) {
        return "it does not plainly name paths of this project";
      }
      const write = { write: samplePath(writes[0]!), text: "x" }, after = [shellWords(["cat", `./${guide}`])];
      const require = { after: { reads: `./${guide}` } };
      return [{ id: idFrom("read", guide), writes, require, catches: [write], spares: [{ ...write, after }] }];
    },
  },
  {
    words: whole(
      `${ALWAYS}(?:(?:re-?)?run|verify with) (?:(?:the )?(?:tests|lint\\w*|checks|formatt\\w+) (?:with|via|using) )?(${SPANS})` +
        `(?: locally| and (?:fix|\`git add\`|ensure|make sure) [\\w ]+?)?${WHY} (${WHEN_DUE})${WHY}|` +
        `(?:ensure |make sure |confirm |verify )?(?:that )?(${SPANS}) (?:must (?:pass|succeed|be green|be clean)|pass(?:es)?|succeeds?) (${WHEN_DUE})`,
    ),
    draft: ([list, moment, subject, due], around) => requireRun(list ?? subject, moment ?? due, around),
  },
];
