// Every grammar's tree in one vocabulary, so that what reads tests is written once.
import type { Parser, Tree, TreeCursor } from "@lezer/common";

export type Role =
  | "assignment"
  | "assert"
  | "binary"
  | "block"
  | "branch"
  | "call"
  | "class"
  | "comment"
  | "decorated"
  | "decorator"
  | "exit"
  | "function"
  | "if"
  | "list"
  | "literal"
  | "loop"
  /** A macro's definition, and a use of one whose arguments are not parsed. */
  | "macro"
  | "macroCall"
  | "member"
  | "name"
  | "record"
  | "statement"
  | "throw"
  | "try"
  | "unary"
  | "with"
  /** Stands for the expression inside it: parentheses, `await`, type arguments. */
  | "wrapper";

/** How to parse a language. */
export interface Grammar {
  load(path: string): Promise<Parser>;
  /** The grammar's node types, separated by spaces, for each role. */
  roles: Partial<Record<Role, string>>;
  /** Respells what the grammar cannot parse. Every position must stay where it is. */
  mend?(text: string): string;
  /** Where a declaration starts at the top level. A file with errors is parsed in these pieces, to contain them. */
  restart: RegExp;
}

const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ";", ".", ":", "::", "?."]);

/** The trees of a text, each with the position at which it starts. */
function parse(text: string, parser: Parser, restart: RegExp): [Tree, number][] {
  const whole = parser.parse(text);
  const cursor = whole.cursor();
  while (!cursor.type.isError) if (!cursor.next()) return [[whole, 0]];
  const starts = [0, ...[...text.matchAll(restart)].map(({ index }) => index).filter((index) => index > cursor.from)];
  return starts.length > 1
    ? starts.map((start, at) => [parser.parse(text.slice(start, starts[at + 1])), start])
    : [[whole, 0]];
}

/** A parsed file. */
export class Source {
  /** The text with its comments blanked. */
  readonly code: string;
  readonly root: Node;
  #lineStarts?: number[];

  constructor(readonly text: string, parser: Parser, grammar: Grammar) {
    const roles = new Map(
      Object.entries(grammar.roles).flatMap(([role, types]) => types.split(" ").map((type) => [type, role as Role])),
    );
    const pieces: string[] = [];
    let copied = 0;
    const convert = (cursor: TreeCursor, start: number): Node => {
      const node = new Node(this, cursor.name, roles.get(cursor.name), start + cursor.from, start + cursor.to);
      if (!cursor.firstChild()) return node;
      do {
        if (roles.get(cursor.name) === "comment") {
          pieces.push(text.slice(copied, start + cursor.from), " ".repeat(cursor.to - cursor.from));
          copied = start + cursor.to;
        } else if (!PUNCTUATION.has(cursor.name) && cursor.to > cursor.from) node.children.push(convert(cursor, start));
      } while (cursor.nextSibling());
      cursor.parent();
      return regrouped(node);
    };
    // Operators are read while the tree is built, before the comments are known.
    this.code = text;
    const [first, ...others] = parse(grammar.mend?.(text) ?? text, parser, grammar.restart)
      .map(([tree, start]) => convert(tree.cursor(), start));
    this.root = first;
    for (const { children } of others) first.children.push(...children);
    this.code = pieces.join("") + text.slice(copied);
  }

  lineAt(offset: number): number {
    const starts = this.#lineStarts ??= [0, ...[...this.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

/** A node without comments and punctuation. Keywords and operators are children. */
export class Node {
  readonly children: Node[] = [];

  constructor(
    readonly source: Source,
    readonly type: string,
    readonly role: Role | undefined,
    readonly from: number,
    readonly to: number,
  ) {}

  get text(): string {
    return this.source.code.slice(this.from, this.to);
  }

  get line(): number {
    return this.source.lineAt(this.from);
  }

  /** The expression itself, without parentheses, `await` or a cast. */
  get bare(): Node {
    const isCast = this.role === "binary" && /^(as|satisfies)$/.test(this.children[1]?.type);
    if (this.role !== "wrapper" && !isCast) return this;
    return this.children.find((child) => child.type !== "await")?.bare ?? this;
  }

  /** The nearest nodes with a role, this one included. */
  find(role: Role): Node[] {
    return this.role === role ? [this] : this.children.flatMap((child) => child.find(role));
  }
}

const LOOSEST_FIRST = [/^(\|\||or)$/, /^(&&|and)$/, /^not$/, /^([!=]==?|[<>]=?|in|is)$/];

/** How tightly an operator binds, as far as that matters to an assertion. */
function precedenceOf({ role, children }: Node): number {
  if (role !== "binary" && role !== "unary") return Infinity;
  const operator = children[role === "unary" ? 0 : 1]?.text;
  const rank = LOOSEST_FIRST.findIndex((pattern) =>
    pattern.test(role === "binary" && operator === "not" ? "in" : operator)
  );
  return rank >= 0 ? rank : LOOSEST_FIRST.length + Number(role === "unary");
}

function rebuilt({ source, type, role }: Node, children: Node[], from: number, to: number): Node {
  const node = new Node(source, type, role, from, to);
  node.children.push(...children);
  return regrouped(node);
}

/** Corrects Go's grammar, which reads `a != b.c` as `(a != b).c`, and Python's, with `not (a or b)` for `not a or b`. */
function regrouped(node: Node): Node {
  const { children, from, to, role } = node;
  const [first, last] = [children[0], children.at(-1)!];
  const takesLeft = role === "binary" || role === "member" || role === "call" || node.type === "IndexExpr";
  if (takesLeft && children.length > 1 && first.children.length > 1 && precedenceOf(first) < precedenceOf(node)) {
    const operand = first.children.at(-1)!;
    const inner = rebuilt(node, [operand, ...children.slice(1)], operand.from, to);
    return rebuilt(first, [...first.children.slice(0, -1), inner], from, to);
  }
  if (
    role === "unary" && last?.role === "binary" && last.children.length > 2 && precedenceOf(last) < precedenceOf(node)
  ) {
    const [operand, ...rest] = last.children;
    return rebuilt(last, [rebuilt(node, [first, operand], from, operand.to), ...rest], from, to);
  }
  return node;
}
