// What the nodes of `@lezer/javascript` mean. Its `javascript.grammar` gives the parts of each.
import "../../base/lezer.ts";
import { parser } from "@lezer/javascript";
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
  firstRound,
  hoisted,
  ifChain,
  increment,
  type Jump,
  libraryCall,
  literal,
  mayJump,
  member,
  type Node,
  operation,
  switchOf,
  UNKNOWN_NODE,
  variable,
} from "./tree.ts";
import { byName } from "./values.ts";

const IGNORED =
  /Comment$|^Type(Annotation|Predicate|ArgList|ParamList)$|^(TypeAlias|Interface|Ambient)Declaration$|^Decorator$/;

const decode = (text: string) => unescaped(text, (char) => char);
const declare = (target: Node, value: Node): Node => ({ type: "assign", target, value, declares: true });

/** An argument, a parameter or an item of a list, which may have `...` before it or a default after it. */
function element(parts: Syntax[]): Node {
  if (find(parts, "Spread")) return { type: "spread", value: single(parts) };
  const [target, value] = split(parts, "Equals");
  return value ? { type: "assign", target: single(target), value: single(value) } : single(target);
}

function property(parts: Syntax[]): [key: Node, value: Node] {
  if (find(parts, "Spread")) return [{ type: "spread", value: UNKNOWN_NODE }, single(parts)];
  if (find(parts, "ParamList")) return [single(split(parts, "ParamList")[0]), functionOf(parts)];
  const [key, value] = split(parts, ":", "as");
  if (value) return [single(key), element(value)];
  const name = key.find(({ node }) => node)?.text ?? "";
  return [literal(name), find(key, "Equals") ? element(key) : variable(name)];
}

function functionOf(parts: Syntax[]): Node {
  const rest = split(parts, "ParamList").at(-1)!, parameters = commaSeparated(inside(parts, "ParamList")).map(element);
  const body = find(rest, "Block") ? block(single(rest), literal(null)) : single(rest);
  return { type: "function", parameters, body };
}

function unary(parts: Syntax[]): Node {
  const operator = parts.find(({ node }) => !node)?.text ?? "", operand = single(parts);
  if (operator === "++" || operator === "--") return increment(operator, operand);
  if (operator === "-") return operation("-", literal(0), operand);
  // A `!` after its operand is TypeScript's, and does nothing.
  return operator === "+" || operator === "void" || parts[0].node ? operand : operation(operator, operand);
}

function loop(parts: Syntax[]): Node {
  const [, rest] = split(parts, "ForSpec", "ForInSpec", "ForOfSpec"), body = single(rest ?? parts);
  const [target, source] = split(inside(parts, "ForInSpec", "ForOfSpec"), "in", "of").map(single);
  if (source && find(parts, "ForOfSpec")) return { type: "each", target, source, body };
  if (source) return { type: "each", target, source: libraryCall("Object.keys", source), body };
  // A declaration holds its own semicolon.
  const head = inside(parts, "ForSpec"),
    [first, test = UNKNOWN_NODE, step] = split(head, ";", "VariableDeclaration").map(single);
  return block(find(head, "VariableDeclaration")?.node ?? first, { type: "while", test, step, body });
}

function imports(parts: Syntax[]): Node {
  const [targets, from = targets] = split(parts, "from"),
    value = libraryCall("require", find(from, "String")?.node ?? UNKNOWN_NODE);
  return block(value, ...nodesOf(targets).map((target) => declare(target, value)));
}

/** Where a label leads is not followed. */
function leaveLoop(kind: Jump, parts: Syntax[]): Node {
  return find(parts, "Label") ? block(mayJump("exit"), { type: "jump", kind }) : { type: "jump", kind };
}

