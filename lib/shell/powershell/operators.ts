import { compileGlob } from "../../base/glob.ts";
import { operate } from "../inline/operators.ts";
import { matches, substitute, TEXT_METHODS } from "../inline/text_methods.ts";
import { bare, concatenate, derived, itemsOf, Pattern, spelling, UNKNOWN, type Value } from "../inline/values.ts";
import { interpolated, objectsOf } from "./objects.ts";

const MAX_RANGE = 10_000;
const ORDERS: Record<string, string> = { gt: ">", ge: ">=", lt: "<", le: "<=" };

/** The value of a binary operator, given by its lower-case name. */
export function applyOperator(operator: string, left: Value, right: Value): Value {
  const [, casing, negation, name] = /^-(c(?!o)|i(?![ns]))?(not)?(\w+)$/.exec(operator) ?? [];
  const ignoreCase = casing !== "c";
  const each = (change: (item: Value) => Value) => itemsOf(left)?.map(change) ?? change(left);
  const pattern = (source: Value, flags: string) =>
    spelling(source) === undefined ? UNKNOWN : new Pattern(spelling(source)!, flags + (ignoreCase ? "i" : ""));
  switch (name ?? operator) {
    case "..": {
      const [from, to] = [left, right].map((end) => Number(spelling(end)));
      const length = Math.abs(to - from) + 1;
      return length <= MAX_RANGE ? Array.from({ length }, (_, index) => from + (to < from ? -index : index)) : UNKNOWN;
    }
    case "+":
      return bare(left) === null ? right : operate("+", left, right);
    case "-":
    case "*":
    case "%":
      return operate(operator, left, right);
    case "f":
      return TEXT_METHODS.format(left, objectsOf(right));
    case "join":
      return spelling(right) === undefined ? derived(undefined, left) : concatenate(objectsOf(left), spelling(right));
    case "split":
      return TEXT_METHODS.split(left, [pattern(right, "")]);
    case "replace": {
      const [from = "", to = ""] = objectsOf(right);
      return each((item) => substitute(item, pattern(from, "g"), to, Infinity));
    }
    case "in":
    case "contains": {
      const [list, item] = name === "in" ? [right, left] : [left, right];
      const results = objectsOf(list).map((other) => compare("eq", other, item, ignoreCase));
      return results.includes(true) ? !negation : results.includes(undefined) ? UNKNOWN : Boolean(negation);
    }
  }
  if (!/^(eq|ne|[gl][te]|like|match)$/.test(name)) return derived(undefined, left, right);
  const holds = (item: Value) => {
    const result = compare(name === "ne" ? "eq" : name, item, right, ignoreCase);
    return result === undefined ? result : result !== (name === "ne" || Boolean(negation));
  };
  // A list on the left is filtered.
  return itemsOf(left)?.filter((item) => holds(item) !== false) ?? holds(left) ?? UNKNOWN;
}

function compare(name: string, left: Value, right: Value, ignoreCase: boolean): boolean | undefined {
  const [text, other] = [left, right].map((side) => spelling(interpolated(side)));
  if (text === undefined || other === undefined) return undefined;
  if (name === "like") return compileGlob(other.replaceAll("\\", "/"), { ignoreCase })(text.replaceAll("\\", "/"));
  if (name === "eq") return ignoreCase ? text.toLowerCase() === other.toLowerCase() : text === other;
  const result = name === "match"
    ? matches(new Pattern(other, ignoreCase ? "i" : ""), text)
    : operate(ORDERS[name], left, typeof left === "number" ? Number(other) : right);
  return typeof result === "boolean" ? result : undefined;
}
