// Other wordings of the forms that are read.
import { NEVER, SPAN, SPANS } from "./words.ts";

const form = (source: string) => new RegExp(source, "i");

/** Names that are given without backticks, and settings that are given with them. */
const SPELLINGS: [RegExp, string][] = [
  [/(?<=\b(?:use|avoid|no) )'([\w. ()-]{2,30})'(?!\w)/gi, "`$1`"],
  [/(?<=\s)(console\.\w+(?:\(\))?|@ts-[\w-]+|eslint-disable)(?=[ ,;]|$)(?=(?:[^`]*`[^`]*`)*[^`]*$)/g, "`$1`"],
  [/(?<=\b(?:edit|modify|change|touch|update) )(?:the )?(readme|changelog)(?: file)?(?![\w.])/gi, "`$1.md`"],
  [
    /(?<=\b(?:edit|modify|chang|touch)(?:e|ing)? )(?:the )?(?:CI|GitHub(?: Actions)?) workflows?(?: files)?/gi,
    "`.github/workflows/`",
  ],
  [/`(?:printWidth|line[-_]?(?:length|width)|max_width|page_width) ?[:=] ?(\d+)`/gi, "line length $1"],
  [/ \(`?\*?\.md`?\)(?= files)/i, ""],
  [/\bprintWidth: (\d+)/g, "line length $1"],
  [/`?\bsemi: false`?/g, "no semicolons"],
  [/`?\bsingleQuote: true`?/g, "single quotes"],
  [/\b(?:indent(?:ation)?|tabWidth): (\d)(?: spaces)?/gi, "$1 spaces"],
  [/\b(em|en)[- ]dash(es)? \(`?[—–]`?\)/gi, "$1 dashes"],
];

/** Sentences that start with what they forbid. */
const PASSIVES: [RegExp, string][] = [
  [form(`^(?:the )?us(?:ag)?e of (?=${SPANS} (?:is|are|should) )`), ""],
  [form(`^(${SPANS}) (?:(?:is|are) discouraged|should be avoided)`), "Avoid $1"],
  [form(`^(${SPANS})( \\w+)? (?:is|are) deprecated[,;:—– -]+(${NEVER} use)(?: it| them)?`), "$3 $1$2"],
  [form(`^(${SPAN})(?: [-—–] |: )(?:[^\`()]+\\()?(${NEVER} (?:run|use))(?: it| this)?(?=$|[,;)])`), "$2 $1 ("],
  [form(`^(${SPANS}) (?:must|should) (?:not|never) be (use|commit|import|run)(?:te|e)?d?`), "Never $2 $1"],
  [/^(.+?) (?:must|should) (?:not|never) be (?:manually |hand-)(edited|modified)/i, "$1 must not be $2 by hand"],
];

/** Orders that forbid without "never". */
const PROHIBITIONS: [RegExp, string][] = [
  [form(`^remove (${SPANS}(?: \\w+)?) from production code$`), "No $1 in production code"],
  [form(`^treat (${SPANS}) as read-only|^leave (${SPANS}) (?:alone|untouched|unchanged)`), "Never edit $1$2"],
  [
    form(`^keep (${SPANS}|secrets) out of (?:git|commits|(?:version|source) control|the repo(?:sitory)?)`),
    "Never commit $1",
  ],
  [/^(?:always )?work (?:on|in) a (?:\w+ )?branch, (?:never|not) (?=on |directly )/i, "Never work "],
  [/^(?:skip|omit) (?:the |any )?("?test plan"? sections?)(?: completely| entirely)?/i, "No $1"],
  [/^leave no /i, "No "],
  [form(`^(${NEVER} (?:use|run)) (?:(?!in |for |on |to |with )[\\w-]+ ){1,4}(?:such as|like) (?=\`)`), "$1 "],
];

const PREFERENCES: [RegExp, string][] = [
  [/^(?:as a rule|in general|generally),? (?:do not|don't|never) (.+)/i, "Never $1 where possible"],
  [/^avoid as much as possible /i, "Avoid "],
  [/^avoid (.+?) in favou?r of (.+)/i, "Avoid $1; use $2"],
  [/^(?:always )?(?:favou?r|do prefer|we prefer) /i, "Prefer "],
  [/^(prefer (?:`[^`]+`|\w+)) to (?=`|\w+s$)/i, "$1 over "],
  [/, (avoid|prefer)r?ing /gi, ", $1 "],
  [/^we (?:are using|use) /i, "Use "],
  [form(`^replace (${SPANS}) with (${SPANS})`), "Use $2 instead of $1"],
];

/** Phrases that the forms expect in another place, or not at all. */
const ORDERS: [RegExp, string][] = [
  [/^run (?:the |all )?(?:tests|\w+ tests|lint|linting) (?:with|via|using) (?=`)/i, "Run "],
  [/(?<=(?:^|, )(?:re)?generate(?: the \w+)?) (?:with|via|using|by running) (?=`)/i, " and run "],
  [/^use (?=`[^`]+`(?: and `[^`]+`)? (?:before (?:commit|push|finish|open)|when you're done))/i, "Run "],
  [/^in tests: /i, "In tests, "],
  [/^for (?:i18n|translations), /i, ""],
  [/^(in (?:tests|test files|test code|production code)), ([^;:(—]+?)(?= [-–(]|[;:—]|$)/i, "$2 $1"],
  [/, (?=(?:or (?:else )?CI|no matter) )/, " - "],
];

/** A sentence in the wording that the forms know. */
export function reworded(sentence: string): string {
  return [SPELLINGS, PASSIVES, PROHIBITIONS, PREFERENCES, ORDERS].flat()
    .reduce((text, [other, usual]) => text.replace(other, usual), sentence);
}