const RULES = byName<Rule>({
  "VariableName VariableDefinition this super": (_, { text }) => text === "undefined" ? literal(null) : variable(text),
  "PropertyName PropertyDefinition PrivatePropertyName": (_, { text }) => literal(text),
  "BooleanLiteral null": (_, { text }) => literal(text === "null" ? null : text === "true"),
  Number: (_, { text }) => literal(Number(text.replace(/[_n]/g, ""))),
  String: (_, syntax) => stringOf(syntax, 1, 1, decode),
  TemplateString: (_, syntax) => stringOf(syntax, 1, 1, decode, "Interpolation"),
  RegExp: (_, { text }) => {
    const end = text.lastIndexOf("/");
    return { type: "regex", source: text.slice(1, end), flags: text.slice(end + 1) };
  },
  ImportMeta: () => member(variable("import"), "meta"),
  "ArrayExpression ArrayPattern": (parts) => {
    // A hole, as in `[, second]`, keeps its place.
    const items = split(parts, ",");
    return { type: "list", items: (nodesOf(items.at(-1)!).length ? items : items.slice(0, -1)).map(element) };
  },
  "ObjectExpression ObjectPattern": (parts) => ({
    type: "record",
    entries: parts.filter(({ node }) => node).map(({ parts }) => property(parts)),
  }),
  ImportGroup: (parts) => ({
    type: "record",
    entries: commaSeparated(parts).map((item) => [literal(item.find(({ node }) => node)!.text), nodesOf(item).at(-1)!]),
  }),
  MemberExpression: ([object, ...key]) => ({ type: "member", object: single([object]), key: single(key) }),
  "CallExpression NewExpression": (parts) => ({
    type: "call",
    callee: single(split(parts, "ArgList")[0]),
    args: commaSeparated(inside(parts, "ArgList")).map(element),
  }),
  TaggedTemplateExpression: ([tag, ...text]) => ({ type: "call", callee: single([tag]), args: nodesOf(text) }),
  DynamicImport: (parts) => libraryCall("import", ...nodesOf(parts)),
  "UnaryExpression PostfixExpression": unary,
  BinaryExpression: ([left, operator, ...right]) =>
    !operator || operator.name === "as" || operator.name === "satisfies"
      ? single([left])
      : operation(operator.text, single([left]), single(right)),
  ConditionalExpression: (parts) => {
    const [test, then, otherwise] = split(parts, "LogicOp");
    return { type: "if", test: single(test), then: single(then), otherwise: single(otherwise) };
  },
  AssignmentExpression: (parts) => {
    const [target, value = UNKNOWN_NODE] = split(parts, "Equals", "UpdateOp").map(single),
      update = find(parts, "UpdateOp");
    return { type: "assign", target, value: update ? operation(update.text.slice(0, -1), target, value) : value };
  },
  "ArrowFunction MethodDeclaration": functionOf,
  "FunctionDeclaration FunctionExpression": (parts) => {
    const name = find(parts, "VariableDefinition");
    return name ? declare(variable(name.text), functionOf(parts)) : functionOf(parts);
  },
  ClassBody: (parts) => classOf(nodesOf(parts)),
  VariableDeclaration: (parts) => {
    const items = commaSeparated(parts).map((item) => {
      const [target, value = literal(null)] = split(item, "Equals").map(single);
      return declare(target, value);
    });
    return items.length === 1 ? items[0] : { type: "block", items };
  },
  ImportDeclaration: imports,
  "Script Block": (parts) => hoisted(nodesOf(parts)),
  IfStatement: (parts) => {
    const [[, test, ...then], otherwise] = split(parts, "else");
    return ifChain([[test?.node ?? UNKNOWN_NODE, single(then)]], otherwise ? single(otherwise) : literal(null));
  },
  ForStatement: loop,
  WhileStatement: ([, test, ...body]) => ({ type: "while", test: test?.node ?? UNKNOWN_NODE, body: single(body) }),
  DoStatement: (parts) => firstRound(single(parts)),
  SwitchStatement: (parts) =>
    switchOf(
      single(split(parts, "SwitchBody")[0]),
      split(inside(parts, "SwitchBody"), "CaseLabel", "DefaultLabel").map(single),
    ),
  TryStatement: (parts) => ({
    type: "try",
    body: single(split(parts, "CatchClause", "FinallyClause")[0]),
    handlers: nodesOf(parts.filter(({ name }) => name === "CatchClause")),
    cleanup: find(parts, "FinallyClause")?.node,
  }),
  ReturnStatement: (parts) => ({ type: "jump", kind: "return", value: nodesOf(parts)[0] && single(parts) }),
  ThrowStatement: (parts) => ({ type: "jump", kind: "exit", value: single(parts) }),
  BreakStatement: (parts) => leaveLoop("break", parts),
  ContinueStatement: (parts) => leaveLoop("continue", parts),
  YieldExpression: (parts) => block(mayJump("return"), single(parts)),
});

/** Reads JavaScript or TypeScript source. */
export const parseJavaScript = translator(parser.configure({ dialect: "ts" }), RULES, IGNORED);
