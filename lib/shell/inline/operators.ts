import { joinPaths } from "./path_text.ts";
import {
  bare,
  concatenate,
  derived,
  FilePath,
  itemsOf,
  MAX_SIZE,
  Pattern,
  spelling,
  Traced,
  traceOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import { matches } from "./text_methods.ts";

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "//": (left, right) => Math.floor(left / right),
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "|": (left, right) => left | right,
};

/** The value of a binary operator that evaluates both sides. */
export function operate(operator: string, left: Value, right: Value): Value {
  const [a, b] = [bare(left), bare(right)];
  if (typeof a === "number" && typeof b === "number" && operator in ARITHMETIC) return ARITHMETIC[operator](a, b);
  if (operator === "+" && Array.isArray(a)) return derived([...a, ...itemsOf(right) ?? [right]], left);
  if (operator === "+" || operator === ".") return concatenate([left, right]);
  if (operator === "/") return joinPaths([left, right], (text) => new FilePath(text));
  if (operator === "%" && typeof a === "string") return fill(a, /%[sd]/, itemsOf(right) ?? [right]);
  if (operator === "*" && typeof a === "string" && typeof b === "number" && b >= 0 && a.length * b < MAX_SIZE) {
    return derived(a.repeat(b), left);
  }
  if (operator === "=~" && b instanceof Pattern) return matches(b, left);
  if (operator === "in" || operator === "!in") return negatedIf(operator === "!in", contains(right, left));
  if (/^(!==?|ne)$/.test(operator)) return negatedIf(true, equals(left, right));
  if (/^(===?|is|eq)$/.test(operator)) return equals(left, right);
  if (!/^[<>]=?$/.test(operator)) return new Traced(undefined, traceOf([left, right]));
  if (typeof a !== typeof b || (typeof a !== "number" && typeof a !== "string")) return UNKNOWN;
  return a === b ? operator.endsWith("=") : a < b! === (operator[0] === "<");
}

function negatedIf(negated: boolean, truth: Value): Value {
  return typeof truth === "boolean" ? truth !== negated : truth;
}

function fill(format: string, hole: RegExp, values: Value[]): Value {
  const parts = format.split(hole);
  if (parts.length !== values.length + 1) return derived(undefined, values);
  return concatenate(parts.flatMap((part, index) => [part, values[index] ?? ""]));
}

function equals(left: Value, right: Value): Value {
  const [a, b] = [left, right].map((side) => spelling(side) ?? bare(side));
  const isPlain = (value: unknown) => value === null || typeof value === "string" || typeof value === "boolean";
  return isPlain(a) && isPlain(b) ? a === b : UNKNOWN;
}

/** Whether a text, a list or a dictionary holds `item`. */
export function contains(holder: Value, item: Value): Value {
  const plain = bare(holder), text = spelling(item);
  if (text === undefined) return UNKNOWN;
  if (typeof plain === "string") return plain.includes(text);
  if (plain instanceof Map) return plain.has(text);
  if (!Array.isArray(plain)) return UNKNOWN;
  const results = plain.map((other) => equals(other, item));
  return results.includes(true) || (results.includes(UNKNOWN) && UNKNOWN);
}
