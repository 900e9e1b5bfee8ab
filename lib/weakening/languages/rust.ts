import { grammarFrom, type Language } from "./language.ts";

/** `#[test]` and the attributes that are named like it, in any file. */
export const rust: Language = {
  files: /\.rs$/,
  runners: /\b(cargo)\b/,
  holdsTests: (path, text) => /(^|\/)tests?(\/|\.rs$)/.test(path) || /#\[(cfg\((all\()?|\w+::)?(rs)?test\b/.test(text),
  load: async () => (await grammarFrom(() => import("@lezer/rust"))).parser,
  // A macro's arguments are not parsed, so those that take expressions are respelt as calls.
  mend: (text) =>
    text.replace(/\b(\w*(?:assert|test)\w*|eq\w*|panic|unreachable|ensure|bail)!(?=\s*\()/g, "$1_")
      .replace(/\bvec!(?=\[)/g, "    "),
  restart: /(?<=\n\n)(?=#\[|(async )?fn |mod )/g,
  opaque: /\bb?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g,
  roles: {
    assignment: "LetDeclaration AssignmentExpression ConstItem StaticItem",
    binary: "BinaryExpression",
    block: "Block SourceFile DeclarationList",
    branch: "MatchBlock",
    call: "CallExpression",
    class: "ModItem",
    comment: "LineComment BlockComment",
    decorated: "AttributeItem",
    decorator: "Attribute",
    exit: "ReturnExpression ContinueExpression BreakExpression",
    function: "FunctionItem ClosureExpression",
    if: "IfExpression",
    list: "ArrayExpression TupleExpression",
    literal: "String RawString Integer Float Boolean Char",
    loop: "ForExpression WhileExpression LoopExpression",
    macro: "MacroDefinition",
    macroCall: "MacroInvocation",
    member: "FieldExpression ScopedIdentifier",
    name: "Identifier BoundIdentifier ScopeIdentifier self",
    statement: "ExpressionStatement",
    unary: "UnaryExpression",
    wrapper: "ParenthesizedExpression AwaitExpression TryExpression GenericFunction",
  },
  isTest: (_, decorators) => decorators.some((text) => /^#\[(\w+::)*(\w*test(_case)?|quickcheck)\b/.test(text)),
  testCall: /^\w*test$/,
  skipMark: /^#\[(ignore|cfg\((?!test\))|cfg_attr\(.*\bignore\b)/,
  fileSkip: /^#!\[cfg\((?!test\)).*/m,
  failCall: /^(\w+\.)?(panic|unreachable|bail)$/,
  assertCall: /^eq\w+$|^ensure$/,
  unwrap: /^(unwrap|expect|unwrap_err|expect_err)$/,
  discard: /\blet _\w*\s*=|\.ok\(\);|\.unwrap_or/,
  swallowCall: /(^|\.)catch_unwind$/,
  caseMark: /^#\[(case|test_case)\b/,
};
