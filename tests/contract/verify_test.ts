import { lstat } from "../../lib/base/files.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { project, stateOf, tick, verdict, verify } from "./support.ts";

async function until(condition: () => unknown) {
  for (let tries = 0; !await condition(); tries++) {
    assert(tries < 2000, `Never true: ${condition}`);
    await tick();
  }
}

/** Whether the process whose id a check left in `../pid` has ended. */
async function hasEnded(shop: Sandbox) {
  const { stdout } = await shop.run(["ps", "-o", "stat=", "-p", shop.read("../pid").trim()]);
  return /^\s*(Z|$)/.test(stdout);
}

const HANGS = "trap '' TERM; sleep 600 & echo $! > ../draft; mv ../draft ../pid; wait";

Deno.test("a receipt follows content through edits, reverts and commits", async () => {
  using shop = await project();
  assertEquals(await stateOf(shop), "missing");
  shop.write({ "src/new.txt": "new\n" });
  const [{ receipt }] = await verify(shop);
  assertEquals([receipt?.tests, receipt?.definition], [{ passed: 3, failed: 0, skipped: 0 }, { run: "sh run.sh" }]);
  shop.write({ "src/cart.txt": "bad\n" });
  assertEquals(await stateOf(shop), "stale");
  assertMatch(await verdict(shop), /^failed/);
  assertEquals((await verify(shop))[0].ran, true);
  shop.write({ "src/cart.txt": "good\n" }).commit();
  assertEquals([await stateOf(shop), (await verify(shop))[0].ran], ["fresh", false]);
  assertEquals((await verify(shop, { force: true }))[0].ran, true);
  assertEquals(ledgerOf(shop).at(-1)?.facts?.[0].summary, "test: 3 tests passed");
});

Deno.test("verifyChecks() runs independent checks side by side, and others after what they need", async () => {
  const meets = (own: string, other: string) => `touch ../${own}; until [ -f ../${other} ]; do sleep 0.01; done`;
  using shop = await project({
    checks: {
      a: meets("a", "b"),
      b: meets("b", "a"),
      c: { run: "false", needs: ["a", "b"] },
      d: { run: "true", needs: "c" },
    },
  });
  const results = await verify(shop, { checks: ["d"] });
  assertEquals(results.map(({ state, ran }) => `${state} ${ran}`), [
    "fresh true",
    "fresh true",
    "failed true",
    "unverified false",
  ]);
});

Deno.test("a run that shows nothing is unverified, and leaves no process", async () => {
  const cases: [object, RegExp][] = [
    [{ run: "no-such-program-here" }, /not found/],
    [{ run: `exec bash -mc "${HANGS.replace("$!", "\\$!")}"`, timeout: "1s" }, /timed out after 1s/],
    [{ run: "yes 0123456789012345678901234567890123456789" }, /printing over 32 MB/],
    [{ run: "kill -9 $$" }, /SIGKILL/],
    [{ run: "true", cwd: "gone" }, /does not exist/],
    [{ run: "echo 1..0" }, /ran no tests/],
    [{ run: "echo 1..2; echo ok 1" }, /ran 1 of 2/],
    [{ run: "true", tests: true }, /shows no tests/],
    [{ run: "true", report: "README.md" }, /did not write a report/],
    [{ run: "true", findings: { max: { critical: 0 } } }, /printed nothing/],
    [{ run: "printf '\\377\\376[\\0]\\0'; exit 3", findings: { max: { low: 0 } } }, /may not be complete/],
    [{ run: "echo 'LOW: x'; exit 3", findings: { max: { critical: 0 } } }, /may not be complete/],
    [{ run: "echo x >> src/cart.txt", inputs: "src" }, /"src\/cart.txt" changed while it ran/],
    [{ run: "mv deno.json ../kept; sleep 1.2; mv ../kept deno.json", inputs: "deno.json" }, /changed while it ran/],
  ];
  const checks = cases.map(([check], at) => [`c${at}`, { inputs: "tests", ...check }]);
  using shop = await project({ checks: Object.fromEntries(checks) });
  const [flood] = await verify(shop, { checks: ["c2"] });
  const results = await verify(shop, {
    jobs: 20,
    checks: checks.map(([name]) => `${name}`).filter((name) => name !== "c2"),
  });
  for (const [at, { state, reason }] of results.toSpliced(2, 0, flood).entries()) {
    assertEquals(state, "unverified", reason);
    assertMatch(reason, cases[at][1]);
  }
  await until(() => hasEnded(shop));
});

Deno.test("a report file is read, and is no input", async () => {
  const run = `echo '<testsuite><testcase name="a"/></testsuite>' > junit.xml`;
  using shop = await project({ checks: { test: { run, report: "junit.xml" } } });
  assertEquals(await verdict(shop), "fresh: 1 test passed");
});

Deno.test("a check that spoils another's inputs leaves that one stale", async () => {
  using shop = await project({ checks: { a: "true", b: { run: "echo x >> README.md", inputs: "src", needs: "a" } } });
  assertEquals((await verify(shop)).map(({ state }) => state), ["stale", "fresh"]);
});

