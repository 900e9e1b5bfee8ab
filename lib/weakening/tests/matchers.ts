// From a call to what it claims. Libraries name their matchers alike, so one table serves all.
import { calleeOf, type Link } from "../chain.ts";
import type { Language } from "../languages/language.ts";
import type { Node } from "../syntax.ts";
import {
  ANYTHING,
  bound,
  type Claim,
  claim,
  condition,
  containment,
  equality,
  type Resolve,
  sidesOf,
  STRENGTH,
  textOf,
  tolerance,
  WILDCARD,
} from "./claims.ts";

interface Use {
  /** In lower case, without `assert`, `toBe`, `not` and the like. */
  word: string;
  /** The code under test comes first, where the library has an order. */
  args: Node[];
  holds: boolean;
  resolve: Resolve;
}

const rest = (args: Node[], from = 1) => args.slice(from).map(textOf).join();
const at = (strength: number) => ({ args }: Use) => [claim(strength, args[0], rest(args))];
const sizeStrength = (size: Node) => size.text === "0" ? STRENGTH.exact : STRENGTH.partial;
const didNotFail = ({ args }: Use): Claim[] => [{ ...claim(STRENGTH.truthy, args[0]), isSetup: true }];

/** An error is known by its type and by its message. */
function fails(use: Use): Claim[] {
  if (!use.holds) return didNotFail(use);
  const isBare = /^(raises|warns)/.test(use.word);
  const details = use.args.slice(isBare ? 0 : 1).filter((arg) => !/^(Base)?(Exception|Error|Warning)$/.test(arg.text));
  const hasMessage = details.some((arg) => arg.find("literal").length > 0);
  const strength = hasMessage ? STRENGTH.partial : details.length ? STRENGTH.truthy : STRENGTH.exists;
  const choices = details[0]?.role === "list" ? details[0].children.length : 1;
  const made = claim(strength, isBare ? undefined : use.args[0], rest(details, 0));
  return [{ ...made, subject: isBare ? use.word : made.subject, slack: { sort: "choices", amount: choices } }];
}

function near({ word, args }: Use): Claim[] {
  const given = args[2] && textOf(args[2]);
  const amount = Number(given?.replace(/^\w+=/, ""));
  const isDigits = /^close$|almostequal$/.test(word) && !given?.startsWith("delta") && !(amount % 1);
  const slack = tolerance(!given ? word === "close" ? 0.005 : 1e-7 : isDigits ? 10 ** -amount / 2 : amount);
  const [actual, wanted] = sidesOf(args[0], args[1]);
  return [{ ...claim(STRENGTH.exact, actual, textOf(wanted)), slack }];
}

function calledWith(subject: string, args: Node[], holds = true): Claim {
  const expected = rest(args, 0);
  const isAnything = args.length > 0 && args.every((arg) => ANYTHING.test(textOf(arg)));
  const strength = isAnything ? STRENGTH.truthy : !holds || WILDCARD.test(expected) ? STRENGTH.partial : STRENGTH.exact;
  return { strength, subject, expected };
}

function isNothing(use: Use): Claim[] {
  // A function that is written out exists, whatever it would do.
  if (!use.holds) return at(use.args[0].bare.role === "function" ? STRENGTH.trivial : STRENGTH.exists)(use);
  return /^\w*err(or)?\d*$/i.test(textOf(use.args[0]))
    ? didNotFail(use)
    : [claim(STRENGTH.exact, use.args[0], use.word)];
}

/** The first row whose pattern fits, and that has as many arguments as it needs, reads the matcher. */
const MATCHERS: [RegExp, number, (use: Use) => Claim[]][] = [
  [/^pass$/, 0, () => [claim(STRENGTH.trivial)]],
  [/^(|ok|true|truthy|that|ensure)$/, 1, ({ args, holds, resolve }) => condition(args[0], holds, resolve)],
  [/^(false|falsy)$/, 1, ({ args, holds, resolve }) => condition(args[0], !holds, resolve)],
  [/^(iferror|nilerror|succeed)$/, 1, didNotFail],
  [/^(error|err|occurred)f?$/, 1, (use) => use.holds ? [claim(STRENGTH.exists, use.args[0])] : didNotFail(use)],
  [/^(throw|raises|rejects|panics|warns|error(is|as|contains)|equalerror)/, 0, fails],
  [/^(null|nil|none|undefined|empty|zero)f?$/, 1, isNothing],
  [/^(defined|exists?)$/, 1, (use) => isNothing({ ...use, holds: !use.holds })],
  [/^(instance(of)?|type(of)?|an?|implements)$/, 1, at(STRENGTH.exists)],
  [/called\w*with$/, 1, ({ args, holds }) => [calledWith(textOf(args[0]), args.slice(1), holds)]],
  [/^called$/, 0, (use) => at(use.holds ? STRENGTH.truthy : STRENGTH.partial)(use)],
  [/^(calledtimes|calledonce|property|keys?)$/, 0, at(STRENGTH.partial)],
  [/^(len|length(of)?)f?$/, 2, (use) => at(use.holds ? sizeStrength(use.args[1]) : STRENGTH.exists)(use)],
  [/^close$|almost|indelta|inepsilon|approx|allclose/, 2, near],
  [/^(greater|above|least|gte?$|less|below|most|lte?$)/, 2, ({ word, args, holds }) => {
    const isStrict = !/equal|least|most|te$/.test(word);
    return bound(args[0], args[1], /^(g|above|least)/.test(word) === holds, isStrict === holds);
  }],
  [/snapshot/, 1, at(STRENGTH.exact)],
  [/^(in|oneof)$/, 2, ({ args: [part, whole], holds }) => [containment(whole, part, holds)]],
  [/^(?!elements).*(contain|include|match|regex|subset|like|(starts|ends)with|prefix|suffix)/, 2, ({ args, holds }) => [
    containment(args[0], args[1], holds),
  ]],
  [/^(be|is|eql?|eq\w*|same)$|equal/, 2, ({ args, holds, resolve }) => equality(args[0], args[1], holds, resolve)],
];

