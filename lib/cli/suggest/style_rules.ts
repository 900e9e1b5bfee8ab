// Notes on layout and naming, which are seldom whole sentences: "2-space indent", "Files: kebab-case".
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { forbid } from "./code_rules.ts";
import { type Form, PARTLY, type Surroundings } from "./form.ts";
import { type Language, languageNamed, LANGUAGES, languagesOf } from "./languages.ts";
import { filesFor } from "./source_files.ts";
import { anyOrder, masked } from "./words.ts";

const { javascript, python } = LANGUAGES;
const ON_STYLE =
  "prefer(?:red)?|keep|prettier|biome|ruff|black|format(?:ting|ted)?|code|source|style|typescript|javascript|python|ruby|swift|rust|java|go|php";
const AT_MOST =
  "max(?:imum)?|limit(?:ed)?|under|below|within|at most|up to|or (?:less|fewer)|(?:less|fewer|no more) than";

/** The one language that a note is on. Each has its own layout, so in a project of several it must be named. */
function languageOf({ clause, topics, sentence, files, scope }: Surroundings): Language | undefined {
  const namedIn = (text: string) =>
    (masked(text).match(/\w+/g) ?? []).flatMap((word) =>
      /^(prettier|biome|oxfmt|eslint)$/i.test(word)
        ? javascript
        : /^(ruff|black)$/i.test(word)
        ? python
        : word !== "go" && languageNamed(word) || []
    );
  const named = [clause.text, sentence.text, ...topics.slice(0, 2)].map(namedIn).find(({ length }) => length);
  if (named) return new Set(named.map(({ tests }) => tests)).size > 1 ? undefined : named[0];
  const used = languagesOf(
    files.filter(scope.globs ? compilePathPatterns(scope.globs) : (file) => file.startsWith(scope.folder)),
  );
  return Object.values(LANGUAGES).find((language) => language === used);
}

/** A formatter lets some lines break such a rule, and mends the others, so the rule only warns. */
function layout(
  name: string,
  pattern: string,
  sample: string,
  around: Surroundings,
  extra = {},
): ReturnType<Form["draft"]> {
  const language = languageOf(around);
  if (
    !language || around.topics.slice(0, 2).some((topic) => /commit|comment|doc|markdown|ya?ml|json|prose/i.test(topic))
  ) return undefined;
  const rules = forbid([{ name, pattern, sample, language }], around);
  return Array.isArray(rules) ? rules.map((rule) => ({ ...rule, mode: "warn", ...extra })) : rules;
}

const isScript = (around: Surroundings) => languageOf(around)?.extensions.includes("ts");

