// What the nodes of `@lezer/python` mean. Its `python.grammar` gives the parts of each.
import "../../base/lezer.ts";
import { parser } from "@lezer/python";
import {
  commaSeparated,
  find,
  inside,
  nodesOf,
  type Rule,
  single,
  split,
  stringOf,
  type Syntax,
  translator,
  unescaped,
} from "./syntax.ts";
import {
  block,
  classOf,
  ifChain,
  libraryCall,
  literal,
  mayJump,
  member,
  type Node,
  operation,
  perhaps,
  UNKNOWN_NODE,
  variable,
} from "./tree.ts";
import { byName } from "./values.ts";

const IGNORED = /^(Comment|TypeDef|TypeParamList|TypeDefinition)$/;
const OPERATORS: Record<string, string> = { "not in": "!in", "is not": "!=" };

/** For each function, the names that it declares `global` or `nonlocal`. */
const outerNames = new WeakMap<Syntax, string[]>();

function enclosingFunction(syntax: Syntax): Syntax {
  while (syntax.parent && syntax.name !== "FunctionDefinition") syntax = syntax.parent;
  return syntax;
}

function assign(target: Node, value: Node, statement: Syntax): Node {
  const isOuter = target.type === "name" && outerNames.get(enclosingFunction(statement))?.includes(target.name);
  return { type: "assign", target, value, declares: isOuter ? false : undefined };
}

/** An argument, a parameter or an item of a list, which may have a star before it or a default after it. */
function element(parts: Syntax[]): Node {
  if (find(parts, "for")) return comprehension(parts);
  if (find(parts, "*", "**")) return { type: "spread", value: single(parts) };
  const [target, value] = split(parts, "AssignOp");
  return value ? { type: "assign", target: single(target), value: single(value) } : single(target);
}

const list = (parts: Syntax[]): Node => ({ type: "list", items: commaSeparated(parts).map(element) });
const tuple = (parts: Syntax[] = []) => find(parts, ",") ? list(parts) : single(parts);

/** The stretches that start with one of the keywords, each with its keyword. */
function clauses(parts: Syntax[], ...keywords: string[]): [keyword: string, parts: Syntax[]][] {
  const runs = split(parts, ...keywords).slice(1);
  return parts.filter(({ name }) => keywords.includes(name)).map(({ name }, index) => [name, runs[index]]);
}

const head = (clause: Syntax[]) => split(clause, "Body")[0];
const body = (clause: Syntax[] = []) => find(clause, "Body")?.node ?? block();

function each(clause: Syntax[], body: Node): Node {
  const [target, source] = split(clause, "in");
  return { type: "each", target: tuple(target), source: tuple(source), body };
}

function comprehension(parts: Syntax[]): Node {
  const [key, value] = split(split(parts, "for")[0], ":").map(single);
  return clauses(parts, "for", "if").reduceRight((inner, [keyword, clause]): Node => {
    if (keyword === "for") return each(clause, inner);
    return block({ type: "if", test: operation("!", single(clause)), then: { type: "jump", kind: "continue" } }, inner);
  }, value ? operation(":", key, value) : key);
}

const isLogical = ({ name, parts }: Syntax) =>
  name === "BinaryExpression" ? find(parts, "and", "or") : name === "UnaryExpression" && find(parts, "not");

/** The grammar reads `not a and b` as `not (a and b)`, so a run of these three operators is grouped anew. */
function logical(syntax: Syntax): Node {
  syntax.parts = syntax.parts.flatMap((part) => isLogical(part) ? part.parts : part);
  const negated = (parts: Syntax[]) =>
    parts.reduce((node, { name }) => name === "not" ? operation("!", node) : node, single(parts));
  const joined = (operator: string, nodes: Node[]) => nodes.reduce((left, right) => operation(operator, left, right));
  return joined("or", split(syntax.parts, "or").map((terms) => joined("and", split(terms, "and").map(negated))));
}

