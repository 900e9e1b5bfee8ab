// "Do not edit `Y`", and the like for reading, creating and deleting.
import type { Form } from "../form.ts";
import { anywhereIn, forbidPaths, pathRule, patternFor, type Touch } from "../paths.ts";
import { anyOrder, listOf, NEVER, SPAN, SPANS, spansIn, whole } from "../words.ts";

const VERBS: [Touch, string][] = [
  [
    "writes",
    "edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|updat(?:e|ing)|alter|write (?:to|into)|" +
    "overwrit(?:e|ing)|make (?:any )?(?:changes|edits) (?:to|in)",
  ],
  ["reads", "read(?:ing)?(?: from)?|open(?:ing)?"],
  ["creates", "creat(?:e|ing)"],
  ["deletes", "delet(?:e|ing)|remov(?:e|ing)"],
  ["commits", "commit(?:ting)?(?: changes to)?|check in|add(?= or commit)|stage"],
];
const KIND = "(?:(?:the|an?|any|all|auto-generated|generated|translated|new|vendored|built|build|compiled|local|root|" +
  "existing|other) )*";
/** A path, with the words that may stand around it. */
export const PATH: string = `${KIND}(?:(?:files?|anything|code|contents?|docs|output|artifacts|` +
  "(?<=generated )(?:[\\w-]+ ){0,2}[\\w-]+) (?:in|under|inside|within|at|matching|named) (?:the )?|" +
  "(?:files?|code|directory|folder) )?" +
  `${SPAN}(?: (?:files?|director(?:y|ies)|folders?|contents?|output|artifacts|submodules?))?`;

/** The forms of a rule on paths. */
export const PATH_FORMS: Form[] = [
  {
    words: whole(`no (?:new )?(${SPANS}) files`),
    draft: ([list], around) => forbidPaths("creates", spansIn(list), { ...around, files: [] }),
  },
  {
    words: whole(`${NEVER} (?:add|create) an? \`([\\w./-]+\\.(?:json|toml|ya?ml|md|txt|lock))\`(?: file)?`),
    draft: ([name], around) => forbidPaths("creates", [name], { ...around, files: [] }),
  },
  {
    // The other languages' files lie beside the English one.
    words: whole(
      "(?=.*\\bonly\\b)(?:only )?(?:edit|update|modify|" +
        "add (?:new )?(?:keys|strings|translations)(?: only)? to)(?: only)? " +
        "`((?:[\\w./-]+[/_])?en(?:[-_]US)?\\.\\w+)`(?: only)?",
    ),
    draft([name], around) {
      const path = patternFor(name, around);
      if (!path || !around.files.includes(path) || !path.includes("/")) return "it names no one file of this project";
      const others = path.replace(/[^/]+(?=\.\w+$)/, "*");
      return [{ id: "only-english", byHand: true, ...pathRule("writes", [others, `!${path}`]) }];
    },
  },
  {
    words: whole(
      `${NEVER} (${listOf(VERBS.map(([, verbs]) => verbs).join("|"))}) (${listOf(PATH)})` +
        `(?:,? (?:except|other than|apart from)(?: for| in)? (${listOf(PATH)}))?`,
    ),
    draft([verbs, list, spared], around) {
      const touches = VERBS.filter(([, words]) => new RegExp(`\\b(?:${words})\\b`, "i").test(verbs)).map(([touch]) =>
        touch
      );
      const drafts = touches.filter((touch) => !touches.includes("writes") || !/^(creates|deletes)$/.test(touch))
        .map((touch) => forbidPaths(touch, spansIn(list), around, spansIn(spared)));
      return drafts.every(Array.isArray) ? drafts.flat() : drafts.find((one) => !Array.isArray(one));
    },
  },
  {
    words: whole(
      `(${listOf(PATH)}) (?:(?:is|are) (?:auto-?generated|generated) and )?` +
        "(?:(?:must|should) (?:not|never) be (?:edited|modified|changed|touched|updated)|" +
        "(?:is|are) (?:read-only|off[- ]limits))",
    ),
    draft: ([list], around) => forbidPaths("writes", spansIn(list), around),
  },
  {
    words: whole(`${NEVER} (?:creat|generat|add)(?:e|ing)? (?:any )?new files`),
    draft: (_, around) => around.clause.asks ? forbidPaths("creates", ["*"], around) : undefined,
  },
  {
    words: whole(
      `${NEVER} create (?:new )?(?:documentation|markdown|doc|\`\\*?\\.md\`) files(?: or readmes?(?: files)?)?`,
    ),
    draft: (_, around) =>
      around.clause.asks || / new /.test(around.clause.text) ? forbidPaths("creates", ["*.md"], around) : undefined,
  },
  {
    words: anyOrder(
      ["typescript|`\\.tsx?`", "all|only|always|never", "new|all"],
      "write|written|only|new|code|files?|source|never|javascript|not|plain",
    ),
    draft(_, { scope: { folder }, clause }) {
      if (!/\b(?:use|writ)/i.test(clause.text)) return undefined;
      const creates = [anywhereIn(folder, "*.{js,jsx}"), "!*.config.js", "!.*.js"];
      return [{ id: "no-new-javascript", mode: "warn", byHand: true, ...pathRule("creates", creates) }];
    },
  },
];
