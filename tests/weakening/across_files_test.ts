import { assertEquals } from "../support/assert.ts";
import { assertEdits, type Files, weakeningsIn } from "./support.ts";

const TOTAL = 'test("adds", () => {\n  expect(total([2, 3])).toBe(5);\n});\n';
const REBATE = 'test("takes a tenth off", () => {\n  expect(rebate(50)).toBe(45);\n});\n';
const CODE = "export function total() {}\n";
const WITH_REBATE = `${CODE}export function rebate() {}\n`;

const messagesOf = async (files: Files) => (await weakeningsIn(files)).map(({ message }) => message);

Deno.test("a finding has its kind, file, line and test, however the file is saved", async () => {
  const saved = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  assertEquals(
    await weakeningsIn({ "a.test.js": [REBATE + TOTAL, saved(REBATE + TOTAL.replace("Be(5", "BeDefined("))] }),
    [{
      kind: "test",
      path: "a.test.js",
      line: 5,
      test: "adds",
      purpose: "test",
      message: "`expect(total([2, 3])).toBe(5)` became `expect(total([2, 3])).toBeDefined()`, which accepts more",
    }],
  );
});

Deno.test("a test may move to another file, but not lose on the way", async () => {
  const moved = (text: string): Files => ({ "a.test.js": [TOTAL + REBATE, TOTAL], "b.test.js": [undefined, text] });
  assertEquals(await messagesOf(moved(REBATE)), []);
  assertEquals(await messagesOf(moved(REBATE.replace("takes a tenth off", "rebates"))), []);
  assertEquals(await messagesOf(moved(REBATE.replace("test(", "test.skip("))), ["`test.skip` switches it off"]);
});

Deno.test("a file may be renamed, but not out of the runner's sight", async () => {
  assertEquals(await messagesOf({ "b.spec.ts": [TOTAL, TOTAL, "a.test.js"] }), []);
  for (const path of ["a.test.js.bak", "a.old.js"]) {
    assertEquals((await weakeningsIn({ [path]: [TOTAL, TOTAL, "a.test.js"] })).map(({ kind }) => kind), ["test"]);
  }
});

Deno.test("a test may go only with the code that it tested", async () => {
  const removed: Files = { "a.test.js": [TOTAL + REBATE, TOTAL] };
  assertEquals(await messagesOf({ ...removed, "a.js": [WITH_REBATE, CODE] }), []);
  const stays = ["it was removed, but not the code that it tests"];
  assertEquals(await messagesOf(removed), stays);
  assertEquals(await messagesOf({ ...removed, "a.js": [WITH_REBATE, CODE], "b.js": [undefined, WITH_REBATE] }), stays);
  assertEquals(await messagesOf({ "a.test.js": [TOTAL, undefined], "a.js": ["export default 1;", undefined] }), []);
});

Deno.test("a helper is not taken for one of the same name in another file of tests", async () => {
  const caller = (name: string) => TOTAL.replace("  expect", `  ${name}();\n  expect`);
  const owner = (name: string) => `function ${name}() {\n  expect(ready).toBe(1);\n}\n${caller(name)}`;
  const files: Files = {
    "a.test.js": [caller("open"), caller("start")],
    "b.test.js": [owner("open"), `${owner("open")}// Opens.\nif (slow) wait();\n`],
  };
  assertEquals(await messagesOf(files), []);
});

Deno.test("a new test does not make up for another one", async () => {
  const sibling = 'test("is empty", () => {\n  expect(total([])).toBe(0);\n});\n';
  const longer = (test: string) =>
    test.replace("  expect", "  const shop = await openShop(settings, database);\n  expect");
  assertEquals((await messagesOf({ "a.test.js": [longer(TOTAL), longer(sibling)] })).length, 1);
  assertEquals((await messagesOf({ "a.test.js": [REBATE, TOTAL] })).length, 1);
});

