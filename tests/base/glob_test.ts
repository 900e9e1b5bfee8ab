import { compileGlob } from "../../lib/base/glob.ts";
import { compilePathPatterns } from "../../lib/base/path_patterns.ts";
import { assert, assertEquals } from "../support/assert.ts";

Deno.test("compileGlob() matches names", () => {
  for (
    const [pattern, hit, miss] of [
      ["*.ts", "a/b.ts", "a.tsx"],
      ["00?_*", "001_x", "00_x"],
      ["[!a-c]x", "dx", "bx"],
      ["[]]", "]", "["],
      ["[[:digit:]_]*", "7up", "up"],
      ["\\*", "*", "a"],
      ["[open", "[open", "o"],
    ]
  ) assertEquals([hit, miss].map(compileGlob(pattern)), [true, false], pattern);
});

Deno.test("compileGlob() keeps wildcards within a segment of a path", () => {
  for (
    const [pattern, hit, miss] of [
      ["src/*.ts", "src/a.ts", "src/x/a.ts"],
      ["src/**/*.ts", "src/a.ts", "lib/a.ts"],
      ["src/**", "src/x/y", "src"],
      ["**/gen", "a/b/gen", "a/gen/b"],
    ]
  ) assertEquals([hit, miss].map(compileGlob(pattern, { path: true })), [true, false], pattern);
});

Deno.test("compileGlob() ends on a pattern that would make a regular expression backtrack for ever", () => {
  assert(!compileGlob(`${"*a".repeat(40)}b`)("a".repeat(5000)));
  assert(compileGlob("[".repeat(200_000))("[".repeat(200_000)));
});

Deno.test("compilePathPatterns() reads folders, braces, bare wildcards and exceptions", () => {
  const matches = compilePathPatterns(["docs", "*.{ts,tsx}", "!src/gen/", "caf\u00e9.md"]);
  assertEquals(["docs/a/b.md", "web/x.tsx", "cafe\u0301.md"].filter((path) => !matches(path)), []);
  assertEquals(["web/docs/b.md", "src/gen/a.ts", "a.js"].filter(matches), []);
});
