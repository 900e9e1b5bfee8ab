// The operators that `test` and `[[` share.
import type { Arg } from "../program.ts";
import type { Call } from "./call.ts";
import { isSure, type Truth } from "./truth.ts";

const NUMERIC: Record<string, (a: number, b: number) => boolean> = {
  "-eq": (a, b) => a === b,
  "-ne": (a, b) => a !== b,
  "-lt": (a, b) => a < b,
  "-le": (a, b) => a <= b,
  "-gt": (a, b) => a > b,
  "-ge": (a, b) => a >= b,
};

export async function testUnary(operator: string, operand: Arg, call: Call): Promise<Truth> {
  if (!isSure(operand)) return undefined;
  if (operator === "-n" || operator === "-z") return (operand.text === "") === (operator === "-z");
  if (operator === "-v") {
    return call.state.variables.get(operand.text)?.open ? undefined : call.state.get(operand.text) && true;
  }
  const isLink = operator === "-L" || operator === "-h";
  const { tree } = call, path = call.path(operand, !isLink);
  if (path === undefined || !tree.certain || !/^-[aefdLhsrwx]$/.test(operator) || /^\/(dev|proc|sys)\//.test(path)) {
    return undefined;
  }
  const kind = operand.text ? tree.kind(path) : undefined;
  if (!kind || isLink) return kind === "link";
  if (operator === "-f" || operator === "-d") return kind === (operator === "-f" ? "file" : "folder");
  if (operator === "-e" || operator === "-a") return true;
  const info = tree.info(path);
  if (operator === "-s") {
    return info ? info.size > 0 : await tree.text(path).then((text) => text === undefined ? text : !!text);
  }
  // `chmod` is not followed, so only a permission that is already there counts as sure.
  return (info?.mode ?? 0) & { "-r": 0o400, "-w": 0o200, "-x": 0o100 }[operator]! ? true : undefined;
}

export function testBinary(left: Arg, operator: string, right: Arg, call: Call): Truth {
  if (!isSure(left) || !isSure(right)) return undefined;
  const [a, b] = [left.text, right.text];
  if (operator.endsWith("=")) return (a === b) !== (operator === "!=");
  if (operator === "<" || operator === ">") return operator === "<" ? a < b : a > b;
  if (Object.hasOwn(NUMERIC, operator)) {
    return [a, b].every((text) => /^[+-]?\d+$/.test(text.trim())) ? NUMERIC[operator](Number(a), Number(b)) : undefined;
  }
  const { tree } = call;
  const [first, second] = [left, right].map((side) => tree.info(call.path(side) ?? "")?.mtime?.getTime());
  if (operator === "-ef" || !tree.certain || !first || !second || first === second) return undefined;
  return (first > second) === (operator === "-nt");
}
