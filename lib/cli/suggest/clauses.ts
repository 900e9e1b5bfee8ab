// Cuts a sentence into clauses, and takes from each the phrases that change how it holds.
import { type Language, languageNamed } from "./languages.ts";
import { ALWAYS, masked, NEVER, SPAN, SPANS, spansIn } from "./words.ts";

/** A clause, without the phrases that its other fields stand for. */
export interface Clause {
  text: string;
  /** "unless asked", "without permission". */
  asks?: boolean;
  /** "avoid", "prefer". */
  isSoft?: boolean;
  /** "directly", "by hand". */
  byHand?: boolean;
  /** "in tests", or "outside tests". */
  tests?: "only" | "never";
  /** The paths of "in `src/`". */
  within?: string[];
  /** "in Go code". */
  language?: Language;
}

const BREAK = new RegExp(
  "; | [-—–→|]{1,2} |—|: | ?[()],? ?|,? (?=(?:because|since|as (?:it|they|this|these|that)|so(?= \\S)|which|" +
    "for (?:better |improved )?(?:consistency|readability|clarity|type safety|performance))\\b)|, and (?=fix )|" +
    "(?<=(?:instead of|rather than|over) §+) (?=to (?:avoid|prevent|ensure|keep) )|" +
    "(?:, (?:and )?| and )(?=(?:never|do not|don't|always|use|prefer|it|they|this)\\b(?! (?:§|\\w+$|(?:npm|pnpm|yarn|bun|pip)\\b)))|" +
    "(?:, (?:and )?| and )(?=(?:always|use|prefer|avoid) )|" +
    ", (?:and )?(?=(?:re-?)?generate |run §+ to |instead (?!of)|(?:not )?even )|(?<=committing|pushing),? (?:and|then) (?=(?:run )?§)",
  "gi",
);

/** "No log statements (`a`, `b`)" forbids those. */
const INSTANCES = new RegExp(
  `^(?:no|${NEVER} use) (?:(?!in |for |on |to |with |as |from |commit)[\\w-]+ ){1,4}\\((${SPAN}(?:,(?: or)? ${SPAN})+)(?:, (?:…|etc\\.))?\\)`,
  "i",
);
/** "Never commit build output (`a`, `b`)" names those. */
const NAMED_FILES = new RegExp(
  `(?<=${NEVER} (?:manually |hand-)?(?:commit|edit|modify|touch) )(?:(?!in |for |on |to |with |from |large|big|unrelated|existing|old)[\\w-]+ ){0,3}` +
    `(?:files?|code|artifacts|outputs?|director(?:y|ies)|folders?|binaries|lockfiles?)( directly| manually| by hand)?(?: \\(|: |,? (?:such as|like) )(?:e\\.g\\.,? )?(${SPANS})(?:, etc\\.?)?\\)?`,
  "i",
);

