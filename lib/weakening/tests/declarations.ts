// What the code that declares a test says of it: its skips, and the table that it runs through.
import { calleeOf, type Link } from "../chain.ts";
import type { Language } from "../languages/language.ts";
import type { Node } from "../syntax.ts";
import { canonical } from "../text.ts";
import type { Mark } from "./outline.ts";

/** The values of the names that are in scope. */
export type Tables = Map<string, Node>;

/** Stands for the rows of a table that is empty, or of which only a part is used. */
export const NO_ROWS = "";

const SLICE = /(\.(slice|take|skip|filter)\(.*\)|\[-?\d*(:|\.\.)-?\d*\])$/;

/** The condition of an `if`, which is what stands before its first branch. */
export function guardOf(node: Node): Node | undefined {
  const branch = node.children.findIndex((child, at) =>
    at > 1 && (child.role === "block" || node.children[1].role === "wrapper" && at === 2)
  );
  return node.children[branch - 1];
}

/** The rows of the table that an expression is or names. For a loop's header, of the one that it runs through. */
export function rowsOf(node: Node | undefined, tables: Tables, depth = 0): string[] {
  if (!node || depth > 6 || node.role === "function" || node.role === "literal") return [];
  if (node.role === "list" || node.role === "record") {
    return node.children.length ? node.children.map(({ text }) => text) : [NO_ROWS];
  }
  if (node.role === "name") return node.type.includes("Def") ? [] : rowsOf(tables.get(node.text), tables, depth + 2);
  if (SLICE.test(node.text) && node.children.length > 1 && !/Spec|Clause/.test(node.type)) return [NO_ROWS];
  const parts = node.role === "call" && !/^(enumerate|Object\.\w+|sorted|list)\(/.test(node.text)
    ? node.children.slice(0, 1)
    : node.role === "member"
    ? node.children.slice(0, 1)
    : node.children.slice(-1);
  return parts.flatMap((part) => rowsOf(part, tables, depth + 1));
}

/** What `it.skip.each(rows)("name", { only: true }, run)` says besides the test itself. */
export function marksOfCall(
  node: Node,
  links: Link[],
  language: Language,
  tables: Tables,
): { skips: Mark[]; only?: Mark; cases: string[] } {
  const options = links.at(-1)!.args?.filter(({ role }) => role === "record")
    .flatMap(({ children }) => children.filter((option) => !option.find("function").length)) ?? [];
  const parts = [calleeOf(links), ...options.map(({ text }) => text)];
  const marksBy = (pattern?: RegExp): Mark[] =>
    parts.filter((code) => pattern?.test(canonical(code))).map((code) => {
      const test = links.find(({ name }) => /[iI]f$/.test(name))?.args?.[0]?.text ?? /:(.*)/s.exec(code)?.[1].trim();
      return { code, line: node.line, isConditional: test !== undefined && !/^(true|false|["'`].*)$/.test(test) };
    });
  const table = links.find(({ name }) => name === "each" || name === "for")?.args?.[0];
  return { skips: marksBy(language.skipMark), only: marksBy(language.onlyMark)[0], cases: rowsOf(table, tables) };
}
