// Only the tests that a change bears on are parsed. These are the ways in which it bears on one from outside.
import { assertEquals } from "../support/assert.ts";
import { weakeningsIn } from "./support.ts";

async function testsFound(path: string, before: string, after: string) {
  return (await weakeningsIn({ [path]: [before, after] })).map(({ test }) => test);
}

const test = (n: number) => `  it("is ${n}", () => {\n    expect(f(${n})).toBe(${n});\n  });\n`;
const tests = (...numbers: number[]) => numbers.map(test).join("");
const group = (head: string, body: string) => `${head}("f", () => {\n${body}});\n`;

Deno.test("a table that is declared apart counts in the tests that run through it", async () => {
  const table = "const small = [\n  [1, 1],\n  [2, 4],\n];\nconst rows = small;\n";
  const each = '  it.each(rows)("squares", (a, b) => {\n    expect(square(a)).toBe(b);\n  });\n';
  const files = [table + group("describe", tests(1, 2) + each), table + group("describe.each(rows)", tests(1, 2))];
  const found = files.map((file) => testsFound("a.test.js", file, file.replace("  [2, 4],\n", "")));
  assertEquals(await Promise.all(found), [["squares"], ["is 1", "is 2"]]);
});

Deno.test("what switches tests off from outside is seen for each of them", async () => {
  const file = group("describe", tests(1, 2, 3, 4));
  for (const lead of ["return;", "const a = 1; return;", "beforeEach((t) => {\n    t.skip();\n  });"]) {
    const found = await weakeningsIn({ "a.test.js": [file, group("describe", `  ${lead}\n${tests(1, 2, 3, 4)}`)] });
    assertEquals(found.length, lead.includes("skip") ? 1 : 4, lead);
  }
  assertEquals(await testsFound("a.test.js", file, file.replace('it("is 1"', 'it.only("is 1"')), ["is 1"]);
  assertEquals(await testsFound("a.test.js", file, file.replace('  it("is 3"', '  /*\n  it("is 3"')), ["is 3", "is 4"]);
});

Deno.test("a test may not move as it is into a group that is skipped", async () => {
  const split = (live: string, dead: string) => group("describe", live) + group("describe.skip", dead);
  assertEquals(await testsFound("a.test.js", split(tests(1, 2, 3), test(4)), split(tests(1, 2), tests(3, 4))), [
    "is 3",
  ]);
});

Deno.test("a change at the end of a long Python class is found at its line", async () => {
  const method = (n: number) =>
    `    def test_${n}(self):\n${"        step()\n".repeat(30)}        assert f(${n}) == ${n}\n\n`;
  const file = `class TestF:\n${Array.from({ length: 120 }, (_, n) => method(n)).join("")}`;
  const found = await weakeningsIn({ "test_f.py": [file, file.replace("f(119) == 119", "f(119)")] });
  assertEquals(found.map(({ test, line }) => [test, line]), [["test_119", 120 * 33]]);
});

Deno.test("a suppression that the file has elsewhere is found at the line that was added", async () => {
  const file = "a();\nb();\n// @ts-ignore\nc();\n";
  assertEquals((await weakeningsIn({ "a.ts": [file, `// @ts-ignore\n${file}`] })).map(({ line }) => line), [1]);
});
