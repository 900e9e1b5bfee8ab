// What an assertion claims, whichever library spells it.
import type { Node } from "../syntax.ts";
import { canonical } from "../text.ts";

/** How much an assertion rules out. */
export const STRENGTH = {
  /** It cannot fail. */
  trivial: 0,
  /** The value exists, has a type, or differs from one other. */
  exists: 1,
  /** A condition holds. */
  truthy: 2,
  /** A part of the value, its size or a bound is known. */
  partial: 3,
  exact: 4,
} as const;

export interface Claim {
  strength: number;
  /** The code under test, and what it is compared with. Both are canonical. */
  subject: string;
  expected: string;
  /** Grows as a tolerance or a bound lets more values through. Only those of one sort compare. */
  slack?: { sort: string; amount: number };
  /** It only says that a step did not fail, as setting up a test often does. */
  isSetup?: boolean;
}

/** What a name stands for at this point of the test. */
export type Resolve = (node: Node) => Node;

const TYPE_OF = /^(typeof\b|type\(|reflect\.TypeOf\(|Boolean\(|bool\(|!!)|\.(constructor|__class__)\b/;
const SIZE_OF = /^len\(.*\)$|\.(length|size|(len|count|Len)\(\))$/;
const NOTHING = /^(null|undefined|None|nil)$/;
const ERROR = /^(\w*\.)?(e|\w*[eE]rr(or)?\d*)$/;
const EXPECTED_NAME = /^&?(\w+\.)?(want|expect|exp\b)\w*$/i;
export const ANYTHING = /^(expect\.any(thing)?\(\w*\)|(mock\.)?(ANY|Anything))$/;
export const WILDCARD = /\bexpect\.(any|\w+Containing|\w+Matching)|\bANY\b|\bmock\.Anything/;

/** Whether an expression is written out in full, with nothing in it that is computed. */
export function isConstant(expression: Node): boolean {
  const node = expression.bare;
  if (node.role === "literal") return !node.text.includes("${");
  if (node.role === "name") return /^(undefined|true|false|None)$/.test(node.text);
  if (node.role !== "list" && node.role !== "unary" && node.role !== "binary") return false;
  return node.children.every((child) => child.type.endsWith("Op") || child.type === "not" || isConstant(child));
}

function looksExpected(node: Node): boolean {
  return isConstant(node) || node.role === "list" || node.role === "record" || EXPECTED_NAME.test(node.text) ||
    /^(pytest\.)?approx\(|^http\.Status|^(\w+::)+[A-Z_]+$/.test(node.text);
}

/** The two sides of a comparison, the code under test first. */
export function sidesOf(a: Node, b: Node): [Node, Node] {
  return looksExpected(a.bare) && !looksExpected(b.bare) ? [b, a] : [a, b];
}

export function claim(strength: number, subject?: Node, expected = ""): Claim {
  const isTrivial = subject !== undefined && isConstant(subject);
  return { strength: isTrivial ? STRENGTH.trivial : strength, subject: textOf(subject), expected };
}

export function textOf(node?: Node): string {
  return node ? canonical(node.bare.text) : "";
}

/** `a` equals `b`, or with `holds` false, differs from it. */
export function equality(a: Node, b: Node, holds: boolean, resolve: Resolve): Claim[] {
  const sides = sidesOf(a, b);
  // A variable that only names a constant is what is expected, on whichever side it stands.
  const isBackwards = isConstant(resolve(sides[0])) && !isConstant(resolve(sides[1]));
  const [actual, wanted] = isBackwards ? sides.toReversed() : sides;
  const [subject, expected] = [textOf(actual), textOf(resolve(wanted))];
  const made = (strength: number) => [{ ...claim(strength, resolve(actual), expected), subject }];
  if (textOf(resolve(actual)) === expected || expected.replace(/\.(clone|copy)\(\)$/, "") === subject) {
    return made(STRENGTH.trivial);
  }
  if (/^(true|false)$/i.test(expected) && holds) {
    return condition(actual, /^t/i.test(expected), resolve).map((one) => ({
      ...one,
      expected: one.expected || expected,
    }));
  }
  if (!holds || ANYTHING.test(expected) || TYPE_OF.test(actual.bare.text)) {
    return made(STRENGTH.exists);
  }
  if (NOTHING.test(expected) && ERROR.test(subject)) return [{ ...made(STRENGTH.truthy)[0], isSetup: true }];
  if (SIZE_OF.test(subject) && expected !== "0" || WILDCARD.test(expected)) return made(STRENGTH.partial);
  const approx = /^(?:pytest\.)?approx\((.*?)(?:,(?:rel|abs)=([\d.e-]+).*)?\)$/.exec(expected);
  if (!approx) return made(STRENGTH.exact);
  return [{ ...made(STRENGTH.exact)[0], expected: approx[1], slack: tolerance(Number(approx[2] ?? 1e-6)) }];
}

export function tolerance(amount: number): Claim["slack"] {
  return Number.isNaN(amount) ? undefined : { sort: "tolerance", amount };
}

/** `a` is above `b`, or below it. */
export function bound(a: Node, b: Node, isAbove: boolean, isStrict: boolean): Claim[] {
  const [actual, limit] = sidesOf(a, b);
  const isFloor = isAbove === (actual === a);
  const [subject, value] = [textOf(actual), Number(textOf(limit).replaceAll("_", ""))];
  let strength: number = STRENGTH.partial;
  if (SIZE_OF.test(subject)) strength = STRENGTH.truthy;
  if (SIZE_OF.test(subject) && isFloor && value + Number(isStrict) <= 1) {
    strength = value + Number(isStrict) <= 0 ? STRENGTH.trivial : STRENGTH.exists;
  }
  const slack = Number.isNaN(value) ? undefined : { sort: isFloor ? "floor" : "cap", amount: isFloor ? -value : value };
  if (!isFloor && /\b[aA]bs\(/.test(subject)) {
    return [{ ...claim(STRENGTH.exact, actual), slack: tolerance(value) }];
  }
  return [{ ...claim(strength, actual, textOf(limit)), slack }];
}

const TYPE_TEST = /^(isinstance|hasattr|callable|Array\.isArray)\(|\.is_(some|ok|err)\(\)$/;
const EMPTY_TEST = /\.(is_empty|is_none|isEmpty|IsZero)\(\)$/;
const EQUALITY_TEST = /(^|\.)(\w*Equals?|is|eq|Is|isDeepStrictEqual)$/;
const PART_TEST = /(^|\.)(includes|contains\w*|(starts|ends)_?with|has\w*|test|match\w*|search|some|any|all|every)$/i;

/** What it claims that an expression is true, or with `holds` false, that it is false. */
export function condition(expression: Node, holds: boolean, resolve: Resolve): Claim[] {
  const node = expression.bare;
  const [first, last] = [node.children[0], node.children.at(-1)!];
  if (isConstant(node)) {
    const alwaysFails = /^(false|0)$/i.test(node.text) === holds && node.role !== "binary";
    return [{ strength: alwaysFails ? STRENGTH.truthy : STRENGTH.trivial, subject: "", expected: "" }];
  }
  if (node.role === "unary" && /^(!|not\b)/.test(node.text)) return condition(last, !holds, resolve);
  if (node.role === "binary" && first !== last) {
    const operator = canonical(node.source.code.slice(first.to, last.from));
    const found = comparison(operator, first, last, holds, resolve);
    if (found) return found;
  }
  const text = textOf(node);
  if (TYPE_TEST.test(text)) {
    const isSetup = /is_ok\(\)$/.test(text) === holds && /is_(ok|err)\(\)$/.test(text);
    return [claim(isSetup ? STRENGTH.truthy : STRENGTH.exists, node)];
  }
  if (EMPTY_TEST.test(text)) return [claim(holds ? STRENGTH.exact : STRENGTH.exists, node)];
  if (/^matches!/.test(text)) return [claim(/,_\)$/.test(text) ? STRENGTH.trivial : STRENGTH.partial, node)];
  if (node.role === "call" && first !== last) {
    const [callee, args] = [textOf(first), last.children];
    if (EQUALITY_TEST.test(callee) && args.length === 2) return equality(args[0], args[1], holds, resolve);
    if (EQUALITY_TEST.test(callee)) return [claim(holds ? STRENGTH.exact : STRENGTH.exists, node)];
    if (PART_TEST.test(callee) && args.length && (callee.includes(".") || /^a(ny|ll)$/.test(callee))) {
      return [containment(args.length > 1 ? args[0] : first.children[0] ?? node, args.at(-1)!, holds)];
    }
  }
  return [claim(STRENGTH.truthy, node)];
}

/** `whole` has `part` in it, or with `holds` false, has not. */
export function containment(whole: Node, part: Node, holds: boolean): Claim {
  const isChoice = whole.bare.role === "list" || isConstant(whole);
  const [subject, expected] = isChoice ? [part, textOf(whole)] : [whole, textOf(part)];
  if (holds && !isChoice && /^r?(""|["/](\.\*|\(\?:\))["/])$/.test(expected)) return claim(STRENGTH.trivial, subject);
  const slack = isChoice ? { sort: "choices", amount: whole.bare.children.length * (holds ? 1 : -1) } : undefined;
  return { ...claim(STRENGTH.partial, subject, holds ? expected : `!${expected}`), slack };
}

function comparison(operator: string, a: Node, b: Node, holds: boolean, resolve: Resolve): Claim[] | undefined {
  if (/^(&&|and|\|\||or)$/.test(operator)) {
    const [left, right] = [a, b].map((side) => condition(side, holds, resolve));
    if (/&&|and/.test(operator) === holds) return [...left, ...right];
    const weakest = Math.min(...[left, right].map((side) => Math.max(...side.map(({ strength }) => strength))));
    const choices = [left, right].reduce((sum, [one]) => sum + (one.slack?.sort === "or" ? one.slack.amount : 1), 0);
    return [{ ...left[0], strength: Math.min(weakest, STRENGTH.partial), slack: { sort: "or", amount: choices } }];
  }
  if (/^(===?|is|!==?|isnot)$/.test(operator)) {
    const isEqual = /^(=+|is)$/.test(operator) === holds;
    return equality(a, b, isEqual, resolve);
  }
  if (/^[<>]=?$/.test(operator)) return bound(a, b, operator[0] === ">" === holds, operator.length === 1 === holds);
  if (/^(not)?in$/.test(operator)) return [containment(b, a, operator === "in" === holds)];
  if (operator === "instanceof") return [claim(STRENGTH.exists, a, textOf(b))];
}