function operator(parts: Syntax[], syntax: Syntax): Node {
  if (isLogical(syntax)) return logical(syntax);
  const text = parts.filter(({ node }) => !node).map(({ text }) => text).join(" ");
  if (syntax.name === "BinaryExpression") {
    return operation(OPERATORS[text] ?? text, single([parts[0]]), single(parts.slice(1)));
  }
  return text === "~" ? operation(text, single(parts)) : operation(text, literal(0), single(parts));
}

function string(_: Syntax[], syntax: Syntax): Node {
  const [open = "", quote = "'"] = /^\w*('''|"""|'|")/.exec(syntax.text) ?? [];
  return stringOf(syntax, open.length, quote.length, (raw) => {
    const text = syntax.name === "FormatString" ? raw.replace(/([{}])\1/g, "$1") : raw;
    return /r/i.test(open) ? text : unescaped(text, (char) => `\\'"`.includes(char) ? char : `\\${char}`);
  }, "FormatReplacement");
}

function call([callee, ...rest]: Syntax[]): Node {
  const items = commaSeparated(inside(rest, "ArgList")),
    isNamed = (item: Syntax[]) => find(item, "AssignOp")?.text === "=";
  const named = items.filter(isNamed).map((item): [string, Node] => {
    const [name, value] = split(item, "AssignOp");
    return [find(name, "VariableName")?.text ?? "", element(value)];
  });
  return { type: "call", callee: single([callee]), args: items.filter((item) => !isNamed(item)).map(element), named };
}

function memberExpression([first, ...rest]: Syntax[]): Node {
  const object = single([first]), key = inside(rest, "Subscript"), slice = find(key, "Slice");
  if (!slice) return { type: "member", object, key: key.length ? tuple(key) : single(rest) };
  const [start, ...others] = split(slice.parts, ":"),
    args = [start.length ? single(start) : literal(0), ...nodesOf(others.flat())];
  return { type: "call", callee: member(object, others[1]?.length ? "stride" : "slice"), args };
}

function imports(parts: Syntax[]): Node {
  const dotted = (name: Syntax[]) =>
    name.filter(({ name }) => name !== "from" && name !== "(" && name !== ")").map(({ text }) => text).join("");
  const [before, names = []] = split(parts, "import"), from = dotted(before);
  if (find(names, "*")) return { type: "importAll", name: from };
  const items = commaSeparated(names).map((item): Node => {
    const [name, alias] = split(item, "as").map(dotted), bound = alias ?? name.split(".")[0];
    const module = from ? `${from}.${name}` : alias ? name : bound;
    return { type: "assign", target: variable(bound), value: { type: "module", name: module } };
  });
  return { type: "block", items };
}

function functionOf(parts: Syntax[], body: Node): Node {
  return { type: "function", parameters: commaSeparated(inside(parts, "ParamList")).map(element), body };
}

function loop(parts: Syntax[]): Node {
  const [[keyword, clause] = ["", parts], otherwise] = clauses(parts, "for", "while", "else");
  const node: Node = keyword === "for"
    ? each(head(clause), body(clause))
    : { type: "while", test: single(head(clause)), body: body(clause) };
  return otherwise ? block(node, perhaps(body(otherwise[1]))) : node;
}

function tryStatement(parts: Syntax[]): Node {
  const all = clauses(parts, "try", "except", "else", "finally");
  const bodies = (...keywords: string[]) =>
    all.filter(([keyword]) => keywords.includes(keyword)).map(([, clause]) => body(clause));
  const [cleanup] = bodies("finally");
  return { type: "try", body: block(...bodies("try", "else")), handlers: bodies("except"), cleanup };
}

const RULES = byName<Rule>({
  VariableName: (_, { text }) => variable(text),
  PropertyName: (_, { text }) => literal(text),
  "Boolean None": (_, { text }) => literal(text === "None" ? null : text === "True"),
  Number: (_, { text }) => literal(Number(text.replaceAll("_", ""))),
  Ellipsis: () => UNKNOWN_NODE,
  "String FormatString": string,
  ContinuedString: (parts) => ({ type: "template", items: nodesOf(parts) }),
  FormatReplacement: (parts) => {
    const value = tuple(split(parts, "FormatSpec")[0]), format = find(parts, "FormatSpec")?.text.slice(1);
    return format ? libraryCall("format", value, literal(format)) : value;
  },
  "TupleExpression ArrayExpression SetExpression": list,
  DictionaryExpression: (parts) => ({
    type: "record",
    entries: commaSeparated(parts).map((item) => {
      const [key, value] = split(item, ":");
      return [element(key), single(value ?? key)];
    }),
  }),
  "ComprehensionExpression ArrayComprehensionExpression DictionaryComprehensionExpression SetComprehensionExpression":
    comprehension,
  "BinaryExpression UnaryExpression": operator,
  ConditionalExpression: (parts) => {
    const [then, test, otherwise] = split(parts, "if", "else");
    return { type: "if", test: single(test), then: single(then), otherwise: single(otherwise) };
  },
  CallExpression: call,
  MemberExpression: memberExpression,
  NamedExpression: element,
  LambdaExpression: (parts) => functionOf(parts, single(split(parts, ":")[1])),
  FunctionDefinition: (parts) => ({
    type: "assign",
    target: find(parts, "VariableName")?.node ?? UNKNOWN_NODE,
    value: functionOf(parts, block(body(parts), literal(null))),
  }),
  // What a decorator does to its function is not followed, and it may never call it.
  DecoratedStatement: (parts) => {
    const nodes = nodesOf(parts), last = nodes.at(-1) ?? UNKNOWN_NODE;
    if (last.type !== "assign" || last.value.type !== "function") return block(...nodes);
    const decorated = { ...last.value, body: block(mayJump("return"), last.value.body) };
    return { ...last, value: block(...nodes.slice(0, -1), decorated) };
  },
  ClassDefinition: (parts) => classOf(nodesOf(inside(parts, "Body"))),
  AssignStatement: (parts, syntax) =>
    split(parts, "AssignOp").map(tuple).reduceRight((value, target) => assign(target, value, syntax)),
  UpdateStatement: (parts, syntax) => {
    const [target, value = UNKNOWN_NODE] = split(parts, "UpdateOp").map(tuple);
    return assign(target, operation(find(parts, "UpdateOp")?.text.slice(0, -1) ?? "", target, value), syntax);
  },
  ScopeStatement: (parts, syntax) => {
    const owner = enclosingFunction(syntax);
    outerNames.set(owner, [...outerNames.get(owner) ?? [], ...parts.map(({ text }) => text)]);
    return block();
  },
  ImportStatement: imports,
  DeleteStatement: (parts) => ({ type: "block", items: nodesOf(parts).map((node) => operation("delete", node)) }),
  "Script Body": (parts) => ({ type: "block", items: nodesOf(parts) }),
  IfStatement: (parts) =>
    ifChain(
      clauses(parts, "if", "elif").map(([, arm]) => [single(head(arm)), body(arm)]),
      body(split(parts, "else")[1]),
    ),
  MatchClause: (parts) => perhaps(body(parts)),
  "ForStatement WhileStatement": loop,
  TryStatement: tryStatement,
  WithStatement: (parts) => {
    const items = commaSeparated(head(parts)).map((item): Node => {
      const [value, target] = split(item, "as").map(single);
      return target ? { type: "assign", target, value } : value;
    });
    return block(...items, body(parts));
  },
  ReturnStatement: (parts) => ({ type: "jump", kind: "return", value: parts.length > 1 ? tuple(parts) : undefined }),
  RaiseStatement: (parts) => ({ type: "jump", kind: "exit", value: single(parts) }),
  AssertStatement: (parts) =>
    block(...commaSeparated(parts).map((item, index) => index ? single(item) : mayJump("exit", single(item)))),
  "YieldStatement YieldExpression": (parts) => block(mayJump("return"), single(parts)),
  BreakStatement: () => ({ type: "jump", kind: "break" }),
  ContinueStatement: () => ({ type: "jump", kind: "continue" }),
});

/** Reads Python source. */
export const parsePython = translator(parser, RULES, IGNORED);
