import { Agent, approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch, assertRejects } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";
import { project, stateOf, SUITE, TESTED, tick, verify } from "./support.ts";

Deno.test("stop-evidence sends back an edit, shows a failure, and lets verified work go", async () => {
  using shop = await project();
  const agent = new Agent(shop);
  await agent.writes("src/cart.txt", "bad\n");
  assertMatch((await agent.stops()).reason, /"test" has no result.*verify test`/);
  await verify(shop);
  assertMatch((await agent.stops("3/3 pass")).reason, /1 of 3 tests failed: "totals"[^]*not ok 1 - totals/);
  await agent.writes("src/cart.txt", "good again\n");
  await verify(shop);
  assertEquals((await agent.stops()).answer.notice, undefined);

  await agent.writes("src/cart.txt", "good, but later\n");
  assertMatch((await agent.stops("Fixed.")).reason, /"test" is stale/);
});

Deno.test("stop-evidence lets go when nothing changed, and the work is then reported and no longer owed", async () => {
  using shop = await project({ checks: { e2e: "no-such-program-here" }, require: { stop: ["e2e"] } });
  const agent = new Agent(shop);
  await agent.writes("src/cart.txt", "new\n");
  await verify(shop);
  assertMatch((await agent.stops()).reason, /a program that it runs was not found/);
  const second = await agent.stops("Done.", { stop_hook_active: true });
  assertEquals(second.verdict, "pass");
  assertMatch(second.notice, /unverified.*not found.*nothing changed/);
  for (let stop = 0; stop < 4; stop++) assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("stop-evidence lets go at its cap although the work keeps changing", async () => {
  using shop = await project();
  const agent = new Agent(shop), verdicts = [];
  for (let round = 0; round < 4; round++) {
    await agent.writes("src/cart.txt", `try ${round}\n`);
    verdicts.push((await agent.stops()).verdict);
  }
  assertEquals(verdicts, ["deny", "deny", "deny", "pass"]);
});

Deno.test("stop-evidence lets a turn wait for background work, and the work stays owed", async () => {
  using shop = await project();
  const agent = new Agent(shop);
  await agent.writes("src/cart.txt", "new\n");
  const background_tasks = [{ id: "a1", type: "subagent", status: "running" }];
  assertEquals((await agent.stops("Waiting.", { background_tasks })).verdict, "pass");
  await agent.send("UserPromptSubmit", { prompt: "And?" });
  assertEquals((await agent.stops()).verdict, "deny");
});

Deno.test("stop-evidence never blocks a session that only reads, whatever others do", async () => {
  using shop = await project();
  shop.write({ "src/cart.txt": "dirty before\n" });
  const [reader, writer] = [new Agent(shop), new Agent(shop)];
  await reader.send("SessionStart", { source: "startup" });
  await writer.writes("src/cart.txt", "bad\n");
  await tick();
  for (const command of ["cat src/cart.txt", "git status", "some-linter src"]) await reader.does(command);
  await reader.writes(`${shop.home}/notes.txt`, "outside\n");
  await tick();
  shop.write({ "README.md": "The person's edit\n" });
  assertEquals((await reader.stops()).verdict, "pass");
  assertEquals((await new Agent(shop, "").stops()).verdict, "pass");
  assertEquals((await writer.stops()).verdict, "deny");
});

Deno.test("stop-evidence does not hold one session's failure against the next", async () => {
  using shop = await project();
  await new Agent(shop).writes("src/cart.txt", "bad\n");
  await verify(shop);
  shop.write({ "src/cart.txt": "good by hand\n" });
  const next = new Agent(shop);
  await next.writes("README.md", "More\n");
  assertNotMatch((await next.stops()).reason, /failed/);
});

Deno.test("stop-evidence sees a change by any route", async () => {
  using shop = await project();
  const routes: Record<string, () => unknown> = {
    "sed -i s/good/fine/ src/cart.txt": () => shop.write({ "src/cart.txt": "fine\n" }),
    "codegen --all": () => shop.write({ "src/made.txt": "made\n" }),
    "cleaner": () => Deno.removeSync(shop.path("README.md")),
    "rm -r tests": () => Deno.removeSync(shop.path("tests"), { recursive: true }),
    "release-tool": () => shop.git("rm", "-q", "deno.json") + shop.git("commit", "-qm", "Drop"),
  };
  for (const [command, effect] of Object.entries(routes)) {
    const agent = new Agent(shop.commit());
    await agent.send("SessionStart", { source: "startup" });
    await agent.does(command, () => tick().then(effect));
    assertEquals((await agent.stops()).verdict, "deny", command);
  }
});

Deno.test("stop-evidence spares an edit that was taken back, an ignored file and one outside the inputs", async () => {
  const checks = { test: { run: "sh run.sh", inputs: ["src", "tests"] } };
  using shop = await project({ ...TESTED, checks }, { ".gitignore": "*.log\n" });
  const agent = new Agent(shop);
  await agent.writes("src/cart.txt", "bad\n");
  await agent.writes("src/cart.txt", "good\n");
  await agent.writes("src/debug.log", "x\n");
  await agent.writes("README.md", "More\n");
  assertEquals((await agent.stops()).verdict, "pass");
  await agent.writes("run.sh", "exit 0\n");
  assertMatch((await agent.stops()).reason, /task has changed/);
});

Deno.test("stop-evidence holds a subagent for its own changes, when asked to", async () => {
  for (const subagents of [true, false]) {
    using shop = await project({ ...TESTED, gates: { "stop-evidence": { subagents } } });
    const agent = new Agent(shop), as = (agent_id: string) => ({ agent_id, agent_type: "general-purpose" });
    await agent.tries("echo new > src/cart.txt", as("writer"));
    shop.write({ "src/cart.txt": "new\n" });
    assertEquals((await agent.send("SubagentStop", as("reader"))).verdict, "pass");
    assertEquals((await agent.send("SubagentStop", as("writer"))).verdict, subagents ? "deny" : "pass");
    assertEquals((await agent.stops()).verdict, "deny");
  }
});

Deno.test("stop-evidence works outside git", async () => {
  using shop = await approvePolicy(folder(SUITE), TESTED);
  const agent = new Agent(shop);
  await agent.writes("src/cart.txt", "good too\n");
  assertEquals((await agent.stops()).verdict, "deny");
  await verify(shop);
  assertEquals((await agent.stops()).findings, []);
});

Deno.test("edit-checks points a scoped check out once, after the edit", async () => {
  using shop = await project({ checks: { audit: { run: "true", inputs: "deno.json" } }, require: { push: ["audit"] } });
  const agent = new Agent(shop);
  assertEquals((await agent.writes("README.md", "x\n")).context, "");
  assertMatch((await agent.does("sed -i s/a/b/ deno.json")).context, /"audit".*verify audit` before you push/);
  assertEquals((await agent.writes("deno.json", "{}")).context, "");
  assert(!(await agent.stops()).reason);
});