/** The forms of a note on layout or naming. */
export const STYLE_FORMS: Form[] = [
  {
    words: anyOrder(
      ["tabs?|(?:2|4|two|four)[ -]spaces?"],
      `${ON_STYLE}|indent(?:s|ation|ed)?|(?:not|no|never) (?:tabs|spaces)`,
    ),
    draft([unit], around) {
      const isTabs = /tab/i.test(unit);
      if (isTabs && !/indent|spaces/i.test(around.clause.text)) return undefined;
      return isTabs ? layout("spaces", "^  +[^ *]", "  a", around) : layout("tabs", "^\\t", "\ta", around, PARTLY);
    },
  },
  {
    words: anyOrder(
      ["\\d{2,3}(?=[- ]?c(?:har|ol))(?:[- ]?\\w+)|(?<=(?:length|width)\\D{1,12})\\d{2,3}"],
      `${ON_STYLE}|${AT_MOST}|lines?|length|width|print|wrap|at|per|by (?:ruff|black|prettier|biome)`,
    ),
    draft([limit], around) {
      const most = parseInt(limit);
      if (most < 79 || !/line|width|col/i.test(around.clause.text)) return undefined;
      return layout("long lines", `^.{${most + 1}}`, "x".repeat(most + 1), around);
    },
  },
  {
    words: anyOrder(["(?:single|double)[- ]quote[sd]|quotes: (?:single|double)"], `${ON_STYLE}|strings?|literals`),
    draft([kind], around) {
      const other = /single/i.test(kind) ? '"' : "'";
      if (!isScript(around) && languageOf(around) !== python) return undefined;
      // Only a line's first string is plainly not inside another.
      const pattern = `^[^"'\`#\\n]*(?:= |\\(|, |: |from |return )${other}[^"'\\n]+${other}`;
      return layout("other quotes", pattern, `a = ${other}b${other}`, around);
    },
  },
  {
    words: anyOrder(["(?:no )?semicolons"], `${ON_STYLE}|trailing`),
    draft([words], around) {
      // Prose has semicolons too.
      const isOnCode = /quotes|indent|prettier|biome/i.test(around.sentence.section.map(({ text }) => text).join());
      if (!isScript(around) || !isOnCode || !/quotes|indent|required|use semi|no semi/i.test(around.sentence.text)) {
        return undefined;
      }
      return /^no/i.test(words)
        ? layout("semicolons", "^[ \\t]*(?:import|export|const|let|return) .*;$", "let a;", around)
        : layout(
          "missing semicolons",
          "^(?:import .*[\"']|[ \\t]*(?:const|let) \\w+ = \\d+)$",
          "let a = 1",
          around,
          PARTLY,
        );
    },
  },
  {
    words: anyOrder(
      ["`?(?:kebab[- ]case|snake_case)`?", "files?|filenames?"],
      `${ON_STYLE}|names?|named|naming|folders?|director(?:y|ies)|lowercase|new|for example|\`[a-z_-]+\\.\\w+\``,
    ),
    draft([style], around) {
      const files = filesFor(languageOf(around), around), joint = /kebab/i.test(style) ? "-" : "_";
      if (typeof files === "string") return files;
      // Frameworks name some files with brackets and underscores, so only the plain breach is stopped.
      const breach = joint === "-" ? "^[^.]*(?:[A-Z]|[a-z]_[a-z])" : "^[^.]*[A-Z-]";
      const names = around.files.filter(compilePathPatterns(files.writes)).map((file) => file.split("/").at(-1)!);
      if (names.filter((name) => new RegExp(breach).test(name)).length > names.length / 10) {
        return "many files are named otherwise, so it may be meant for some only";
      }
      const named = (name: string) => [{ write: files.sample.replace("example", name), text: "" }];
      const examples = { catches: named("myFile"), spares: named(`my${joint}file`) };
      return [{ id: "file-name-case", creates: files.writes, named: breach, ...examples }];
    },
  },
  {
    words: anyOrder(
      ["\\d{3,4} (?:lines(?: of code)?|loc)", "files?", `${AT_MOST}|(?:not|never) exceed`],
      `${ON_STYLE}|size|length|per|long|stay`,
    ),
    draft([limit], around) {
      const files = filesFor(undefined, around), most = parseInt(limit);
      if (typeof files === "string") return files;
      const writing = (text: string) => [{ write: files.sample, text }];
      const examples = { catches: writing("a\n".repeat(most + 1)), spares: writing("a") };
      return [{
        id: "short-files",
        mode: "warn",
        writes: files.writes,
        require: { text: `(?<![^])(?:.*\\r?\\n){0,${most}}.*(?![^])` },
        ...examples,
      }];
    },
  },
  {
    words: anyOrder(
      ["(?:licen[sc]e|copyright|spdx) headers?", "files?"],
      `${ON_STYLE}|new|have|include|add|carry|requires?|start|begin|apache|mit|spdx|2\\.0`,
    ),
    draft(_, around) {
      const files = filesFor(languageOf(around), around);
      if (typeof files === "string") return files;
      const writing = (text: string) => [{ write: files.sample, text }];
      const examples = { catches: writing("a"), spares: writing("// Copyright") };
      return [{
        id: "license-header",
        creates: files.writes,
        require: { header: "(?i)copyright|licen[sc]e" },
        ...examples,
      }];
    },
  },
];
