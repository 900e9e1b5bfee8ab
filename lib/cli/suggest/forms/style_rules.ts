// Notes on layout, which are seldom whole sentences: "2-space indent", "Single quotes".
import { asWarning, type Drafted, type Form, PARTLY, type Surroundings } from "../form.ts";
import { LANGUAGES } from "../languages.ts";
import { filesFor, languageOf } from "../source_files.ts";
import { anyOrder, AT_MOST } from "../words.ts";
import { forbid } from "./code_rules.ts";

const { python } = LANGUAGES;
/** Words that any note on style may have. */
export const ON_STYLE: string =
  "prefer(?:red)?|keep|prettier|biome|ruff|black|format(?:ting|ted)?|code|source|style|typescript|javascript|" +
  "python|ruby|swift|rust|java|go|php|" +
  "default|target|aim|ts|js|tsx|jsx|gofmt|rustfmt|oxfmt";

/** A formatter lets some lines break such a rule, and mends the others, so the rule only warns. */
export function layout(
  name: string,
  pattern: string,
  sample: string,
  around: Surroundings,
  extra = {},
): Drafted {
  const language = languageOf(around);
  if (
    !language || around.topics.slice(0, 2).some((topic) => /commit|comment|doc|markdown|ya?ml|json|prose/i.test(topic))
  ) return undefined;
  return asWarning(forbid([{ name, pattern, sample, language }], around), extra);
}

const isScript = (around: Surroundings) => languageOf(around)?.extensions.includes("ts");

/** The forms of a note on layout. */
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
      `${ON_STYLE}|${AT_MOST}|lines?|length|width|print|wrap|at|per|long|soft|hard|formatting|` +
        "by (?:ruff|black|prettier|biome)",
    ),
    draft([limit], around) {
      const most = parseInt(limit);
      if (most < 79 || !/line|width|col/i.test(around.clause.text)) return undefined;
      return layout("long lines", `^.{${most + 1}}`, "x".repeat(most + 1), around);
    },
  },
  {
    words: anyOrder(
      ["(?:single|double)[- ]quote[sd]|quotes: (?:single|double)"],
      `${ON_STYLE}|strings?|literals|(?:not|over) (?:single|double)(?: quotes)?|new`,
    ),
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
      ["[<≤]? ?\\d{3,4} (?:lines(?: of code)?|loc)", "files?|modules?"],
      `${ON_STYLE}|size|length|per|long|stay|new|individual|roughly|about|around|${AT_MOST}`,
    ),
    draft([limit], around) {
      const files = filesFor(undefined, around), most = Number(/\d+/.exec(limit));
      if (!new RegExp(`[<≤]|${AT_MOST}`, "i").test(around.clause.text)) return undefined;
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
      `${ON_STYLE}|new|have|include|add|carry|requires?|start|begin|apache|mit|spdx|2\\.0|at|top|existing|` +
        "appropriate|same|contain",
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