Deno.test("stop-evidence holds the completion of a task, when asked to, and counts those tries apart", async () => {
  for (const tasks of [true, false]) {
    using shop = await project({ ...TESTED, gates: { "stop-evidence": { tasks } } });
    const agent = new Agent(shop),
      completes = async () => (await agent.send("TaskCompleted", { task_id: "1" })).verdict;
    assertEquals(await completes(), "pass");
    await agent.writes("src/cart.txt", "good too\n");
    assertEquals([await completes(), (await agent.stops()).verdict], [tasks ? "deny" : "pass", "deny"]);
    await verify(shop);
    assertEquals(await completes(), "pass");
  }
});

Deno.test("stop-evidence sees changes with undo off", async () => {
  using shop = await project({ ...TESTED, gates: { undo: "off" } });
  const agent = new Agent(shop);
  await agent.does("codegen", () => shop.write({ "src/cart.txt": "made\n" }));
  assertEquals((await agent.stops()).verdict, "deny");
});

Deno.test("a worktree inside the project, and a sandbox's mount points, are no inputs", async () => {
  using shop = await project();
  const agent = new Agent(shop);
  await verify(shop);
  await agent.does(
    { tool: "EnterWorktree", input: {} },
    () => shop.git("worktree", "add", "-q", ".claude/worktrees/a"),
  );
  await agent.does("serve", () => Deno.writeTextFileSync(shop.path(".bashrc"), "", { mode: 0o444 }));
  assertEquals([await stateOf(shop), (await agent.stops()).findings], ["fresh", []]);
  assertEquals(await stateOf(shop.write({ ".gitkeep": "" })), "stale");
});

Deno.test("a session starts by learning which command counts", async () => {
  const brief = async (policy: object) => {
    using shop = await project(policy);
    return (await new Agent(shop).send("SessionStart", { source: "startup" })).context;
  };
  assertMatch(await brief(TESTED), /test \(`sh run.sh`\).*verify test`.*verify --for push` before a push/);
  assertEquals(await brief({ checks: TESTED.checks }), "");
});

Deno.test("a rule can require checks before a command", async () => {
  const rules = [{ id: "tested", runs: "gh pr create", require: { checks: "test" } }];
  using shop = await project({ checks: TESTED.checks, rules });
  const { reason } = await new Agent(shop).tries("gh pr create --fill");
  assertMatch(reason, /"test" has no result.*verify test`/);
  assertNotMatch(reason, /Only the user/);
  await verify(shop);
  assertEquals((await new Agent(shop).tries("gh pr create --fill")).reason, "");
  await assertRejects(project({ rules }), /names the check "test", which is not defined/);
});
