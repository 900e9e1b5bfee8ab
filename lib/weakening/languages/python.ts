import { blank, grammarFrom, type Language } from "./language.ts";

const COLLECTED = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;

/** pytest and unittest. */
export const python: Language = {
  files: /\.py$/,
  runners: /\b(python3?|pytest|tox|nox|uv|poetry|ruff|mypy)\b/,
  holdsTests: (path) => COLLECTED.test(path) || /(^|\/)(tests?\/|conftest\.py$)/.test(path),
  collected: COLLECTED,
  load: async () => (await grammarFrom(() => import("@lezer/python"))).parser,
  // The grammar lacks a bare `yield`, a tuple after `as`, and parentheses around the items of a `with`.
  mend: (text) =>
    text.replace(/\byield(?=[ \t]*(#|$))/gm, "YIELD")
      .replace(/(?<= as )\([\w, ]+\)/g, (tuple) => "_".repeat(tuple.length))
      .replace(
        /^( *)((?:async )?with )\(\n((?:\1 .*\n)+)\1\):/gm,
        (_, indent, keyword, items) =>
          `${indent}${keyword}  ${items.replace(/ #[^"'\n]*$|\n/gm, blank).replace(/,\s*$/, blank)}${indent} :`,
      ),
  restart: /(?<=\n\n)(?=@|(async )?def |class )/g,
  opaque: /"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g,
  isIndented: true,
  roles: {
    assert: "AssertStatement",
    assignment: "AssignStatement",
    binary: "BinaryExpression",
    block: "Body Script",
    branch: "MatchBody",
    call: "CallExpression",
    class: "ClassDefinition",
    comment: "Comment",
    decorated: "DecoratedStatement",
    decorator: "Decorator",
    exit: "ReturnStatement ContinueStatement BreakStatement",
    function: "FunctionDefinition LambdaExpression",
    if: "IfStatement",
    list: "ArrayExpression TupleExpression SetExpression",
    literal: "String ContinuedString Number Boolean None",
    loop: "ForStatement WhileStatement",
    member: "MemberExpression",
    name: "VariableName",
    record: "DictionaryExpression",
    statement: "ExpressionStatement",
    throw: "RaiseStatement",
    try: "TryStatement",
    unary: "UnaryExpression",
    with: "WithStatement",
    wrapper: "ParenthesizedExpression AwaitExpression",
  },
  isTest: (name, decorators, within) =>
    name.startsWith("test") && !decorators.some((text) => /^@(pytest\w*\.)?fixture/.test(text)) &&
    within.every((header) => /^class\s+Test|\(|Mixin|Base/.test(header)),
  skipMark: /(^@|mark\.|unittest\.)(skip\w*|xfail|expectedFailure)\b|^__test__=False/,
  skipCall: /^(pytest\.(skip|xfail|importorskip|exit)|self\.skipTest|skip|(unittest\.)?SkipTest|sys\.exit)$/,
  failCall: /^(pytest|self)\.fail$/,
  assertCall: /^(pytest\.)?(raises|warns|deprecated_call)$/,
  discard: /^try:/,
  swallowCall: /(^|\.)suppress$/,
  catchesFailure: /^except\s*(:|.*\b(AssertionError|Exception|BaseException|Failed)\b)/,
};
