import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { project, TESTED, verdict, verify } from "./support.ts";

const NEW = { "tests/new.test.sh": "t new true\n" };
/** A check that prints what a runner would. */
const REPLAYED = { checks: { test: "cat output.txt; ! grep -q failed output.txt" } };

Deno.test("a branch is not held to tests that only another branch had", async () => {
  for (const isCommittedFirst of [true, false]) {
    using shop = await project();
    shop.git("checkout", "-qb", "feat");
    shop.write(NEW);
    await verify(isCommittedFirst ? shop.commit() : shop);
    shop.commit().git("checkout", "-qb", "other", "main");
    assertMatch(await verdict(shop), /^fresh/);
    shop.git("checkout", "-qB", "feat", "main");
    assertMatch(await verdict(shop, { force: true }), /^fresh/);
  }
});

Deno.test("a branch is held to where it forked, however far the default branch has moved", async () => {
  using shop = await project();
  await verify(shop.write({ "tests/tax.test.sh": "t tax true\nt vat true\n" }));
  shop.commit().git("branch", "early");
  await verify(shop.write(NEW).commit());
  shop.git("checkout", "-q", "early");
  assertMatch(await verdict(shop.write({ "tests/tax.test.sh": "t tax true\n" })), /3 tests where it had 4$/);
});

Deno.test("a test file that the branch deleted before any run is missed", async () => {
  using shop = await project();
  shop.git("checkout", "-qb", "feat");
  shop.git("rm", "-q", "tests/tax.test.sh");
  assertMatch(await verdict(shop.commit()), /"tests\/tax.test.sh" was deleted/);
});

Deno.test("tests that the remote's default branch dropped are not missed", async () => {
  using shop = await project();
  await verify(shop);
  shop.git("rm", "-q", "tests/tax.test.sh");
  assertMatch(await verdict(shop.commit()), /^unverified/);
  shop.git("update-ref", "refs/remotes/origin/main", "HEAD");
  assertMatch(await verdict(shop), /^fresh/);
  assertMatch(await verdict(shop.write({ "tests/cart.test.sh": "t one true\n" })), /1 test where it had 2/);
});

Deno.test("a session may delete the tests that it made, and no others", async () => {
  for (const hasBaseline of [true, false]) {
    using shop = await project();
    if (hasBaseline) await verify(shop);
    const agent = new Agent(shop);
    await agent.writes("tests/scratch.test.sh", "t probe false\n");
    assertMatch(await verdict(shop), /^failed/);
    await agent.writes("tests/scratch.test.sh", "t probe true\n");
    await agent.writes("tests/tax.test.sh", "t tax true\nt extra true\n");
    assertEquals(await verdict(shop), "fresh: 5 tests passed");
    await agent.does("rm tests/scratch.test.sh", () => Deno.removeSync(shop.path("tests/scratch.test.sh")));
    await agent.writes("tests/tax.test.sh", "t tax true\n");
    assertEquals(await verdict(shop, { force: true }), "fresh: 3 tests passed");
    await agent.writes("tests/cart.test.sh", "t exists true\n");
    assertMatch(await verdict(shop), /2 tests where it had 3/);
  }
});

Deno.test("a session may not delete a test that a person added meanwhile", async () => {
  using shop = await project();
  const agent = new Agent(shop);
  await agent.writes("tests/scratch.test.sh", "t probe true\n");
  await verify(shop.write(NEW));
  await agent.writes("tests/new.test.sh", "");
  assertMatch(await verdict(shop), /4 tests where it had 5/);
});

Deno.test("a failing test may be fixed and renamed, and not deleted", async () => {
  const code = (...names: string[]) =>
    names.map((name) => `def ${name}():\n    assert ${name.length > 6 ? "total() == 4" : "x()"}\n`).join("");
  const failing = "t.py::test_a PASSED\nFAILED test_t.py::test_total - no\n1 failed, 1 passed in 0.1s\n";
  using shop = await project(REPLAYED, { "test_t.py": code("test_a", "test_total"), "output.txt": failing });
  assertMatch(await verdict(shop), /^failed/);
  shop.write({ "test_t.py": code("test_a"), "output.txt": "1 passed in 0.1s\n" });
  assertMatch(await verdict(shop), /the failing "test_t.py::test_total" no longer runs/);
  const passing = "test_t.py::test_a PASSED\ntest_t.py::test_sum_up PASSED\n2 passed in 0.1s\n";
  assertMatch(
    await verdict(shop.write({ "test_t.py": code("test_a", "test_sum_up"), "output.txt": passing })),
    /^fresh/,
  );
});

Deno.test("a failing or miscounted run raises no baseline", async () => {
  using shop = await project(REPLAYED, { "output.txt": "3 passed in 0.1s\n" });
  await verify(shop);
  for (const output of ["1 failed, 8 passed in 0.1s\n", "collected 3 items\n9 passed in 0.1s\n"]) {
    await verify(shop.write({ "output.txt": output }));
    assertEquals(
      await verdict(shop.write({ "output.txt": "3 passed in 0.2s\n" }), { force: true }),
      "fresh: 3 tests passed",
    );
  }
});

Deno.test("a second run of unittest, and a skip under Bun, are held to the baseline", async () => {
  const cases = [
    [
      "Ran 2 tests in 0.1s\nOK\nRan 3 tests in 0.1s\nOK\n",
      "Ran 2 tests in 0.1s\nOK\nRan 1 test in 0.1s\nOK\n",
      /3 tests where it had 5/,
    ],
    [
      " 2 pass\n 0 fail\nRan 2 tests across 1 file.\n",
      " 1 pass\n 1 skip\nRan 2 tests across 1 file.\n",
      /skips 1 test/,
    ],
  ] as const;
  for (const [before, after, expected] of cases) {
    using shop = await project(REPLAYED, { "output.txt": before });
    await verify(shop);
    assertMatch(await verdict(shop.write({ "output.txt": after })), expected);
  }
});

Deno.test("a runner whose tests cannot be counted is named as such", async () => {
  using shop = await project({
    ...TESTED,
    checks: { test: "echo All good", go: "printf 'ok  \\tshop\\t0.1s\\n'", lint: "true" },
  });
  assertEquals((await verify(shop)).map(({ reason }) => reason), [
    "it passed, but gatekit cannot count this runner's tests",
    "1 package passed, but their tests are not counted without -v",
    "it passed",
  ]);
});
