// From a Lezer grammar's concrete syntax to the evaluator's tree. Lezer recovers from errors, so the calls around a
// part that the shell left unexpanded are still found.
import type { Parser } from "@lezer/common";
import type { Deadline } from "../../base/errors.ts";
import { block, LimitError, literal, mayJump, type Node, UNKNOWN_NODE } from "./tree.ts";

const MAX_NESTING = 1000;
/** The grammars lack a bare `yield`, `catch (error: T)` and `export { type T }`, but read on rightly after each. */
const GAPS = /^(Yield\w+|CatchClause|ExportGroup)$/;
const ESCAPE = /\\(?:(?:x|u\{?|U)((?<=x)\w{2}|(?<=u)\w{4}|(?<=U)\w{8}|(?<=\{)\w+\})|([0-7]{1,3})|[^])/g;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", v: "\v", "\n": "" };

/** A node of the grammar, under the grammar's name for it. Keywords and marks are nodes too. */
export interface Syntax {
  name: string;
  text: string;
  from: number;
  parent?: Syntax;
  parts: Syntax[];
  /** What it means. Keywords and marks have none. */
  node?: Node;
}

/** Gives the meaning of one kind of node, whose parts have theirs already. */
export type Rule = (parts: Syntax[], syntax: Syntax) => Node;

/** Makes a language's `parse`. A node without a rule means its parts in order, and `ignored` ones are left out. */
export function translator(
  parser: Parser,
  rules: Record<string, Rule>,
  ignored: RegExp,
): (code: string, deadline: Deadline) => Node {
  return (source, deadline) => {
    // The languages pass over a byte order mark and a page break, and read CRLF as LF. The grammars do not.
    const code = source.replace(/^[\uFEFF\f]|\r(?=\n)/gm, ""), parse = parser.startParse(code);
    let tree, hasError = false, nesting = 0, current: Syntax = { name: "", text: code, from: 0, parts: [] };
    while (!(tree = parse.advance())) deadline();
    tree.iterate({
      enter({ name, from, to }) {
        if (ignored.test(name)) return false;
        // A chain such as `a.b.c` is deep, but starts in one place.
        if (from > current.from && ++nesting > MAX_NESTING) {
          throw new LimitError(`it is nested more than ${MAX_NESTING} levels deep`);
        }
        current = { name, text: code.slice(from, to), from, parent: current, parts: [] };
      },
      leave({ name, type }) {
        const syntax = current, { parts } = syntax, items = nodesOf(parts);
        hasError ||= type.isError && !GAPS.test(syntax.parent!.name);
        if (type.isError) syntax.node = { type: "block", items: [...items, UNKNOWN_NODE] };
        else if (Object.hasOwn(rules, name)) syntax.node = rules[name](parts, syntax);
        else if (items.length) syntax.node = items.length === 1 ? items[0] : { type: "block", items };
        current = syntax.parent!;
        current.parts.push(syntax);
        if (syntax.from > current.from) nesting--;
      },
    });
    return hasError ? block(mayJump("exit"), single(current.parts)) : single(current.parts);
  };
}

/** The meanings of the parts that have one. */
export function nodesOf(parts: Syntax[]): Node[] {
  return parts.flatMap(({ node }) => node ?? []);
}

/** The one expression among `parts`. An error can leave none or several, and then its value is not known. */
export function single(parts: Syntax[] = []): Node {
  const items = nodesOf(parts);
  return items.length === 1 ? items[0] : { type: "block", items: [...items, UNKNOWN_NODE] };
}

/** The first part of that name. */
export function find(parts: Syntax[], ...names: string[]): Syntax | undefined {
  return parts.find(({ name }) => names.includes(name));
}

/** The parts inside the first part of that name. */
export function inside(parts: Syntax[], ...names: string[]): Syntax[] {
  return find(parts, ...names)?.parts ?? [];
}

/** The runs of parts between separators. */
export function split(parts: Syntax[], ...separators: string[]): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const part of parts) {
    if (separators.includes(part.name)) runs.push([]);
    else runs.at(-1)!.push(part);
  }
  return runs;
}

/** The items of a list with commas. */
export function commaSeparated(parts: Syntax[]): Syntax[][] {
  return split(parts, ",").filter((item) => item.some(({ node }) => node));
}

/** A string's text between quotes of these lengths, with the parts named `hole` put in. */
export function stringOf(
  syntax: Syntax,
  open: number,
  close: number,
  decode: (text: string) => string,
  hole = "",
): Node {
  const items: Node[] = [];
  let at = open;
  for (const part of syntax.parts.filter(({ name }) => name === hole)) {
    items.push(literal(decode(syntax.text.slice(at, part.from - syntax.from))), single([part]));
    at = part.from - syntax.from + part.text.length;
  }
  const rest = literal(decode(syntax.text.slice(at, -close)));
  return items.length ? { type: "template", items: [...items, rest] } : rest;
}

/** Decodes the escapes that the languages share. `other` is given any other character that follows a backslash. */
export function unescaped(text: string, other: (char: string) => string): string {
  return text.replace(ESCAPE, (escape, hex?: string, octal?: string) => {
    const code = hex ? parseInt(hex, 16) : parseInt(octal ?? "", 8);
    return code <= 0x10ffff ? String.fromCodePoint(code) : ESCAPED[escape[1]] ?? other(escape.slice(1));
  });
}
