// The one place that names the parser of regular expressions. Deno cannot read its type declarations, so the part of
// its tree that is used is described here.
import * as regexpp from "@eslint-community/regexpp";

/** A node of an expression's syntax tree. */
export type PatternNode =
  & { raw: string; parent: PatternNode | null }
  & (
    | { type: "Pattern" | "Group" | "CapturingGroup"; alternatives: Alternative[] }
    | { type: "Alternative"; elements: PatternNode[] }
    | { type: "Assertion"; kind: string; alternatives?: Alternative[] }
    | { type: "Quantifier"; min: number; max: number; element: PatternNode }
    | { type: "Backreference"; resolved: PatternNode | PatternNode[] }
    | { type: "Character"; value: number }
    | { type: "CharacterClass" | "CharacterSet" | "Modifiers" }
  );

/** One of the choices between `|`. */
export type Alternative = { elements: PatternNode[] };

/** Every node of an expression's tree, starting with its root. */
export function patternNodes(expression: RegExp): PatternNode[] {
  const nodes: PatternNode[] = [];
  const visitor = new Proxy({}, {
    get: (_, name) => String(name).endsWith("Enter") ? (node: PatternNode) => nodes.push(node) : undefined,
  });
  regexpp.visitRegExpAST(regexpp.parseRegExpLiteral(expression).pattern, visitor);
  return nodes;
}

/** The choices of a group, a lookaround or the whole expression. Other nodes have none. */
export function choicesOf(node: PatternNode): Alternative[] | undefined {
  return "alternatives" in node ? node.alternatives : undefined;
}
