// "Never edit generated code", and the like for lock files, migrations and snapshots.
import type { Form } from "../form.ts";
import { forbidPaths, pathRule } from "../paths.ts";
import { isCommand } from "../programs.ts";
import { samplePath } from "../samples.ts";
import { anyOrder, listOf, masked, NEVER, SPANS, spansIn, whole } from "../words.ts";
import { PATH } from "./path_rules.ts";

/** The comments with which generators mark their output. */
const MARK = "^[ \\t]*(?://|#|/?\\*+) ?(?:@generated\\b|(?:Code|This file (?:is|was)) (?:auto-?)?generated\\b)";

const PART_OF_FILE = /\b(?:sections?|blocks?|regions?|parts?|tables?|fields?|between|generates|produces)\b/i;

/** The forms of a rule on what a tool writes. */
export const GENERATED_FORMS: Form[] = [
  {
    words: anyOrder(
      [
        `${NEVER}|rather than|instead of|not`,
        "(?:auto-?)?generated (?:files?|code|outputs?|artifacts|sources)",
        "edit(?:ed|ing)?|modif(?:y|ied|ying)|touch|change",
      ],
      "generators?|sources?|templates?|directly|manually|by hand",
    ),
    draft(_, { scope: { folder, globs }, sentence }) {
      // A paragraph that names the files says better than a mark which they are.
      const isTitle = sentence.kind === "heading" || sentence.text.endsWith(":");
      const spans = (isTitle ? sentence.section : []).concat(sentence).flatMap(({ text }) => spansIn(text));
      if (!spans.every(isCommand)) return undefined;
      const writes = globs ?? [folder ? `${folder}/` : "*"];
      const edit = (was: string) => [{ write: samplePath(writes[0]), was, text: `${was}!` }];
      const examples = { catches: edit("// Code generated. DO NOT EDIT."), spares: edit("package example") };
      return [{ id: "no-edit-generated", writes, byHand: true, had: MARK, ...examples }];
    },
  },
  {
    words: whole(`${NEVER} (?:edit|modify|change|update) (?:the |any )?lock ?files?`),
    draft(_, around) {
      const locks = around.files.filter((file) =>
        !file.includes("/") && /[.-]lock(\.json|\.yaml)?$|^go\.sum$/.test(file)
      );
      return locks.length && !around.scope.folder ? forbidPaths("writes", locks, around) : undefined;
    },
  },
  {
    words: whole(
      `${NEVER} (?:(${listOf("edit|modify|change|delete|alter|rewrite")}) (?:an? )?(?:existing|old|committed)|${
        listOf("write|create|edit|add")
      }) ` +
        "(?:database |db |sql )?migrations?(?: files?)?",
    ),
    draft([changing], around) {
      const numbered = around.files.filter((file) => /\b(?:migrations|drizzle)\/.*\d{3}/.test(file));
      // Where some are SQL, the others are programs that change data.
      const sql = numbered.filter((file) => file.endsWith(".sql"));
      const folders = new Set(
        (sql.length ? sql : numbered).map((file) => /^.*?\b(?:migrations|drizzle)\//.exec(file)![0]),
      );
      const writes = [...folders].filter((folder) => folder.startsWith(around.scope.folder) && !/[[*{]/.test(folder));
      if (!writes.length || !(changing || around.clause.byHand)) return undefined;
      if (!changing) return [{ id: "no-new-migration-by-hand", byHand: true, ...pathRule("creates", writes) }];
      const write = samplePath(writes[0]);
      const examples = { catches: [{ write, was: "a", text: "b" }], spares: [{ write, text: "a" }] };
      // A generator keeps its own records there.
      return [{ id: "keep-migrations", writes, byHand: true, had: "\\S", ...examples }];
    },
  },
  {
    words: whole(`${NEVER} (?:edit|modify|update) snapshots?(?: files?)?`),
    draft: (_, around) => around.clause.byHand ? forbidPaths("writes", ["*.snap"], around) : undefined,
  },
  {
    // "`api.ts` is generated; do not edit it."
    words: anyOrder(
      [NEVER, "edit(?:ed|ing)?|modif(?:y|ied)|touch"],
      "them|those|director(?:y|ies)|folders?|there|files?|(?:auto-?)?generated(?: (?!sections?|blocks?|regions?|" +
        "parts?)\\w+)?|outputs?|directly|manually|by hand",
    ),
    draft(_, around) {
      // A short remark may stand between the files' names and "them".
      const before = around.earlier.slice(0, 3).find((text) =>
        outputsIn(text).length || !/^(?:both|they|it|these|(?:auto-?)?generated)\b/i.test(text)
      );
      const [, after = ""] =
        /generated \w+(?: by hand| directly| manually)?(?: [-—–] |: )(`[^`]+` (?:is|are) .*)/i.exec(
          around.sentence.text,
        ) ?? [];
      // A list item that starts with a path is about it.
      const [first] = around.sentence.block,
        [, subject] = new RegExp(`^(${SPANS})(?::| [-—–] | (?!is not|and))`).exec(first?.text ?? "") ?? [];
      const isWhole = subject && !around.sentence.block.some(({ text }) => PART_OF_FILE.test(masked(text)));
      const named = outputsIn(after || (before ?? "")),
        paths = named.length || !isWhole || after ? named : spansIn(subject);
      return paths.length ? forbidPaths("writes", paths, around) : undefined;
    },
  },
];

/** The paths that a text is about, without those from which it says that they are made. */
function outputsIn(text: string): string[] {
  const main = text.replace(/ \([^()]*;[^()]*\)/, ""), words = masked(main);
  if (PART_OF_FILE.test(words) || /\b(?:source of|when|if|after|add|chang(?:e|ing)|edit|update)\b/i.test(words)) {
    return [];
  }
  const isMade = /generated|\b(?:built|compiled|vendored|synced)\b/i.test(masked(text));
  const own = isMade ? main.replace(/\b(?:from|by|via|with|using|run)\b(?:`[^`]*`|(?! into )[^`;—])*/gi, "") : text;
  const start = isMade ? "^[^`]*?(?:\\b(?:in|under|at|into) |generated |: |\\()|^" : "^";
  const [, list, rest] = new RegExp(
    `(?:${start})(${listOf(PATH)})((?: (?:is|are|contains?|holds?) | [-—–|] |: | \\(|$${isMade ? "|[,;.) ]" : ""}).*)$`,
    "i",
  ).exec(own) ?? [];
  // A second path leaves open which of them is meant.
  return list && !rest.includes("`") ? spansIn(list) : [];
}
