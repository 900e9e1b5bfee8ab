import type { TestBinaryExpression, TestExpression } from "unbash";
import type { Arg } from "../program.ts";
import { toArg } from "../stream.ts";
import { compileRegex, escapeRegex } from "../text/regex.ts";
import type { Call } from "./call.ts";
import { compileBashPattern } from "./patterns.ts";
import { testBinary, testUnary } from "./tests.ts";
import { and, isSure, not, or, type Truth } from "./truth.ts";
import { indexedArray, unknown } from "./variables.ts";
import { calculate, expandPattern, expandText } from "./words.ts";

/** Decides a `[[ ... ]]`. */
export async function decideCondition(node: TestExpression, call: Call): Promise<Truth> {
  switch (node.type) {
    case "TestGroup":
      return decideCondition(node.expression, call);
    case "TestNot": {
      const truth = await decideCondition(node.operand, call);
      return node.negations.length % 2 ? not(truth) : truth;
    }
    case "TestLogical": {
      const settled = node.operator === "||";
      let truth: Truth = !settled;
      for (const operand of node.operands) {
        if (truth !== settled) truth = (settled ? or : and)(truth, await decideCondition(operand, call));
      }
      return truth;
    }
    case "TestUnary":
      return testUnary(node.operator, await expandText(node.operand, call.state, call.frame), call);
    case "TestBinary":
      return compare(node, call);
  }
}

async function compare({ operator, left, right }: TestBinaryExpression, call: Call): Promise<Truth> {
  const { state, frame } = call, subject = await expandText(left, state, frame);
  if (operator === "=~") return search(subject, await expandPattern(right, state, frame, escapeRegex), call);
  if (operator.endsWith("=")) {
    const pattern = await expandPattern(right, state, frame);
    if (!isSure(subject) || !isSure(pattern)) return undefined;
    return compileBashPattern(pattern.text, state.flags.has("nocasematch"))(subject.text) !== (operator === "!=");
  }
  const sides = [subject, await expandText(right, state, frame)];
  for (const [at, side] of /^-(eq|ne|[lg][te])$/.test(operator) ? sides.entries() : []) {
    const value = isSure(side) ? await calculate(side.text, state, frame) : undefined;
    sides[at] = { text: String(value), known: value !== undefined };
  }
  return testBinary(sides[0], operator, sides[1], call);
}

function search(subject: Arg, pattern: Arg, { state }: Call): Truth {
  const regex = isSure(subject) && isSure(pattern)
    ? compileRegex(pattern.text, "extended", state.flags.has("nocasematch"))
    : undefined;
  const match = regex?.find(subject.text);
  const groups = match === undefined
    ? [unknown("BASH_REMATCH")]
    : (match?.groups ?? []).map((group) => toArg(group ?? ""));
  const values = groups.map((group) => ({ ...group, origins: subject.origins }));
  state.variables.set("BASH_REMATCH", { ...indexedArray(values), open: match === undefined });
  return match === undefined ? match : match !== null;
}
