import * as fc from "fast-check";
import { compilePattern } from "../../lib/rules/compile_pattern.ts";
import { flagsOf, mayMatch } from "../../lib/rules/needles.ts";
import { findMatches } from "../../lib/rules/pattern.ts";
import type { Pattern } from "../../lib/rules/rule.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";

const matches = (source: string, text: string) => [...findMatches([compilePattern(source) as Pattern], text, () => {})];

Deno.test("compilePattern() refuses exponential and polynomial backtracking", () => {
  const unsafe = [
    ...["(a+)+$", "(a|a)*b", "(a|ab|b)*c", "(\\w+\\s?)+$", "(?=(a+)+b)x", "x((a+)+b)?", "(a*)\\1b", "(?i)(a|A)*b"],
    ...["a.*b.*c", "\\s*\\s*x", "\\w+\\d+x", ".{0,900}.{0,900}x", "(a?){30}a{30}", `${"(a|a)".repeat(30)}b`],
    ...["[가-힣]+[나-다]+x", "\\p{L}+\\p{Lu}+!", "(?<=a.*)b", "((a{999}){999}){999}", "x(|)(|)(|)(|)(|)(|)y"],
  ];
  for (const source of unsafe) assertMatch(String(compilePattern(source)), /could take too long/, source);
});

Deno.test("compilePattern() takes the expressions that people write", () => {
  const safe = [
    ...[
      "foo.*bar",
      "TODO.*",
      "a.*b.*",
      "\\beval\\s*\\(",
      "(?:\\w+\\.)+\\w+\\(",
      '"(?:[^"\\\\]|\\\\.)*"',
      "(['\"]).*\\1",
    ],
    ...["^[a-z0-9]+(-[a-z0-9]+)*\\.ts$", "[0-9a-f]{40}", "^(?=.*a)(?=.*b)x", "^\\s*$", "key\\s*=\\s*\\w{20,}", "할 일"],
    "import .* from ['\"]lodash",
  ];
  for (const source of safe) assertEquals(typeof compilePattern(source), "object", source);
});

Deno.test("compilePattern() names an expression that is invalid or can never match", () => {
  assertMatch(String(compilePattern("eval(")), /not a regular expression: unterminated group/);
  for (const source of ["$HOME", "$.ajax", "a^b", "\beval", "string[]"]) {
    assertMatch(String(compilePattern(source)), /can never match/, source);
  }
  assertMatch(String(compilePattern("a|")), /matches every text/);
});

Deno.test("findMatches() finds a match anywhere in a huge line, once", () => {
  for (const at of [0, 2040, 2047, 2048, 3070, 100_000]) {
    const text = `${"x".repeat(at)} needle(1) ${"x".repeat(5000)}`;
    assertEquals(matches("\\bneedle\\(.\\)", text).map(({ index }) => index), [at + 1]);
  }
  assertEquals(matches("^x|x$", "x".repeat(10_000)).map(({ index }) => index), [0, 9999]);
});

Deno.test("mayMatch() is true whenever the expression matches", () => {
  const piece = fc.constantFrom(
    "a",
    "b",
    "B",
    "ab",
    "a?",
    "b+",
    ".",
    "(a|bb)",
    "(ab)*",
    "(?:b|)",
    "(?!a)",
    "|",
    "[ab]",
  );
  const text = fc.string({ unit: fc.constantFrom("a", "b", "B", "c"), maxLength: 8 });
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 5 }), text, fc.boolean(), (pieces, text, ignoreCase) => {
      const pattern = compilePattern(pieces.join(""), ignoreCase);
      fc.pre(typeof pattern === "object" && new RegExp(pattern.pattern, flagsOf(pattern)).test(text));
      assert(mayMatch(pattern as Pattern, text));
    }),
    fuzzing(150),
  );
});
