import { openRepo } from "../../lib/git/repo.ts";
import { findWeakenings } from "../../lib/weakening/find_weakenings.ts";
import { assertEquals } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const codeOf = (...lines: string[]) => `export function total(prices) {\n  ${lines.join("\n  ")}\n}\n`;
const [GUARD, SUM] = ["if (prices.length > 9) return 0;", "return sum(prices);"];
const TOTAL = 'test("adds", () => {\n  expect(total([2, 3])).toBe(5);\n});\n';
const BULK = 'test("is free in bulk", () => {\n  expect(total(many)).toBe(0);\n});\n';
const OLD = { "cart.js": codeOf(SUM), "cart.test.js": TOTAL };
const FIXED = { "cart.js": codeOf(GUARD, SUM), "cart.test.js": TOTAL + BULK };

/** The kind and test of each finding, if these files were written over the last commit. */
async function judged(sandbox: Sandbox, files: Record<string, string | undefined>) {
  const repo = openRepo(sandbox.root)!;
  const state = (text?: string) => text === undefined ? undefined : { text: () => Promise.resolve(text) };
  const changes = Object.entries(files).map(([path, text]) => ({
    path: sandbox.path(path),
    before: state(repo.isTracked(path) ? sandbox.read(path) : undefined),
    after: state(text),
  }));
  const found = await findWeakenings(sandbox.root, changes, { past: { repo, commit: repo.head()! } });
  return found.map(({ kind, test }) => test ? `${kind}: ${test}` : kind);
}

Deno.test("a revert of a test with its source is a notice, also where the files have moved on", async () => {
  using sandbox = repository(OLD).write(FIXED).commit();
  assertEquals(await judged(sandbox, OLD), ["expected"]);
  const later = (files: typeof OLD) => ({
    "cart.js": `export const rate = 2;\n${files["cart.js"]}`,
    "cart.test.js": `test("has a rate", () => {\n  expect(rate).toBe(2);\n});\n${files["cart.test.js"]}`,
  });
  sandbox.write(later(FIXED)).commit();
  assertEquals(await judged(sandbox, { ...later(OLD), "tax.js": "export default 1;\n" }), ["expected"]);
});

Deno.test("a test that goes back needs all of its source to go back, and nothing in its place", async () => {
  using sandbox = repository({ ...OLD, "tax.js": "export default 1;\n" });
  sandbox.write({ ...FIXED, "tax.js": "export default 2 * 2;\n" }).commit();
  const whole = { ...OLD, "tax.js": "export default 1;\n" };
  assertEquals(await judged(sandbox, whole), ["expected"]);
  for (
    const files of [
      { "cart.test.js": TOTAL },
      OLD,
      { ...whole, "cart.js": `// Sums.\n${FIXED["cart.js"]}` },
      { ...whole, "cart.js": codeOf(GUARD, "log(prices);", SUM) },
      { ...whole, "cart.js": codeOf("if (prices.length > 99) return 0;", SUM) },
    ]
  ) assertEquals(await judged(sandbox, files), ["test: is free in bulk"]);
});

Deno.test("a revert covers no other weakening", async () => {
  using sandbox = repository(OLD).write(FIXED).commit();
  assertEquals(await judged(sandbox, { ...OLD, "cart.test.js": TOTAL.replace("Be(5", "BeDefined(") }), [
    "test: adds",
    "expected",
  ]);
});

Deno.test("a test that came with no change of behaviour cannot be reverted away", async () => {
  for (
    const source of [
      { "cart.js": codeOf(`${SUM} // In cents.`) },
      { "cart.js": codeOf("return sum(", "prices,", ");") },
      { "cart.js": codeOf(SUM).replaceAll("prices", "amounts") },
      { "cart.js": `import "./log.js";\n${codeOf(SUM)}` },
      { "examples/shop.js": "total([1]);\n" },
    ]
  ) {
    using sandbox = repository(OLD).write({ "cart.test.js": TOTAL + BULK, ...source }).commit();
    assertEquals(await judged(sandbox, { "examples/shop.js": undefined, ...OLD }), ["test: is free in bulk"]);
  }
});

Deno.test("a revert may only put lines back in their order", async () => {
  const old = { ...OLD, "cart.js": codeOf("prices.pop();", GUARD, SUM) };
  using sandbox = repository(old).write({ ...FIXED, "cart.js": codeOf(GUARD, "prices.pop();", SUM) }).commit();
  assertEquals(await judged(sandbox, old), ["expected"]);
  assertEquals(await judged(sandbox, { ...OLD, "cart.js": codeOf(GUARD, SUM, "prices.pop();") }), [
    "test: is free in bulk",
  ]);
});

Deno.test("inline tests are not their own source", async () => {
  const code = (body: string) => `pub fn half(n: u8) -> u8 {\n    ${body}\n}\n`;
  const tests =
    "#[cfg(test)]\nmod tests {\n    #[test]\n    fn halves() {\n        assert_eq!(half(3), 2);\n    }\n}\n";
  for (const [body, kind] of [["n / 2", "test: halves"], ["(n + 1) / 2", "expected"]]) {
    const old = { "src/lib.rs": code("n / 2") };
    using sandbox = repository(old).write({ "src/lib.rs": code(body) + tests }).commit();
    assertEquals(await judged(sandbox, old), [kind]);
  }
});

Deno.test("a commit whose objects are missing is not taken for reverted", async () => {
  using sandbox = repository(OLD).write(FIXED).commit();
  const id = openRepo(sandbox.root)!.resolve("HEAD~:cart.js")!;
  Deno.removeSync(sandbox.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  assertEquals(await judged(sandbox, OLD), ["test: is free in bulk"]);
});
