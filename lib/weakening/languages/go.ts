import { blank, grammarFrom, type Language } from "./language.ts";

/** A literal within another that runs nothing. Only its text counts, and it is most of what a table's test has. */
const INNER_DATA = /^((\t+)(?:[\w"]+: +[\w&*.[\]]*)?\{\n)((?:\2\t(?!.*(?:func\(|\(t\b|\S +\/\/|`)).*\n)+)(?=\2\},)/gm;

/** The `testing` package, testify and Ginkgo. */
export const go: Language = {
  files: /\.go$/,
  runners: /\b(go (test|vet)|gotestsum|golangci-lint)\b/,
  holdsTests: (path, text) => path.endsWith("_test.go") || /^\s*(import )?"testing"$/m.test(text),
  collected: /(^|\/)[^/_.][^/]*_test\.go$/,
  load: async () => (await grammarFrom(() => import("@lezer/go"))).parser,
  // The grammar ends no statement after `true` or `false`, and lacks `for range`. It is also slow on data.
  mend: (text) =>
    text.replace(/\b(true|false)(?=[ \t]*(\/\/|$))/gm, (word) => word.toUpperCase())
      .replace(/\bfor range\b/g, "for      ")
      .replace(INNER_DATA, (_, head, __, inner) => head + inner.replace(/^\t+(?!\t|\/\/).*/gm, blank)),
  restart: /^(?=func )/gm,
  opaque: /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\/.*|\/\*[^]*?(?:\*\/|$)/g,
  roles: {
    assignment: "VarDecl Assignment VarSpec",
    binary: "BinaryExp",
    block: "Block SourceFile",
    branch: "SwitchBlock SelectBlock",
    call: "CallExpr",
    comment: "LineComment BlockComment",
    exit: "ReturnStatement GotoStatement",
    function: "FunctionDecl MethodDecl FunctionLiteral",
    if: "IfStatement",
    list: "LiteralValue",
    literal: "String Number Bool Nil Rune",
    loop: "ForStatement",
    member: "SelectorExpr",
    name: "VariableName DefName FieldName",
    statement: "ExprStatement",
    unary: "UnaryExp",
    wrapper: "ParenthesizedExpr",
  },
  isTest: (name) => /^(Test|Fuzz)(?![a-z])/.test(name),
  testCall: /^[XPF]?(It|Specify)$/,
  groupCall: /^[XPF]?(Describe|Context|When)$/,
  skipMark: /^[XP](It|Specify|Describe|Context|When)\b/,
  onlyMark: /^F(It|Specify|Describe|Context|When)\b/,
  fileSkip: /^\/\/(go:build| \+build) .*/m,
  skipCall: /^((t|tb|tt|f|\w+\.T)\.Skip(f|Now)?|Skip)$/,
  failCall: /^((t|tb|tt|f|\w+\.[tT])\.(Error|Fatal)f?|\w+\.Fail(Now)?f?|Fail|panic)$/,
  assertCall: /^(s|suite|is)\.((Require|Assert)\.\w+|(Not?)?(Equal|Err|Nil|True|False|Len|Contains|Empty)\w*)$/,
  handle: /^(t|tb|\w+\.T\(\))$/,
  discard: /\b_\s*:?=(?!\s*range)/,
};
