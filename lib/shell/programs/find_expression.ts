import type { Arg } from "../program.ts";
import { toArg } from "../stream.ts";

/** A test or an action of `find`. */
export interface Primary {
  name: string;
  args: Arg[];
  /** An `-exec` that ends in `+`. */
  batched?: boolean;
}

export type Expression = Primary | { operator: "and" | "or" | "," | "not"; left: Expression; right?: Expression };

/** A parsed command line of `find`. */
export interface Find {
  roots: Arg[];
  expression: Expression;
  primaries: Primary[];
  depths: { min: number; max: number };
  depthFirst: boolean;
  /** A root that is a symlink is followed. */
  follows: boolean;
  extended: boolean;
  /** False when a word is out of place or not known, so that what matches cannot be told. */
  valid: boolean;
}

const TAKES_ONE =
  /^-(i?(name|path|wholename|regex|lname)|x?type|size|perm|[acm](time|min)|[ac]?newer\w*|user|group|[ug]id|links|inum|samefile|fstype|m(ax|in)depth|regextype|printf|fprint0?|fls)$/;
const ACTS = /^-(delete|exec|execdir|ok|okdir|f?print[0f]?|f?ls|quit)$/;

export function parseFind(args: Arg[]): Find {
  const isExpression = ({ text }: Arg) => /^(-.|[(!]$)/.test(text);
  let at = 0;
  while (/^-([HLPEsx]|O\d)$/.test(args[at]?.text)) at++;
  const leading = args.slice(0, at).map(({ text }) => text), roots: Arg[] = [], primaries: Primary[] = [];
  while (at < args.length && !isExpression(args[at])) roots.push(args[at++]);
  let valid = true;
  const next = (...texts: string[]) => texts.includes(args[at]?.text) && ++at > 0;

  const primary = (): Expression => {
    if (next("!", "-not")) return { operator: "not", left: primary() };
    if (next("(")) {
      const inner = list();
      if (!next(")")) valid = false;
      return inner;
    }
    const name = args[at++]?.text ?? "", node: Primary = { name, args: [] };
    if (/^-(exec|ok)/.test(name)) {
      const ends = () => args[at].text === ";" || (args[at].text === "+" && args[at - 1].text === "{}");
      while (at < args.length && !ends()) node.args.push(args[at++]);
      node.batched = args[at++]?.text === "+";
    } else {
      node.args = args.slice(at, at += name === "-fprintf" ? 2 : Number(TAKES_ONE.test(name)));
      if (name[0] !== "-" || node.args.some(({ known }) => !known && !/time|min|newer/.test(name))) valid = false;
    }
    if (at > args.length) valid = false;
    primaries.push(node);
    return node;
  };
  const chain = (operator: "and" | "or" | ",", operand: () => Expression, goesOn: () => boolean) => (): Expression => {
    let left = operand();
    while (goesOn()) left = { operator, left, right: operand() };
    return left;
  };
  const all = chain(
    "and",
    primary,
    () => next("-a", "-and") || (at < args.length && !/^(-or?|[),])$/.test(args[at].text)),
  );
  const list = chain(",", chain("or", all, () => next("-o", "-or")), () => next(","));

  let expression: Expression = at < args.length ? list() : { name: "-true", args: [] };
  if (!primaries.some(({ name }) => ACTS.test(name))) {
    expression = { operator: "and", left: expression, right: { name: "-print", args: [] } };
  }
  const setting = (name: string) => primaries.findLast((primary) => primary.name === name)?.args[0]?.text;
  return {
    roots: roots.length ? roots : [toArg(".")],
    expression,
    primaries,
    depths: { min: Number(setting("-mindepth") ?? 0), max: Number(setting("-maxdepth") ?? Infinity) },
    depthFirst: primaries.some(({ name }) => /^-(d|depth|delete)$/.test(name)),
    follows: leading.includes("-L") || leading.includes("-H"),
    extended: leading.includes("-E") || /extended|egrep|awk/.test(setting("-regextype") ?? ""),
    valid: valid && at >= args.length,
  };
}