const FILLER = /^(assert|debug|prop|to|be|is|has|have|been|does|not|no)$/;

function read(name: string, args: Node[], isNegated: boolean, resolve: Resolve): Claim[] {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase().split("_").map((w) => w === "ne" ? "not_eq" : w)
    .flatMap((word) => word.split("_"));
  const holds = isNegated === words.some((word) => word === "not" || word === "no");
  // `ErrorIs` says which error, and `Error` only that there is one.
  const kept = words.filter((word, index) => !FILLER.test(word) || word === "is" && words[index - 1] === "error");
  const word = kept.join("") || (words.some((word) => /^(be|is|not)$/.test(word)) && args.length > 1 ? "be" : "");
  const use = { word, args, holds, resolve };
  const row = MATCHERS.find(([pattern, needed]) => args.length >= needed && pattern.test(word));
  return row ? row[2](use) : [{ ...claim(STRENGTH.exact, undefined, rest(args)), subject: word + textOf(args[0]) }];
}

const FLUENT = /^(expect|expectTypeOf|assertThat|assert_that|Expect)$/;
const NAMED = /^_?((debug_|prop_)?assert|(expect|check|verify|ensure|require)(?=[A-Z_]))/;

/** What a chain of calls claims. Undefined if it is no assertion. */
export function claimsOf(links: Link[], language: Language, resolve: Resolve): Claim[] | undefined {
  const [root, last] = [links[0], links.at(-1)!];
  const start = links.findIndex(({ args }) => args);
  if (FLUENT.test(root.name) && (start === 0 || /^(soft|poll|element)$/.test(links[start]?.name))) {
    const [subject] = links[start].args!;
    if (!subject || start === links.length - 1 || !last.args && /^to[A-Z]/.test(last.name)) return;
    // A test of types has what it expects among its type arguments.
    if (root.name === "expectTypeOf" || links[start + 1].name === "type") return [claim(STRENGTH.exact, subject)];
    const isNegated = links.some(({ name }) => /^(not|NotTo|ToNot)$/.test(name));
    return read(last.name, [subject, ...last.args ?? []], isNegated, resolve);
  }
  if (!last.args) return;
  if (root.name === "assert" && start < links.length - 1 && /^(then|catch|finally)$/.test(last.name)) {
    return claimsOf(links.slice(0, -1), language, resolve);
  }
  const callee = calleeOf(links);
  const args = last.args.filter((arg) => !language.handle?.test(arg.text));
  const isLibrary = /^(t\.)?(assert|require|Assert)\./.test(callee) && !/^(New|resolve)$/.test(last.name);
  if (isLibrary || language.assertCall?.test(callee)) return read(last.name, args, false, resolve);
  if (/^assert_(not_)?(any_|has_)?(call|await)/.test(last.name)) {
    const subject = calleeOf(links.slice(0, -1));
    if (/with|has_|any_/.test(last.name)) return [calledWith(subject, args)];
    return [{ strength: /once|not_/.test(last.name) ? STRENGTH.partial : STRENGTH.truthy, subject, expected: "" }];
  }
  if (NAMED.test(last.name) && last.name !== "check_output" && (/assert/.test(last.name) || links.length <= 2)) {
    return read(last.name, args, false, resolve);
  }
  // `request(app).get("/").expect(200)`, and `command.assert().success()`.
  const asserted = links.findIndex(({ name, args }) => name === "assert" && args?.length === 0);
  const chained = asserted > 0
    ? links.slice(asserted + 1)
    : links.slice(1).filter(({ name, args }) => args && /^(expect|should)$/.test(name) && !language.unwrap);
  if (!chained.length) return;
  return chained.map(({ name, args = [] }) => ({ strength: STRENGTH.exact, subject: name, expected: rest(args, 0) }));
}