/** Other wordings of forms that are read, and the usual one. */
const REWORDINGS: [RegExp, string][] = [
  [/(?<=\b(?:use|avoid|no) )'([\w. ()-]{2,30})'(?!\w)/gi, "`$1`"],
  [new RegExp(`^remove (${SPANS}(?: \\w+)?) from production code$`, "i"), "No $1 in production code"],
  [new RegExp(`^replace (${SPANS}) with (${SPANS})`, "i"), "Use $2 instead of $1"],
  [new RegExp(`^(${SPANS}) (?:must|should) (?:not|never) be (use|commit)(?:te)?d`, "i"), "Never $2 $1"],
  [/^(?:always )?(?:favou?r|do prefer|we prefer) /i, "Prefer "],
  [/^for (?:i18n|translations), /i, ""],
  [
    new RegExp(`^(${NEVER} (?:use|run)) (?:(?!in |for |on |to |with )[\\w-]+ ){1,4}(?:such as|like) (?=\`)`, "i"),
    "$1 ",
  ],
  [/, (?=(?:or (?:else )?CI|no matter) )/, " - "],
  [/(?<=\s)(console\.\w+(?:\(\))?|@ts-[\w-]+|eslint-disable)(?=[ ,;]|$)(?=(?:[^`]*`[^`]*`)*[^`]*$)/g, "`$1`"],
];

/** A sentence in the wording that the forms know. */
export function reworded(sentence: string): string {
  return REWORDINGS.reduce((text, [other, usual]) => text.replace(other, usual), sentence);
}

/** The clauses of a sentence, as they are written. */
export function clausesOf(sentence: string): string[] {
  // "Use pnpm (not npm)" and "Use pnpm - never npm" are one thought.
  const text = sentence.replace(/ \((not|never|NOT|NEVER|instead of) ([^()]+)\)/, ", $1 $2")
    .replace(/(?<=`),? (?:and )?then (?:run )?(?=`)/g, " and ").replace(/(?<=`), no (?=`)/g, " or ")
    .replace(/(?: [-—–] |; )(not|never|NOT|NEVER) (?=`|(?:npm|yarn|pip|pnpm)\b)/, ", $1 ");
  const joined = text.replace(INSTANCES, (all, list) => `${/^avoid/i.test(all) ? "avoid" : "never use"} ${list}`)
    .replace(NAMED_FILES, "$2$1").replace(
      / \(((?:unless|without|except in) [^()]+)\)/i,
      " $1",
    );
  // The words on both sides of a bracket belong together.
  const inner = / \([^()]*\)(?= [\w§])/.exec(masked(joined));
  if (inner) {
    const end = inner.index + inner[0].length;
    return [...clausesOf(joined.slice(0, inner.index) + joined.slice(end)), joined.slice(inner.index + 2, end - 1)];
  }
  const clauses: string[] = [];
  let start = 0;
  for (const { index, 0: separator } of masked(joined).matchAll(BREAK)) {
    clauses.push(joined.slice(start, index));
    start = index + separator.length;
  }
  return [...clauses, joined.slice(start)].map((clause) => clause.trim().replace(/[.,]$/, "")).filter(Boolean);
}

const LEAVE =
  "ask(?:s|ed|ing)?|request(?:s|ed)?|instruct(?:s|ed|ions?)|told|tells|says so|direct(?:ed|ion)|approv(?:al|e[sd])|" +
  "authoriz(?:ed|es|ation)|permission|confirm(?:s|ed|ing|ation)|consent|checking with|go-ahead";
const AROUND_LEAVE =
  "an?|the|my|me|i|you|you're|it|it's|this|that|one|so|do|is|are|has|have|been|being|to|for|by|from|with|" +
  "or|first|prior|otherwise|explicit(?:ly)?|specifically|express(?:ly)?|directly|user(?:'s)?|human|maintainers?|owner|" +
  "exact|action|in (?:the current|the same|that|this) \\w+";
/** "the user has asked for it", "explicit approval". */
const ON_REQUEST = `(?:(?:${AROUND_LEAVE}) ){0,6}(?:${LEAVE})(?: (?:${AROUND_LEAVE}|${LEAVE})){0,10}`;
const TRULY = "(?:(?:it is|it's|they are) )?(?:(?:absolutely|strictly|truly|really) )?";

/** Endings of a clause, and what each says. Those that say nothing new are dropped. */
const ENDINGS: [source: string, effect: (found: string) => Partial<Clause>][] = [
  [`(?:unless|until|without) ${ON_REQUEST}`, () => ({ asks: true })],
  // The agent is left to judge these, so it is only reminded.
  [
    `(?:unless|except (?:when|where)) ${TRULY}(?:necessary|needed|required|unavoidable)|` +
    "(?:where(?:ver)?|when(?:ever)?|if|as much as) (?:possible|practical|feasible)|" +
    "(?:without|unless you have|unless there is) (?:an? )?(?:(?:very )?good |strong |specific |clear )?(?:reason|justification)",
    () => ({ isSoft: true }),
  ],
  ["directly|manually|by hand|yourself", () => ({ byHand: true })],
  [
    "(?:outside(?: of)?|except in) (?:tests|test files|test code)|in (?:production|non-test)(?: code(?: paths)?)",
    () => ({ tests: "never" }),
  ],
  ["in (?:tests|test files|test code)", () => ({ tests: "only" })],
  [
    `(?:in|under|inside) (?:the )?${SPANS}(?: (?:directory|folder|package|files))?`,
    (found) => ({ within: spansIn(found) }),
  ],
  [
    "in (?:typescript|javascript|python|go|rust)(?: code| files)?",
    (found) => ({ language: languageNamed(found.trim().split(" ")[1]) }),
  ],
  [
    "ever|either|automatically|everywhere|throughout|autonomously|on your own|anywhere|at all|under any circumstances?|for any reason|exclusively|instead|here|(?:to|into) (?:git|version control|source control|(?:the|this) repo(?:sitory)?)|in (?:new |committed |the |source )?code|in your responses|" +
    "(?:in|for) (?:this|the) (?:repo|repository|project|codebase|monorepo)",
    () => ({}),
  ],
];
const ENDING_TESTS = ENDINGS.map(([source, effect]) => ({ test: new RegExp(`,? (?:${source})$`, "i"), effect }));

/** Other ways to say "never ... without asking". */
const ASKING = [
  new RegExp(`^${ALWAYS}(?:get |wait for |check (?=with))?(?:${ON_REQUEST}|with the user) before (.+)$`, "i"),
  new RegExp(`^only (.+?) (?:when|if|after) (?:${ON_REQUEST})$`, "i"),
  new RegExp(`^(.+?) only (?:when|if|after) (?:${ON_REQUEST})$`, "i"),
];

/** Each way to read a clause, from the one that takes the fewest phrases off. */
export function readingsOf(written: string): Clause[] {
  const asked = ASKING.map((form) => form.exec(written)?.[1]).find(Boolean);
  let clause: Clause = asked ? { text: `never ${asked}`, asks: true } : { text: written };
  if (/^(?:always )?(?:avoid|prefer|try)\b/i.test(written)) clause.isSoft = true;
  const [adverb] = / (?:manually|directly)(?= \w)|(?<= )hand-/i.exec(masked(clause.text)) ?? [];
  if (adverb && !/ directly (?:to|on|into) /i.test(clause.text)) {
    clause = { ...clause, text: clause.text.replace(adverb, ""), byHand: true };
  }
  clause.text = clause.text.replace(/^try (?:hard )?to avoid/i, "avoid").replace(/ proactively/i, "");
  const [start, place] = /^in (tests|test files), /i.exec(clause.text) ?? [];
  if (place) clause = { ...clause, text: clause.text.slice(start!.length), tests: "only" };
  const readings = [clause];
  for (;;) {
    const { text } = clause, ending = ENDING_TESTS.find(({ test }) => test.test(text));
    if (!ending) return readings;
    const effect = ending.effect(ending.test.exec(text)![0]);
    if (Object.keys(effect).some((key) => !/byHand|isSoft/.test(key) && key in clause)) return readings;
    readings.push(clause = { ...clause, ...effect, text: text.replace(ending.test, "") });
  }
}
