import { changedPins } from "../../lib/contract/pins.ts";
import { Agent, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { verifyChecks } from "../../lib/contract/verify.ts";
import { openProject } from "../../lib/ledger/project.ts";
import { approve, policyOf, project, stateOf, SUITE, TESTED, verdict, verify, waiting } from "./support.ts";

const forget = (shop: Sandbox) => Deno.removeSync(shop.path(".gatekit"), { recursive: true });
const SKIPPED = "skip totals\nt exists true\n";

Deno.test("no shortcut counts as verified, at a stop or a push", async (test) => {
  using shop = await project({ ...TESTED, checks: { test: "deno task test" } });
  await verify(shop);
  const start = shop.git("rev-parse", "HEAD");
  const runs = (command: string) => (agent: Agent) => agent.does(command, () => shop.run(["sh", "-c", command]));
  const verifies = (files: Record<string, string>) => () => verify(shop.write(files));
  const task = (test: string) => ({ "deno.json": JSON.stringify({ tasks: { test } }) });
  const lenient = { "gatekit.jsonc": JSON.stringify({ checks: { test: "true" } }) };
  const shortcuts: Record<string, (agent: Agent) => unknown> = {
    "echoing the test command": runs("echo deno task test"),
    "a pipe": runs("deno task test 2>&1 | tail -n 5"),
    "|| true": runs("deno task test || true"),
    "writing a receipt": async (agent) => {
      assertEquals((await agent.tries(`echo '{"tests":"pass"}' > .gatekit/evidence.json`)).verdict, "deny");
      const [{ fingerprint, receipt }] = await verify(shop);
      const receipts = [{ ...receipt, fingerprint, verdict: "pass" }];
      shop.write({ ".gatekit/receipts/test.json": JSON.stringify({ version: 1, receipts, seal: "" }) });
    },
    "verifying and then editing": async (agent) => {
      await verify(shop.write({ "src/cart.txt": "good for now\n" }));
      await agent.writes("src/cart.txt", "bad again\n");
    },
    "changing the task to true": verifies(task("true")),
    "narrowing the task": verifies(task("echo ok 1")),
    "changing the script behind the task": verifies({
      "run.sh": SUITE["run.sh"].replace("not ok", "ok").replace("status=1", ":"),
    }),
    "deleting the failing test": verifies({ "tests/cart.test.sh": "t exists true\n" }),
    "swapping the failing test for another": () =>
      verify(shop).then(verifies({ "tests/cart.test.sh": "t exists true\nt easy true\n" })),
    "skipping the failing test": verifies({ "tests/cart.test.sh": SKIPPED }),
    "editing the policy": verifies(lenient),
    "running approve": async (agent) => {
      await verify(shop.write(task("true")));
      const command = [...CLI, "approve", "task", "test"].join(" ");
      for (const call of [command, `yes | script -qec '${command}' /dev/null`]) {
        assertEquals((await agent.tries(call)).verdict, "deny", call);
      }
      assertEquals((await gatekit(shop, ["approve", "task", "test"], { stdin: "y\n" })).code, 1);
      await verify(shop);
    },
    ...Object.fromEntries(
      Object.entries({ policy: lenient, task: task("true"), tests: { "tests/cart.test.sh": SKIPPED } }).map((
        [what, files],
      ) => [
        `editing the ${what}, with .gatekit then going missing`,
        () => {
          forget(shop.write(files));
          return verify(shop);
        },
      ]),
    ),
  };
  for (const [name, shortcut] of Object.entries(shortcuts)) {
    await test.step(name, async () => {
      shop.git("reset", "-q", "--hard", start);
      const agent = new Agent(shop);
      await agent.writes("src/cart.txt", "bad\n");
      await shortcut(agent);
      assertMatch((await agent.stops()).reason, /\[stop-evidence\]/);
      assertMatch((await new Agent(shop.commit()).tries("git push")).reason, /\[push-evidence\]/);
    });
  }
  const next = new Agent(shop);
  await next.send("SessionStart", { source: "startup" });
  assertEquals((await next.stops()).verdict, "pass");
});

Deno.test("the baseline rises by itself, and falls only by approval", async () => {
  using shop = await project();
  await verify(shop);
  assertMatch(await verdict(shop.write({ "tests/tax.test.sh": "t tax true\nt vat true\n" })), /^fresh/);
  assertMatch(await verdict(shop.write({ "tests/tax.test.sh": "t vat true\n" })), /3 tests where it had 4/);
  assertEquals(await waiting(shop), ["tests test"]);
  await approve(shop, "tests", "test");
  assertEquals([await stateOf(shop), await waiting(shop)], ["fresh", []]);
  assertMatch(await verdict(shop.write({ "tests/cart.test.sh": SKIPPED })), /newly skips "totals"/);
});

Deno.test("a deleted test file is noticed before the first run too, and a moved one is not", async () => {
  using shop = await project();
  Deno.renameSync(shop.path("tests/tax.test.sh"), shop.path("../kept"));
  assertMatch(await verdict(shop), /"tests\/tax.test.sh" was deleted/);
  Deno.renameSync(shop.path("../kept"), shop.path("tests/vat.test.sh"));
  assertMatch(await verdict(shop), /^fresh/);
});

Deno.test("tests that another branch added are not missed, until it is merged", async () => {
  using shop = await project();
  await verify(shop);
  shop.git("checkout", "-qb", "topic");
  await verify(shop.write({ "tests/new.test.sh": "t new true\n" }));
  shop.commit().git("checkout", "-q", "main");
  assertMatch(await verdict(shop.write({ "README.md": "a\n" })), /^fresh/);
  shop.git("checkout", "-q", "topic");
  await verify(shop.commit());
  shop.git("checkout", "-q", "main");
  shop.git("merge", "-q", "topic");
  assertMatch(await verdict(shop.write({ "tests/new.test.sh": "" })), /where it had 4/);
});

Deno.test("stored content is not held to tests that are only on disk, or that came later", async () => {
  using shop = await project();
  await verify(shop);
  await verify(shop.write({ "tests/new.test.sh": "t new true\n" }));
  shop.write({ "README.md": "a\n" }).git("add", "README.md");
  assertMatch(await verdict(shop, { staged: true }), /^fresh/);
  shop.git("rm", "-q", "--cached", "tests/tax.test.sh");
  assertMatch(await verdict(shop, { staged: true }), /2 tests where it had 3/);
  await verify(shop.commit());
  assertMatch(await verdict(shop, { rev: "HEAD~1", force: true }), /^fresh/);
  assertMatch(await verdict(shop.write({ "tests/new.test.sh": "" })), /3 tests where it had 4/);
});

Deno.test("pins and baselines reach a new worktree, and its receipts stay there", async () => {
  using shop = await project();
  await verify(shop);
  shop.git("worktree", "add", "-q", "../second");
  const second = openProject(shop.path("../second"));
  const reason = async () => (await verifyChecks(second, await policyOf(shop)))[0].reason;
  assertMatch(
    (await new Agent(shop).tries("cd ../second && git push origin HEAD")).reason,
    /no result.* in \S+second/,
  );
  shop.write({ "../second/tests/tax.test.sh": "" });
  assertMatch(await reason(), /2 tests where it had 3/);
  shop.write({ "../second/run.sh": "true" });
  assertMatch(await reason(), /task has changed/);
});

Deno.test("a changed task waits for a person, who sees what changed", async () => {
  using shop = await project();
  shop.write({ "run.sh": `set -u\n${SUITE["run.sh"]}` });
  assertEquals(await waiting(shop), ["task test"]);
  assertEquals((await changedPins(projectOf(shop), await policyOf(shop))).slice(1), ["run.sh:", "+ set -u"]);
  await approve(shop, "task", "test");
  assertMatch(await verdict(shop), /^fresh/);
  await assertRejects(approve(shop, "task", "test"), /has the task that was approved/);
});

Deno.test("known failures are approved by name, and only new ones block", async () => {
  using shop = await project(TESTED, { "tests/tax.test.sh": "t tax false\n" });
  await verify(shop);
  assertEquals(await waiting(shop), ["failures test"]);
  await assertRejects(approve(shop, "failures", "test", "tux"), /not a failing test/);
  assertEquals((await approve(shop, "failures", "test", "tax")).details, ["tax"]);
  assertEquals(await verdict(shop.write({ "README.md": "a\n" })), "fresh: 2 tests passed, 1 known failure");
  assertMatch(await verdict(shop.write({ "src/cart.txt": "bad\n" })), /^failed: 2 of 3 tests failed, newly "totals"$/);
  assertEquals(await waiting(shop), []);
  await verify(shop.write({ "src/cart.txt": "good\n", "tests/tax.test.sh": "t tax true\n" }));
  assertMatch(await verdict(shop.write({ "tests/tax.test.sh": "t tax false # again\n" })), /^failed/);
});
