// Takes from a clause the phrases that change how it holds.
import { type Language, languageNamed } from "./languages.ts";
import { ALWAYS, masked, PURPOSE, SPANS, spansIn } from "./words.ts";

/** A clause, without the phrases that its other fields stand for. */
export interface Clause {
  text: string;
  /** "unless asked", "without permission". */
  asks?: boolean;
  /** "avoid", "prefer". */
  isSoft?: boolean;
  /** "directly", "by hand". */
  byHand?: boolean;
  /** "once it is pushed". */
  isPushed?: boolean;
  /** "in tests", or "outside tests". */
  tests?: "only" | "never";
  /** The paths of "in `src/`". */
  within?: string[];
  /** "in Go code". */
  language?: Language;
}

const LEAVE =
  "ask(?:s|ed|ing)?|request(?:s|ed)?|instruct(?:s|ed|ions?)|told|tells?|says? so|direct(?:ed|ion)|approv(?:al|e[sd])|" +
  "authoriz(?:ed|es|ation)|permission|confirm(?:s|ed|ing|ation)|consent|checking with|go-ahead|discussion|discussing";
const AROUND_LEAVE =
  "an?|the|users|they|we|someone|them|team|my|me|i|you|you're|it|it's|this|that|one|so|do|is|are|has|have|been|" +
  "being|to|for|by|from|with|" +
  "or|first|prior|otherwise|explicit(?:ly)?|specifically|express(?:ly)?|directly|user(?:'s)?|human|maintainers?|" +
  "owner|" +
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
    "(?:without|unless you have|unless there is) (?:an? )?(?:(?:very )?good |strong |specific |clear )?(?:reason|" +
    "justification)|" +
    "unless (?:strongly |clearly )?justified|by default|when(?:ever)? you can",
    () => ({ isSoft: true }),
  ],
  [
    "(?:after|once) (?:it (?:has been|is) |they (?:have been|are) )?push(?:ed|ing)(?: or has an open PR)?",
    () => ({ isPushed: true }),
  ],
  // Such comments have no other use.
  [
    "(?<=(?:disable|ignore|nocheck|noqa|nolint|as any)[^`]*`(?: comments?)? )to (?:silence|suppress|hide|bypass|" +
    "fix) (?:\\w+ ){0,2}(?:errors|warnings|lints?|issues)",
    () => ({}),
  ],
  ["autonomously|on your own(?: initiative)?|automatically", () => ({ asks: true })],
  [`as (?:configured|defined|set|specified) in ${SPANS}`, () => ({})],
  ["directly|manually|by hand|yourself", () => ({ byHand: true })],
  [
    "(?:outside(?: of)?|except in) (?:tests|test files|test code)|" +
    "in (?:production|non-test|library|runtime)(?: code)?(?: paths)?",
    () => ({ tests: "never" }),
  ],
  ["(?:in|inside|for) (?:tests|test files|test code)", () => ({ tests: "only" })],
  [
    `(?:in|under|inside) (?:the )?${SPANS}(?: (?:directory|folder|package|files))?`,
    (found) => ({ within: spansIn(found) }),
  ],
  [
    "(?:in|for) (?:typescript|javascript|python|go|rust|swift|ruby|php)(?: code| files)?",
    (found) => ({ language: languageNamed(found.trim().split(" ")[1]) }),
  ],
  [
    "ever|either|locally|on (?:behalf of the user|(?:my|the user's) behalf)|everywhere|throughout|" +
    "anywhere|at all|under any circumstances?|for any reason|exclusively|instead|here|" +
    "(?:to|into) (?:git|version control|source control|(?:the|this) repo(?:sitory)?)|" +
    "in (?:new |committed |the |source |your |any )?code|in source|in your responses|" +
    "in (?:any context|tests or production code)(?: including test code)?|each time|every time|completely|entirely|" +
    "(?:in|for) (?:this|the) (?:repo|repository|project|codebase|monorepo)",
    () => ({}),
  ],
  [`(?<=(?:instead of|rather than|over|not) .+)(?:${PURPOSE})`, () => ({})],
];
const ENDING_TESTS = ENDINGS.map(([source, effect]) => ({ test: new RegExp(`,? (?:${source})$`, "i"), effect }));

/** Other ways to say "never ... without asking". */
const ASKING = [
  new RegExp(`^${ALWAYS}(?:get |wait for |check (?=with))?(?:${ON_REQUEST}|with the user) before (.+)$`, "i"),
  new RegExp(`^ask (?:first )?(?:for|about) (new .+)$`, "i"),
  new RegExp(`^only (.+?) (?:when|if|after) (?:${ON_REQUEST})$`, "i"),
  new RegExp(`^(.+?) only (?:when|if|after) (?:${ON_REQUEST})$`, "i"),
];

/** Each way to read a clause, from the one that takes the fewest phrases off. */
export function readingsOf(written: string): Clause[] {
  const asked = ASKING.map((form) => form.exec(written)?.[1]).find(Boolean);
  let clause: Clause = asked ? { text: `never ${asked.replace(/^new /, "add $&")}`, asks: true } : { text: written };
  if (/^(?:always )?(?:avoid|prefer|try)\b|^\w+-\w+ over /i.test(written)) clause.isSoft = true;
  const [pushed] = / (?:already[- ])?(?:pushed|published)(?= commits| history| branch)/i.exec(clause.text) ?? [];
  if (pushed) clause = { ...clause, text: clause.text.replace(pushed, ""), isPushed: true };
  const [adverb] = / (?:manually|directly)(?= \w)|(?<= )hand-/i.exec(masked(clause.text)) ?? [];
  if (adverb && !/ directly (?:to|on|into) /i.test(clause.text)) {
    clause = { ...clause, text: clause.text.replace(adverb, ""), byHand: true };
  }
  const [unasked] = / (?:autonomously|automatically)(?= \w)/i.exec(clause.text) ?? [];
  if (unasked) clause = { ...clause, text: clause.text.replace(unasked, ""), asks: true };
  clause.text = clause.text.replace(/^try (?:hard )?to avoid/i, "avoid").replace(/ proactively/i, "");
  const readings = [clause];
  for (;;) {
    const { text } = clause, ending = ENDING_TESTS.find(({ test }) => test.test(text));
    if (!ending) return readings;
    const effect = ending.effect(ending.test.exec(text)![0]);
    if (Object.keys(effect).some((key) => !/byHand|isSoft|asks/.test(key) && key in clause)) return readings;
    readings.push(clause = { ...clause, ...effect, text: text.replace(ending.test, "") });
  }
}
