import { blank, grammarFrom, type Language } from "./language.ts";

const COLLECTED = /[._-](test|spec|cy|e2e|test-d)\.\w+$|(^|\/)(test[._-][^/]*|(__tests__|tests?|spec)\/.*)$/;

/** JavaScript and TypeScript: Jest, Vitest, Mocha, Chai, AVA, tap, Playwright, and Node's, Deno's and Bun's own. */
export const javascript: Language = {
  files: /\.[cm]?[jt]sx?$/,
  runners: /\b(node|deno|bun|npm|npx|pnpm|yarn|jest|vitest|mocha|tsc|eslint)\b/,
  holdsTests: (path) => COLLECTED.test(path) || /(^|\/)(e2e|testing)\/|test[._-]?(util|helper)/i.test(path),
  collected: COLLECTED,
  async load(path) {
    const { parser } = await grammarFrom(() => import("@lezer/javascript"));
    return parser.configure({ dialect: /\.[cm]?ts$/.test(path) ? "ts" : path.endsWith(".tsx") ? "ts jsx" : "jsx" });
  },
  // The grammar lacks `let name!: Type`, a type in `catch`, and an arrow function's type predicate or, after `async`,
  // its type parameters.
  mend: (text) =>
    text.replace(/\b(let \w+)!:/g, "$1 :")
      .replace(/: (?:(?<=\): )\w+ is .*?(?= =>)|(?<=catch \(\w+: )\w+(?=\)))|<(?<=\basync <)[^()]*>(?=\()/g, blank),
  restart: /(?<=\n\n)(?=(describe|test|it|Deno\.test)\b)/g,
  opaque:
    /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|\/\/.*|\/\*[^]*?(?:\*\/|$)|\/(?<=[(,=:[] ?\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//g,
  roles: {
    assignment: "VariableDeclaration AssignmentExpression",
    binary: "BinaryExpression",
    block: "Block Script",
    branch: "SwitchBody",
    call: "CallExpression TaggedTemplateExpression",
    comment: "LineComment BlockComment",
    exit: "ReturnStatement ContinueStatement BreakStatement",
    function: "FunctionDeclaration FunctionExpression ArrowFunction MethodDeclaration",
    if: "IfStatement",
    list: "ArrayExpression",
    literal: "String Number BooleanLiteral null RegExp TemplateString",
    loop: "ForStatement WhileStatement DoStatement",
    member: "MemberExpression",
    name: "VariableName VariableDefinition PropertyDefinition this",
    record: "ObjectExpression",
    statement: "ExpressionStatement",
    throw: "ThrowStatement",
    try: "TryStatement",
    unary: "UnaryExpression",
    wrapper: "ParenthesizedExpression AwaitExpression InstantiationExpression",
  },
  testCall: /^(Deno\.|t\.)?[xf]?(it|test|specify)(\.(?!describe|before|after|use|extend|step)\w+)*$/,
  groupCall: /^(test\.)?[xf]?(describe|suite|context)(\.\w+)*$/,
  skipMark:
    /^x(it|test|describe|context|specify)\b|\.(skip|todo|fails|failing|fixme|fail|ignore|skipIf|runIf|todoIf|if)\b|\b(skip|todo|ignore|fails):(?!false)/,
  onlyMark: /^f(it|describe)\b|\.only\b|\bonly:(?!false)/,
  skipCall: /^((this|t|ctx|context|test)\.(skip|todo|fixme)|test\.fail|skip|pending|(process|Deno)\.exit)$/,
  failCall: /^((assert|expect|t|done)\.)?(fail|unreachable)$/,
  assertCall:
    /^t\.(is|not|ok|notOk|true|false|truthy|falsy|pass|like|regex|error|same|has|type|snapshot|\w*([eE]qual|[tT]hrows|[mM]atch|[rR]ejects|Same)\w*)$|^(ok|equal|throws|rejects|match|(deep|strict|not)\w*Equal)$/,
  discard: /^try\b|\.catch\(/,
  swallowCall: /(^|\.)(setTimeout|allSettled)$/,
  catchesFailure: /^catch\b/,
};
