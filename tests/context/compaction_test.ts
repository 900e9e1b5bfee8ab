import { keepPlan, readPlan } from "../../lib/contract/plan_approval.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, folder, repository } from "../support/sandbox.ts";
import { agentWith, factsOf, prompt, ran, session, todoWrite } from "./support.ts";

const compacted = async (agent: Agent) => (await agent.send("SessionStart", { source: "compact" })).context;

Deno.test("recap says nothing when there is nothing to recap", async () => {
  using sandbox = repository({ "a.txt": "a" });
  const agent = session(sandbox);
  assertEquals((await agent.send("PreCompact", { trigger: "manual" })).answer.context, undefined);
  assertEquals(await compacted(agent), "");
});

Deno.test("recap is given once for each compaction that happens, whichever event ends it", async () => {
  using sandbox = repository({ "PLAN.md": "# Checkout\n- [x] Cart\n- [ ] Payment\n", "old.txt": "a" });
  const agent = session(sandbox);
  sandbox.write({ "old.txt": "the user's edit" });
  await agent.does(todoWrite({ Form: "completed", Tests: "pending", Card: "in_progress" }));
  await ran(agent, "ExitPlanMode", {}, { plan: "# Pay by card\nUse the gateway." });
  await agent.writes("src/pay.ts", "pay");
  await agent.send("PreCompact", { trigger: "auto" });
  assertEquals((await prompt(agent, "No compaction followed")).context, "");
  assertEquals(factsOf(sandbox, "snapshot")[0].data?.["Changed in this session"], "src/pay.ts");

  await agent.send("PreCompact", { trigger: "auto" });
  assertEquals((await compacted(agent)).split("\n").slice(1), [
    '- Plan: as put to the user "Pay by card": Use the gateway. | PLAN.md "Checkout": 1 of 2 done. Open: Payment',
    "- To-dos: 1 of 3 done. Open: Card (in progress); Tests",
    "- Changed in this session: src/pay.ts",
    "- Other uncommitted files: old.txt",
  ]);
  await agent.send("PostCompact");
  assertEquals((await prompt(agent, "Go on")).context, "");

  for (const _ of [1, 2]) {
    await agent.send("PostCompact");
    assertMatch((await prompt(agent, "Go on")).context, /Payment/);
  }
  assertEquals(await compacted(agent), "");
  assertNotMatch(await compacted(session(sandbox)), /To-dos|this session/);
});

Deno.test("recap names the pipeline's next step", async () => {
  using sandbox = folder();
  const steps = [{ id: "fetch", runs: "sh fetch.sh" }, { id: "link", runs: "sh link.sh" }];
  const agent = new Agent(await approvePolicy(sandbox.write({ "fetch.sh": "" }), { pipelines: { notes: { steps } } }));
  await agent.does("sh fetch.sh");
  assertMatch(await compacted(agent), /Pipeline: notes: 1 of 2 steps done\. Next is "link"/);
});

Deno.test("recap names a failing check, also after an edit, and session-facts records how checks stand", async () => {
  using sandbox = repository({ "a.txt": "a" });
  const checks = { lint: { run: "exit 3" }, build: { run: "echo built" } };
  const agent = session(await approvePolicy(sandbox, { checks, gates: { "session-facts": true } }));
  await gatekit(sandbox, ["verify"]);
  assertMatch(await compacted(agent), /Failing checks: lint \([^;]*3[^;]*\)\n/);
  await agent.stops();
  await agent.stops();
  assertEquals(factsOf(sandbox, "checks").map(({ data }) => data), [{ lint: "failed", build: "fresh" }]);
  sandbox.write({ "a.txt": "b" });
  assertMatch(await compacted(agent), /Failing checks: lint \(before the latest changes/);
});

Deno.test("recap lists the criteria of an approved plan", async () => {
  using sandbox = repository({ "task.md": "- [ ] Totals are rounded" });
  const project = projectOf(sandbox);
  const { hash } = (await readPlan(project, "task.md"))!;
  keepPlan(project, { file: "task.md", hash, criteria: [{ number: 1, text: "Totals are rounded" }], signed: {} });
  assertMatch(await compacted(session(sandbox)), /criteria: task\.md \(approved\): Totals are rounded$/);
});

const usage = (tokens: number, more = {}) =>
  `${JSON.stringify({ message: { usage: { input_tokens: 10, cache_read_input_tokens: tokens - 10 } }, ...more })}\n`;

Deno.test("compact-advice speaks at most twice in a cycle, by the latest usage", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "compact-advice": true });
  const advice = async (transcript: string, window = 200_000) => {
    const fields = { transcript_path: sandbox.path("t.jsonl"), context_window: { context_window_size: window } };
    sandbox.write({ "t.jsonl": transcript });
    return /\d+%/.exec((await ran(agent, "Bash", { command: "ls" }, {}, fields)).notice)?.[0];
  };
  const sample = Deno.readTextFileSync(`${CHECKOUT}/tests/hosts/payloads/claude/transcript-sample.jsonl`).split("\n");
  assertEquals(await advice(sample.join("\n")), undefined);
  assertEquals(await advice(sample.slice(0, 9).join("\n")), undefined);
  assertEquals(await advice(sample.slice(0, 7).join("\n"), 1_000_000), undefined);
  assertEquals(await advice(sample.slice(0, 7).join("\n")), "75%");
  assertEquals(await advice(usage(160_000)), undefined);
  const noise = `${usage(199_000, { isSidechain: true })}{"text":"${"x".repeat(300_000)}"}\n{"message":{"usage":{"in`;
  assertEquals(await advice(`${"{}\n".repeat(2 ** 20)}${usage(180_000)}${noise}`), "90%");
  assertEquals(await advice(usage(198_000)), undefined);
  await agent.send("PostCompact");
  assertEquals(await advice(usage(150_000)), "75%");
  assertEquals(await advice(usage(20_000)), undefined);
  assertEquals(await advice(usage(142_000)), "71%");

  await agent.send("PostCompact");
  const long = "{}\n".repeat(30_000) + usage(139_000);
  assertEquals(await advice(long), undefined);
  assertEquals(await advice(long + usage(141_000, { text: "x".repeat(2000) })), "70%");
});

Deno.test("compact-advice counts calls and bytes without a transcript", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "compact-advice": { calls: 10 } });
  const spoke = [];
  for (let call = 1; call <= 12; call++) {
    const { notice } = await ran(agent, "Bash", { command: "ls" }, {}, { transcript_path: sandbox.path("none") });
    if (notice) spoke.push(call);
  }
  assertEquals(spoke, [7, 9]);
  const { context } = await ran(session(sandbox), "Bash", { command: "ls" }, { stdout: "x".repeat(600_000) });
  assertMatch(context, /600 kB/);
});
