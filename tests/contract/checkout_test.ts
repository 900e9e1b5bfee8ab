import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { project, verdict } from "./support.ts";

Deno.test("a checkout holds just the staged content, sees the repository, and writes nothing in .git", async () => {
  const run = "test ! -e later.txt && grep -q staged a.txt && git rev-parse -q --verify main && git diff --quiet";
  using shop = await project({ checks: { look: run } });
  shop.write({ "a.txt": "staged\n", "later.txt": "" }).git("add", "a.txt");
  shop.write({ "a.txt": "on disk\n" }).git("add", "-N", "later.txt");
  const listing = async () => (await shop.run(["find", ".git", "-not", "-path", ".git/gatekit*"])).stdout;
  const before = await listing();
  assertMatch(await verdict(shop, { staged: true }), /^fresh/);
  assertEquals(await listing(), before);
});

Deno.test("a failure in a checkout says which ignored files it lacked", async () => {
  using shop = await project({ checks: { build: "cat generated/schema.txt" } }, { ".gitignore": "generated\nother\n" });
  shop.write({ "generated/schema.txt": "", "other/a": "", "README.md": "Not staged\n" });
  assertMatch(await verdict(shop, { staged: true }), /^failed.*clean checkout, without "generated", which git ignores/);
  assertMatch((await gatekit(shop, ["log"])).stdout, / failed +verify/);
  assertMatch(await verdict(shop), /^fresh/);
});

Deno.test("a run that writes a lock file or a snapshot is told to keep it", async () => {
  using shop = await project({ checks: { test: "mkdir -p __snapshots__; touch Cargo.lock __snapshots__/a.js.snap" } });
  const first = await verdict(shop);
  assertMatch(first, /^unverified: it wrote "Cargo.lock", "__snapshots__\/a.js.snap", which belongs in git/);
  assertNotMatch(first, /ignore/);
  assertMatch(await verdict(shop), /^fresh/);
});
