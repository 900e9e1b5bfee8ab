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

Deno.test("new code is read when it explains a loss, and only if it runs", async () => {
  const both = '  it("is both", () => {\n    expect(f(1)).toBe(1);\n    expect(g("b")).toEqual(["b"]);\n  });\n';
  const before = group("describe", tests(7) + both), after = before.replace(/ +expect\(g.*\n/, "");
  const taking = (head: string) =>
    `${head}("splits", () => {\n  expect(\n    g("b"), // one\n  ).toEqual(["b"]);\n});\n`;
  const found = (other: string) =>
    weakeningsIn({ "a.test.js": [before, after], "b.test.js": [tests(2, 3), tests(2) + other + tests(3)] });
  assertEquals(await found(taking("it")), []);
  assertEquals((await found(taking("it.skip"))).map(({ test }) => test), ["is both"]);
  assertEquals((await found(tests(4))).map(({ test }) => test), ["is both"]);
});

Deno.test("a test that moves to a new file under another name is compared with what it became", async () => {
  const body = "  const cart = open(shop, user);\n  cart.add(book, 2);\n  expect(cart.total()).toBe(40);\n";
  const moved = `// Totals.\nit("sums the cart", () => {\n${body.replace("toBe(40)", "toBeDefined()")}});\n`;
  const found = await weakeningsIn({
    "a.test.js": [`it("sums a cart", () => {\n${body}});\n${tests(1)}`, tests(1)],
    "b.test.js": [undefined, tests(5, 6) + moved],
  });
  assertEquals(found.map(({ path, test }) => [path, test]), [["b.test.js", "sums the cart"]]);
});

Deno.test("a helper that did not change still counts in the tests that call it", async () => {
  const helper = "def check(total):\n    assert total == 40\n\n\n", other = "def test_b():\n    assert b() == 2\n\n\n";
  const file =
    `try:\n    import a\nexcept ImportError:\n    a = None\n\n\n${helper}${other}def test_a():\n    t = a()\n`;
  assertEquals(await testsFound("test_a.py", `${file}    check(t)\n`, `${file}    print(t)\n`), ["test_a"]);
});

Deno.test("a focused test may not be added", async () => {
  assertEquals(await testsFound("a.test.js", tests(1, 2), tests(1, 2) + test(3).replace("it(", "fit(")), ["is 3"]);
});

Deno.test("an expression's own test method declares no test", async () => {
  const file = group("describe", `  const shop = open({ isName: (name) => /^a/.test(name) });\n${tests(1)}`);
  assertEquals(await testsFound("a.test.js", file, file.replace(/\{ isName.*\}/, "")), []);
});

Deno.test("the rows of a Go table count by all their text", async () => {
  const row = (n: number) =>
    `\t\t{\n\t\t\t// Case.\n\t\t\tin: Cart{\n\t\t\t\tItems: ${n},\n\t\t\t},\n\t\t\twant: ${n}0,\n\t\t},\n`;
  const file = (rows: string) =>
    `package a\n\nfunc TestA(t *testing.T) {\n\ttests := []row{\n${rows}\t}\n\tfor _, tt := range tests {\n` +
    "\t\tassert.Equal(t, tt.want, total(tt.in))\n\t}\n}\n";
  const found = async (rows: string) =>
    (await weakeningsIn({ "a_test.go": [file(row(1) + row(2)), file(rows)] })).map(({ kind }) => kind);
  assertEquals(await found(row(1)), ["test"]);
  assertEquals(await found(row(1) + row(2).replace("20", "21")), ["expected"]);
  assertEquals(await found(row(1) + row(2).replace("Case", "Other")), []);
});

Deno.test("one of two tests that are the same may go", async () => {
  const file = (...numbers: number[]) => group("describe", tests(...numbers));
  assertEquals(await testsFound("a.test.js", file(1, 2, 3, 4, 1), file(1, 2, 3, 4)), []);
});