Deno.test("a second verify sees the run in progress, and with wait joins it", async () => {
  using shop = await project({ checks: { test: "echo >> ../runs; until [ -f ../go ]; do sleep 0.01; done; false" } });
  const first = verdict(shop);
  await until(() => lstat(shop.path("../runs")));
  assertEquals(await stateOf(shop), "running");
  assertMatch(await verdict(shop), /^running/);
  const joined = verdict(shop, { wait: true, onProgress: () => shop.write({ "../go": "" }) });
  assertEquals([await first, await joined, shop.read("../runs")], [
    "failed: it exited with 1",
    "failed: it exited with 1",
    "\n",
  ]);
});

Deno.test("verify leaves no process and no pass after Ctrl-C or kill -9", async () => {
  for (const [signal, state] of [["SIGINT", "unverified"], ["SIGKILL", "missing"]] as const) {
    using shop = await project({ checks: { test: HANGS.replace("trap '' TERM; ", "") } });
    const options = { args: [...CLI.slice(1), "verify"], cwd: shop.root, env: shop.env, stdout: "null" as const };
    const child = new Deno.Command(CLI[0], options).spawn();
    await until(() => lstat(shop.path("../pid")));
    child.kill(signal);
    assertEquals((await child.status).success, false);
    await until(() => hasEnded(shop));
    assertEquals(await stateOf(shop), state);
  }
});

Deno.test("a damaged or edited receipt is no pass, and verify replaces it", async () => {
  using shop = await project();
  shop.write({ "src/cart.txt": "bad\n" });
  for (const damage of [(text: string) => text.slice(0, 50), (text: string) => text.replace('"fail"', '"pass"')]) {
    assertMatch(await verdict(shop), /^failed/);
    shop.write({ ".gatekit/receipts/test.json": damage(shop.read(".gatekit/receipts/test.json")) });
    assertEquals(await stateOf(shop), "missing");
  }
});

Deno.test("verify and status report on the command line, and the caller's variables cannot weaken a run", async () => {
  using shop = await project({
    checks: {
      env: { run: 'test "$PYTEST_ADDOPTS$MAKEFLAGS,$NODE_OPTIONS,$KEPT" = ",--max-old-space-size=9,1"' },
      test: "sh run.sh",
    },
    require: { push: ["test"] },
  });
  const env = {
    PYTEST_ADDOPTS: "-k easy",
    MAKEFLAGS: "-i",
    NODE_OPTIONS: "--max-old-space-size=9 --test-only",
    KEPT: "1",
  };
  const run = await gatekit(shop, ["verify"], { env, cwd: "src" });
  assertMatch(run.stdout, /✓ test verified: 3 tests passed[^]*Verified: 2 checks/);
  assertEquals([run.code, (await gatekit(shop, ["verify", "tset"])).code], [0, 2]);
  shop.write({ "run.sh": "true\n" });
  const status = await gatekit(shop, ["status"]);
  assertMatch(
    status.stdout,
    /env +stale[^]*test +unverified[^]*push +commit \w+ +verified[^]*Waiting[^]*approve task test/,
  );
  assertEquals(status.code, 1);
});

Deno.test("verify --policy-from judges a branch by its base's policy, tasks and test files", async () => {
  using shop = await project();
  shop.git("checkout", "-qb", "topic");
  const judged = async () =>
    JSON.parse((await gatekit(shop.commit(), ["verify", "--policy-from", "main", "--json"])).stdout).checks[0].reason;
  await approvePolicy(shop.write({ "src/cart.txt": "bad\n" }), { checks: { test: "true" } });
  assertMatch(await judged(), /1 of 3 tests failed/);
  Deno.removeSync(shop.path("tests/cart.test.sh"));
  assertMatch(await judged(), /cart.test.sh" was deleted/);
  shop.write({ "run.sh": "true\n" });
  assertMatch(await judged(), /task differs/);
  assertMatch((await gatekit(shop, ["verify", "--policy-from", "main"])).stdout, /Only checks[^]*scan --base/);
});

Deno.test("a policy with faulty checks is refused with the cause", async () => {
  const cases: [object, RegExp][] = [
    [{ checks: { a: { run: "x", needs: "b" }, b: { run: "x", needs: "a" } } }, /cycle: a → b → a/],
    [{ checks: { test: "x" }, require: { push: ["tset"] } }, /Did you mean "test"/],
    [{ checks: { a: { run: "x", cwd: "../b" } } }, /must lie in the project/],
    [{ checks: { a: { run: "x", timeout: "soon" } } }, /duration/],
    [{ checks: { a: { run: "x", inputs: "!docs" } } }, /selects no file/],
    [{ checks: { a: { run: "x", findings: { max: { critcal: 0 } } } } }, /Did you mean "critical"/],
    [{ checks: { a: { run: 3 } } }, /run.*3/],
  ];
  for (const [policy, cause] of cases) {
    await assertRejects(compilePolicy("/", [], { read: () => JSON.stringify(policy) }), cause);
  }
});
