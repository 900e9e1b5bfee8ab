// Every language is read into this one tree, so that one evaluator serves them all.

/** A statement or an expression. */
export type Node =
  | { type: "unknown" }
  | { type: "literal"; value: string | number | boolean | null }
  | { type: "regex"; source: string; flags: string }
  | { type: "name" | "module" | "importAll"; name: string }
  | { type: "template" | "list" | "block"; items: Node[] }
  | { type: "record"; entries: [key: Node, value: Node][] }
  | { type: "spread"; value: Node }
  | { type: "member"; object: Node; key: Node }
  | { type: "call"; callee: Node; args: Node[]; named?: [string, Node][] }
  | { type: "operator"; operator: string; operands: Node[] }
  | { type: "assign"; target: Node; value: Node; declares?: boolean }
  | { type: "function"; parameters: Node[]; body: Node }
  | { type: "if"; test: Node; then: Node; otherwise?: Node }
  | { type: "each"; target: Node; source: Node; body: Node }
  | { type: "while"; test: Node; body: Node; step?: Node }
  | { type: "try"; body: Node; handlers: Node[]; cleanup?: Node }
  | { type: "jump"; kind: Jump; value?: Node }
  | { type: "mayJump"; kind: Jump; unless?: Node };

/** A way to leave a function, a loop, one round of a loop, or the script. */
export type Jump = "return" | "break" | "continue" | "exit";

/** Code whose value is not worked out. */
export const UNKNOWN_NODE: Node = { type: "unknown" };

/** Thrown when code is nested too deeply, or runs too long, to be followed. */
export class LimitError extends Error {}

const MAX_DEPTH = 100;
let depth = 0;

/** Runs one level of a recursive reader, and stops before the stack would. */
export function nested<T>(read: () => T): T {
  if (depth >= MAX_DEPTH) throw new LimitError(`it is nested more than ${MAX_DEPTH} levels deep`);
  depth++;
  try {
    return read();
  } finally {
    depth--;
  }
}

/** A constant. */
export function literal(value: string | number | boolean | null): Node {
  return { type: "literal", value };
}

/** Steps that run in order. Its value is that of the last. */
export function block(...items: Node[]): Node {
  return { type: "block", items };
}

/** `object.key`. */
export function member(object: Node, key: string): Node {
  return { type: "member", object, key: literal(key) };
}

/** A call of the library function `name`, whatever variables the code has. */
export function libraryCall(name: string, ...args: Node[]): Node {
  return { type: "call", callee: { type: "module", name }, args };
}

/** An operator applied to its operands. */
export function operation(operator: string, ...operands: Node[]): Node {
  return { type: "operator", operator, operands };
}

/** Code that may or may not run. */
export function perhaps(then: Node): Node {
  return { type: "if", test: UNKNOWN_NODE, then };
}

/** What follows, up to where that jump lands, is not sure to run. Only a script file's reader cares. */
export function mayJump(kind: Jump, unless?: Node): Node {
  return { type: "mayJump", kind, unless };
}

/** A variable, or else the library's name. */
export function variable(name: string): Node {
  return { type: "name", name };
}

/** `++` or `--`, before or after its target. */
export function increment(operator: string, target: Node): Node {
  return { type: "assign", target, value: operation(operator[0], target, literal(1)) };
}

/** Statements whose functions can be called above their declaration. */
export function hoisted(items: Node[]): Node {
  const isFunction = (node: Node) => node.type === "assign" && node.value.type === "function";
  return { type: "block", items: [...items.filter(isFunction), ...items] };
}

/** `if`, any number of `else if`, and `else`. */
export function ifChain(arms: [test: Node, then: Node][], last: Node): Node {
  return arms.reduceRight((otherwise, [test, then]) => ({ type: "if", test, then, otherwise }), last);
}

/** The first round of a `do` loop, which a `break` can leave. */
export function firstRound(body: Node): Node {
  return { type: "each", target: UNKNOWN_NODE, source: { type: "list", items: [UNKNOWN_NODE] }, body };
}

/** A `switch`, each of whose cases may run. The loop is there for a `break` to leave. */
export function switchOf(subject: Node, cases: Node[]): Node {
  return block(subject, { type: "while", test: UNKNOWN_NODE, body: { type: "block", items: cases.map(perhaps) } });
}

/** A class is not modelled: each of its methods counts as called, with arguments that are not known. */
export function classOf(members: Node[]): Node {
  const args = members.map((node) => node.type === "assign" ? node.value : node);
  return block({ type: "call", callee: UNKNOWN_NODE, args }, UNKNOWN_NODE);
}