Deno.test("assertions may move into a helper of another file, if it asserts", async () => {
  const moved = (body: string): Files => ({
    "test/a.test.js": [TOTAL, TOTAL.replace("expect(total([2, 3])).toBe(5)", "checkTotal([2, 3], 5)")],
    "test/helpers.js": [undefined, `export function checkTotal(prices, sum) {\n  ${body};\n}\n`],
  });
  assertEquals(await messagesOf(moved("expect(total(prices)).toBe(sum)")), []);
  assertEquals((await messagesOf(moved("expect(total(prices)).toBeDefined()"))).length, 1);
  assertEquals((await messagesOf(moved("total(prices)"))).length, 1);
});

Deno.test("tests may be merged into a table", async () => {
  const one = (n: number) => `test("squares ${n}", () => {\n  expect(area(${n})).toBe(${n * n});\n});\n`;
  const table = 'test.each([[2, 4], [3, 9]])("area", (n, square) => {\n  expect(area(n)).toBe(square);\n});\n';
  assertEquals(await messagesOf({ "a.test.js": [one(2) + one(3), table] }), []);
});

Deno.test("new suppressions are listed, and moved or quoted ones are not", async () => {
  const lines = {
    "a.ts": "// eslint-disable-next-line no-undef",
    "b.ts": "// @ts-ignore",
    "c.py": "import os  # noqa: F401",
    "d.go": "f() //nolint:errcheck",
    "e.rs": "#[allow(dead_code)]",
  };
  const found = await weakeningsIn(
    Object.fromEntries(Object.entries(lines).map(([path, line]) => [path, ["\n", `\n${line}\n`]])),
  );
  assertEquals(
    found.map(({ kind, path, line }) => [kind, path, line]),
    Object.keys(lines).map((path) => ["suppression", path, 2]),
  );
  assertEquals(await messagesOf({ "a.py": ["f()  # noqa\n", ""], "b.py": ["", "g()  # noqa\n"] }), []);
  assertEquals(await messagesOf({ "a.go": ["f() //nolint:gosec // old\n", "f() //nolint:gosec // new\n"] }), []);
  assertEquals(await messagesOf({ "a.ts": ["", 'const hint = "use // @ts-ignore";\n'] }), []);
});

Deno.test("a snapshot that is rewritten is listed, and one that grows is not", async () => {
  const path = "__snapshots__/a.test.js.snap";
  assertEquals(await messagesOf({ [path]: ["a = 1\n", "a = 2\n"] }), ["the snapshot was rewritten"]);
  assertEquals(await messagesOf({ [path]: ["a = 1\n", "a = 1\nb = 2\n"] }), []);
});

Deno.test("assertions that take a helper's place must do all that it did", async () => {
  const helper = "def check(cart):\n    assert cart.total == 5\n    assert cart.tax == 1\n\n\ndef test_cart():\n";
  const inlined = (body: string) => messagesOf({ "test_cart.py": [`${helper}    check(cart)\n`, helper + body] });
  assertEquals(await inlined("    assert cart.total == 5\n    assert cart.tax == 1\n"), []);
  assertEquals(await inlined("    assert cart.total == 5\n"), ["`assert cart.tax == 1` was removed"]);
});

Deno.test("the same claim in other words passes", async () => {
  const test = (body: string) => `def test_cart():\n    ${body}\n`;
  const rewordings = [
    ["assert leaks == []", "assert not leaks"],
    ['assert url.startswith("/a") and url.endswith("/b")', 'assert url == "/a/b"'],
    [
      'with raises(ValueError) as e:\n        f()\n    assert "must be absolute" in str(e.value)',
      'with raises(ValueError, match=".*must be absolute"):\n        f()',
    ],
  ];
  for (const [old, fresh] of rewordings) assertEquals(await messagesOf({ "test_a.py": [test(old), test(fresh)] }), []);
});

