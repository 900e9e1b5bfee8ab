import type { ArithmeticBinary, ArithmeticExpression, ArithmeticUnary } from "unbash";
import { toArg } from "../stream.ts";
import { type Expander, wordOf } from "./fields.ts";
import { isSure } from "./truth.ts";
import { lookUp, setItem, unknown } from "./variables.ts";

type Value = number | undefined;

const bitwise = (apply: (a: bigint, b: bigint) => bigint) => (a: number, b: number) =>
  Number(apply(BigInt(a), BigInt(b)));

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "&": bitwise((a, b) => a & b),
  "|": bitwise((a, b) => a | b),
  "^": bitwise((a, b) => a ^ b),
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => !!a && !!b,
  "||": (a, b) => !!a || !!b,
  ",": (_, b) => b,
};

/** The value of an expression, with its assignments made. Undefined when it is not known. */
export async function evaluateArithmetic(
  node: ArithmeticExpression | string | undefined,
  expander: Expander,
): Promise<Value> {
  if (node === undefined) return 0;
  if (typeof node === "string") return fromText(node.trim(), expander);
  switch (node.type) {
    case "ArithmeticGroup":
      return evaluateArithmetic(node.expression, expander);
    case "ArithmeticTernary": {
      const test = await evaluateArithmetic(node.test, expander);
      if (test !== undefined) return evaluateArithmetic(test ? node.consequent : node.alternate, expander);
      await evaluateArithmetic(node.consequent, expander);
      return void await evaluateArithmetic(node.alternate, expander);
    }
    case "ArithmeticUnary":
      return unary(node, expander);
    case "ArithmeticBinary":
      return binary(node, expander);
    case "ArithmeticCommandExpansion":
    case "ArithmeticWord": {
      const text = node.type === "ArithmeticWord" ? node.value : node.text;
      if (/^\d[\w#]*$/.test(text)) return literal(text);
      const value = node.type === "ArithmeticWord" && node.parts && !/^[a-z_]\w*\[/i.test(text)
        ? wordOf(await expander.pieces({ ...node, type: "Word", text, parts: node.parts }, true))
        : /^\w+$/.test(text)
        ? await scalar(text, expander)
        : await expander.source(/^[a-z_]/i.test(text) ? `\${${text}}` : text);
      return isSure(value) ? expander.calculate(value.text) : undefined;
    }
  }
}

/** A counter that was never set starts at zero. Only an upper-case name is likely to be inherited. */
async function scalar(name: string, { shell }: Expander) {
  const variable = await lookUp(name, shell);
  return variable || /[a-z]/.test(name) ? variable?.items.get("0") ?? toArg("0") : unknown(name);
}

async function fromText(text: string, expander: Expander): Promise<Value> {
  if (/^(\d[\w#]*)?$/.test(text)) return literal(text);
  const { commands, errors } = (await import("unbash")).parse(`((${text}))`), command = commands[0]?.command;
  return !errors?.length && command?.type === "ArithmeticCommand"
    ? evaluateArithmetic(command.expression, expander)
    : undefined;
}

function literal(text: string): Value {
  const [base, digits] = text.split("#");
  return exact(digits ? parseInt(digits, Number(base)) : /^0\d/.test(text) ? Number(`0o${text}`) : Number(text));
}

function exact(value: number | boolean): Value {
  return Number.isSafeInteger(Number(value)) ? Number(value) + 0 : undefined;
}

function apply(operator: string, a: Value, b: Value): Value {
  return a === undefined || b === undefined || !OPERATORS[operator] ? undefined : exact(OPERATORS[operator](a, b));
}

async function unary({ operator, operand, prefix }: ArithmeticUnary, expander: Expander): Promise<Value> {
  const value = await evaluateArithmetic(operand, expander);
  if (operator.length === 2) {
    const changed = await store(operand, apply(operator[0], value, 1), expander);
    return prefix ? changed : value;
  }
  return operator === "!"
    ? apply("==", value, 0)
    : operator === "~"
    ? apply("-", -1, value)
    : apply(operator, 0, value);
}

async function binary({ operator, left, right }: ArithmeticBinary, expander: Expander): Promise<Value> {
  if (operator === "=") return store(left, await evaluateArithmetic(right, expander), expander);
  const a = await evaluateArithmetic(left, expander);
  if (operator === "&&" && a === 0) return 0;
  if (operator === "||" && a) return 1;
  const b = await evaluateArithmetic(right, expander);
  return OPERATORS[operator] ? apply(operator, a, b) : store(left, apply(operator.slice(0, -1), a, b), expander);
}

async function store(target: ArithmeticExpression, value: Value, expander: Expander): Promise<Value> {
  const [, name, index] = (target.type === "ArithmeticWord" && /^(\w+)(?:\[(.*)\])?$/s.exec(target.value)) || [];
  if (!name) return undefined;
  const key = index ? (await expander.calculate(index))?.toString() : "0";
  setItem(expander.shell, name, key, value === undefined ? unknown(name) : toArg(String(value)));
  return value;
}
