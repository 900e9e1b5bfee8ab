// Rules that name only the right way, where there is one plain wrong way: "Use absolute imports".
import { escapeRegex } from "../../../shell/text/regex.ts";
import { type Construct, constructsIn } from "../constructs.ts";
import { asWarning, type Form } from "../form.ts";
import { type Language, LANGUAGES } from "../languages.ts";
import { filesFor, languageOf } from "../source_files.ts";
import { idFrom } from "../statement.ts";
import { anyOrder, NEVER, NOT, PURPOSE, spansIn } from "../words.ts";
import { forbid } from "./code_rules.ts";

const { javascript, typescript, python, go } = LANGUAGES;
const ANY_HABIT =
  `prefer(?:red)?|only|exclusively|write|keep|modern|new|code|syntax|style|python|typescript|react|${PURPOSE}`;

const named = (words: string) => constructsIn(words)[0]!;
const wrong = (name: string, language: Language, pattern: string, sample: string): Construct => ({
  name,
  language,
  pattern,
  sample,
});

/** The phrases that a habit needs, the others that it may have, and what breaks it in each language. */
const HABITS: [needed: string[], others: string, ...breaches: Construct[]][] = [
  [["named exports"], "", named("default exports")],
  [["esm|es modules", "only|always|exclusively|use|using"], "imports|`import`|`export`", named("commonjs")],
  [["strict (?:equality|comparisons?)|`===`"], "`[=!]==`|checks|operators?", named("loose equality")],
  [["function(?:al)? components"], "hooks", named("class components")],
  [["`interface`|interfaces", "(?:object (?:shapes|types)|type definitions)"], "defining", named("type aliases")],
  [["`const`", "by default|`let`"], "", named("`var`")],
  [
    ["(?:curly )?(?:braces|brackets)", "always|must|required"],
    "`?(?:if|else|for|while)`?|statements|control|flow|structures|blocks|bodies|even|single-line",
    named("braceless ifs"),
  ],
  [["arrow functions", "prefer|always"], "", named("function declarations")],
  [["f-strings"], "string|formatting|interpolation", named("`%` formatting")],
  [
    ["absolute imports?"],
    "paths",
    named("relative imports"),
    wrong("parent imports", javascript, "\\bfrom [\"']\\.\\./", 'import a from "../a";'),
  ],
  [
    ["imports?", "at (?:the )?(?:top|module[- ](?:level|scope))|(?:top|module)[- ]level"],
    "file|files|module|go|place|put|belong|statements|stay|types|level",
    named("imports inside functions"),
  ],
  [
    ["`(?:\\w+|X) \\| (?:None|Y)`|pep[- ]?604", "unions?|optionals?|syntax|use"],
    "`\\w+ \\| \\w+`|unions?|optionals?|types?|hints",
    wrong("Optional and Union", python, "\\b(?:Optional|Union)\\[", "a: Optional[int]"),
  ],
  [
    ["built-?in (?:generics|generic types|collection types)|pep[- ]?585"],
    "`(?:list|dict|tuple|set)[^`]*`|types?|hints",
    wrong("typing's generics", python, "\\b(?:List|Dict|Tuple|Set)\\[", "a: List[int]"),
  ],
  [
    ["`?pathlib(?:\\.Path)?`?", "paths?|file|filesystem"],
    "file|paths?|operations|handling",
    wrong("os.path", python, "\\bos\\.path\\.", "os.path.join(a)"),
  ],
  [
    ["wrap(?:ped|ping)?", "`%w`|`fmt\\.Errorf\\([^`]*%w[^`]*`"],
    "errors?|context|verb|`fmt\\.Errorf`|(?:not|never) `%[vs]`",
    wrong(
      "unwrapped errors",
      go,
      '\\bfmt\\.Errorf\\("[^"\\n]{0,200}%[vs]", (?:[\\w.]+, ){0,5}err\\)',
      'fmt.Errorf("a: %v", err)',
    ),
  ],
  [
    ["`node:`"],
    "protocol|prefix|node(?:\\.js)?|built-?ins?|modules?|imports?|importing",
    wrong(
      "bare built-ins",
      javascript,
      `\\bfrom ["'](?:fs|path|os|url|util|crypto|http|https|net|stream|events|child_process)(?:/promises)?["']`,
      'import a from "fs";',
    ),
  ],
  [
    ["`?\\.[jt]s`? (?:file )?extensions?|explicit (?:file )?extensions", "imports?"],
    "relative|local|explicit|paths|on|esm|es modules|include|requires?|specifiers|statements",
    wrong(
      "imports without extension",
      javascript,
      `\\bfrom ["'](?:\\.\\.?/){1,9}\\w[\\w/-]{0,200}["']`,
      'import a from "./a";',
    ),
  ],
  [
    ["`[@~#]\\w*/\\*?`|(?:path|import|project) alias(?:es)?", "imports?|alias(?:es)?"],
    "`[@~#]\\w*/\\*?`|path|alias(?:es)?|absolute|imports?|internal|src|prefix|" +
    "(?:instead of|over|not) relative(?: imports| paths)?",
    named("parent imports"),
  ],
  [
    ["json (?:field )?(?:tags|names|fields)", "`?snake_case`?"],
    "json|field|names|tags",
    wrong("other JSON names", go, 'json:"[a-z]+[A-Z]', '`json:"myName"`'),
  ],
  [["`T\\[\\]`"], "arrays?|types?", wrong("Array", typescript, "\\bArray<", "Array<T>")],
];