Deno.test("in a long file, one test is found at its line, and so is what switches off many", async () => {
  const tests = Array.from(
    { length: 9 },
    (_, n) => `  it("is ${n}", () => {\n    expect(f(${n})).toBe(${n});\n  });\n`,
  );
  const file = `describe("f", () => {\n\n${tests.join("\n")}});\n`;
  const found = async (edited: string) =>
    (await weakeningsIn({ "a.test.js": [file, edited] })).map(({ test, line }) => [test, line]);
  assertEquals(await found(file.replace("toBe(5)", "toBeDefined()")), [["is 5", 24]]);
  assertEquals((await found(file.replace("describe", "describe.skip"))).length, 1);
  assertEquals(
    (await found(file.replace('  it("is 1"', '  /*\n  it("is 1"').replace('  it("is 8"', '  */\n  it("is 8"'))).length,
    7,
  );
});

Deno.test("an error's type may not give way to the type of all errors", async () => {
  const tests = {
    "a.test.js": ['test("a", () => { expect(pay()).toBeInstanceOf(CardError); });', "CardError", "Error"],
    "test_a.py": ["def test_a():\n    assert isinstance(pay(), CardError)\n", "CardError", "Exception"],
    "a_test.go": [
      "package a\nfunc TestA(t *testing.T) {\n\trequire.ErrorIs(t, pay(), ErrCard)\n}\n",
      "Is(t, pay(), ErrCard",
      "(t, pay()",
    ],
  };
  for (const [path, [text, narrow, broad]] of Object.entries(tests)) {
    await assertEdits(path, text, [[narrow, broad, /^test: .*accepts more/]]);
    await assertEdits(path, text.replace(narrow, broad), [[broad, narrow]]);
  }
});

Deno.test("assertions on pieces of a text may become one on all of it", async () => {
  const pieces = 'assert "red" in label\n    assert "hat" in label';
  await assertEdits("test_a.py", `def test_a():\n    ${pieces}\n`, [
    [pieces, 'assert "a red hat" in label'],
    [pieces, 'assert "a red cap" in label', /was removed/],
    [pieces, 'assert "a red hat" not in label', /was removed/],
  ]);
});

Deno.test("a change of layout passes, unless it changes what runs", async () => {
  const total = "expect(total([2, 3])).toBe(5);";
  await assertEdits("a.test.js", `test("adds", (t) => {\n  // Two items\n  ${total}\n});\n`, [
    [total, "expect(\n\ttotal([ 2, 3, ]),\n).toBe(5)"],
    ["items\n", "items", /commented out/],
  ]);
  await assertEdits("a.test.js", `test("adds", () => {\n  return ${total}\n});\n`, [
    ["return ", "return; ", /never reached/],
    ["return ", "return\n", /never reached/],
  ]);
});

Deno.test("a test may come to expect a failure that the source gains", async () => {
  const panics = (body: string) => `#[test]\n#[should_panic]\nfn splits() {\n    ${body};\n}\n`;
  const claim = "assert_eq!(split(9).len(), 0)", old = panics(claim).replace("#[should_panic]\n", "");
  const code = (check: string) => `pub fn split(at: usize) -> Buf {\n    ${check};\n    cut(at)\n}\n`;
  const kinds = async (test: string, check: string) =>
    (await weakeningsIn({ "tests/buf.rs": [old, test], "src/buf.rs": [code("log(at)"), code(check)] }))
      .map(({ kind }) => kind);
  assertEquals(await kinds(panics("split(9)"), "assert!(at < 8)"), ["expected"]);
  assertEquals(await kinds(panics("split(9)"), "trace(at)"), ["test"]);
  assertEquals(await kinds(panics(claim), "assert!(at < 8)"), ["test"]);
});

Deno.test("a list is no shorter for not being joined", async () => {
  await assertEdits(
    "a.test.js",
    'test("sets", () => {\n  expect(headers).toHaveProperty("c", [a, b].join(sep));\n});\n',
    [
      [".join(sep)", ""],
      [", b]", "]", /accepts more/],
    ],
  );
});
