// "Read `CONTRIBUTING.md` before you change anything".
import { shellWords } from "../../../base/quote.ts";
import { type Form, onRepository } from "../form.ts";
import { languagesOf } from "../languages.ts";
import { actsAt, BEFORE_ACT, CHANGED, isBeforeAct } from "../moments.ts";
import { anywhereIn, patternFor } from "../paths.ts";
import { samplePath } from "../samples.ts";
import { idFrom } from "../statement.ts";
import { anyOrder, listOf, SPANS, spansIn } from "../words.ts";
import { changedBy } from "./order_rules.ts";

const WORKING = listOf(
  "(?:writ|chang|edit|modify|touch|add|mak|creat|do|start|begin(?:n)?|implement|review|contribut|propos|work)(?:e|" +
    "ing)?(?: (?:on|in|to|with))?",
);
const ANYTHING =
  "(?:anything(?: else)?|(?:any |a |the |your |new )*(?:(?:code )?(?:changes?|edits?)|work|tasks?)|this \\w+)";
const BEFORE_WORK =
  `before (?:you )?(?:${WORKING}(?: (?:(?:any |new )?(?:tests|${CHANGED})|${ANYTHING}))?|${ANYTHING})` +
  "(?: (?:in|to|on) this (?:repo|repository|project|directory|package))?";
const AT_START = "first|at (?:the )?(?:session start|start of (?:every|each|a|the) (?:session|task))";

/** The forms of a rule on what must be read. */
export const READING_FORMS: Form[] = [{
  words: anyOrder(
    [
      `(?:${BEFORE_ACT}|${BEFORE_WORK})(?! ?[\\w\`])(?!, (?:or|and) )|` +
      `(?:${BEFORE_WORK})(?= (?:read|always|you)\\b)|${AT_START}`,
      "read|review|consult",
      SPANS,
    ],
    "carefully|first|in full|fully|completely|understand|file|guide(?:lines)?|contribut(?:ion|ing)|at|root|(?:for|to understand|to learn) (?!(?:\\w+ ){0,3}(?:changes|work|tasks))[\\w ,]+|more|" +
      "detail(?:s|ed)|on|information",
  ),
  draft([moment, , list], around) {
    const { files, scope: { folder } } = around, guides = spansIn(list).map((span) => patternFor(span, around));
    const isOnAct = isBeforeAct(moment), tests = /\btests$/i.test(moment) && languagesOf(files)?.tests;
    const writes = tests ? tests.map((name) => anywhereIn(folder, name)) : changedBy(moment, around);
    if (
      !writes?.length || !guides.every((guide) => guide && files.includes(guide) && /\.(mdx?|rst|txt)$/.test(guide))
    ) {
      return "it does not plainly name paths of this project";
    }
    // A host gives its agent the rule file without a read.
    const rules = guides.filter((guide) => !/(^|\/)(AGENTS|CLAUDE|GEMINI)\.md$/.test(guide!)).map((guide) => {
      const after = [shellWords(["cat", `./${guide}`])], require = { after: { reads: `./${guide}` } };
      const id = idFrom("read", guide!), write = { write: samplePath(writes[0]), text: "x" };
      if (!isOnAct) return { id, writes, require, catches: [write], spares: [{ ...write, after }] };
      const { runs, example: command } = actsAt(moment);
      return { id, runs, require, catches: [command], spares: [{ command, after }] };
    });
    return !rules.length ? undefined : isOnAct ? onRepository(rules, around) : rules;
  },
}];