/** The forms of a rule that names only the right way. */
export const HABIT_FORMS: Form[] = [
  ...HABITS.map(([needed, others, ...breaches]): Form => ({
    words: anyOrder(needed, [ANY_HABIT, others].filter(Boolean).join("|")),
    draft(_, around) {
      // A few words in a list of what the project has may only describe it.
      const isOrder =
        /\b(?:use|prefer|always|must|only|should|keep|place|put|wrap|include|go|belong)\b/i.test(around.clause.text) ||
        around.topics.some((topic) => /style|convention|guideline|standard|rule/i.test(topic));
      const used = languageOf(around)?.extensions;
      const breach = breaches.length > 1
        ? breaches.find(({ language }) => used?.includes(language!.extensions[0]))
        : breaches[0];
      // The wrong way is implied, so there may be uses of it that the sentence does not mean.
      return isOrder && breach ? asWarning(forbid([breach], around)) : undefined;
    },
  })),
  {
    words: anyOrder([NOT, "mock(?:s|ing)?"], "anything|tests?|patch(?:ing)?|policy|frameworks|libraries"),
    draft(_, around) {
      if (!/\b(?:py|ts|go)\b/.test(`${languageOf(around)?.extensions}`)) return undefined;
      const pattern = "\\b(?:vi|jest)\\.mock\\(|\\bmock(?:er)?\\.patch\\b|\\b(?:Magic|Async)Mock\\(|\\bgomock\\.";
      return forbid([{ name: "mocks", pattern, sample: 'vi.mock("a");' }], {
        ...around,
        clause: { ...around.clause, tests: "only" },
      });
    },
  },
  {
    words: anyOrder([`${NEVER} (?:add|write)|no`, "(?:code |inline )?comments"], "code|new"),
    draft(_, around) {
      if (around.clause.isSoft || !around.topics.some((topic) => /style|convention|cod(?:e|ing)/i.test(topic))) {
        return undefined;
      }
      const pattern = "^[ \\t]+(?://|#) (?!eslint|biome|@ts-|noqa|type:)\\w";
      return asWarning(forbid([{ name: "comments", pattern, sample: "  // Adds.", inComments: true }], around));
    },
  },
  {
    words: anyOrder(
      [
        "`(?:from __future__ import annotations|declare\\(strict_types=1\\);?|# frozen_string_literal: true)`",
        "every|all|each|always|must|use|add|include",
      ],
      "at|top|start|begin|files?|modules?|new|python|php|ruby|source|first|line|import|include|add",
    ),
    draft([span], around) {
      const [line] = spansIn(span),
        language = /future/.test(line) ? python : /declare/.test(line) ? LANGUAGES.php : LANGUAGES.ruby;
      const files = filesFor(language, around);
      if (typeof files === "string") return files;
      const writing = (text: string) => [{ write: files.sample, text }];
      const examples = { catches: writing("a"), spares: writing(line) };
      return [{
        id: idFrom(line),
        creates: [...files.writes, "!__init__.py"],
        require: { text: escapeRegex(line) },
        ...examples,
      }];
    },
  },
];
