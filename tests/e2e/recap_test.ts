import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";

async function project() {
  const sandbox = repository({ "PLAN.md": "# Checkout\n- [x] Cart\n- [ ] Refunds\n" });
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude"])).code, 0);
  return sandbox;
}

const WORK = bash("echo pay > pay.ts");
const RECAP = /\[recap\].*Open: Refunds.*Changed in this session: pay\.ts/s;

Deno.test("the recap reaches the model once after /compact", async () => {
  using sandbox = await project();
  const before = await runClaude(sandbox, { turns: [WORK, "Paused."] });
  assertNotMatch(before.allText, /Refunds/);
  await runClaude(sandbox, { prompt: "/compact", args: ["--continue"], turns: [] });
  const { allText } = await runClaude(sandbox, { args: ["--continue"], turns: [bash("true"), "Paused."] });
  assertMatch(allText, RECAP);
  assertEquals(allText.split("[recap]").length, 2);
});

Deno.test("the recap reaches the model after an automatic compaction", async () => {
  using sandbox = await project();
  const { allText } = await runClaude(sandbox, { turns: [WORK, bash("true"), "Paused."], inputTokens: 990_000 });
  assert(ledgerOf(sandbox).some(({ event }) => event === "PostCompact"));
  assertMatch(allText, RECAP);
});

Deno.test("the other context gates reach Claude Code's model and its subagents", async () => {
  using sandbox = await approvePolicy(await project(), {
    gates: { "unfinished-stop": true, "compact-advice": true, "subagent-directive": true, "subagent-record": true },
  });
  const { heard, allText } = await runClaude(sandbox, {
    inputTokens: 720_000,
    turns: [
      { tool: "Agent", input: { description: "Pay", prompt: "Write the payment", run_in_background: false } },
      bash("true"),
      "All done.\n- [ ] Tests",
      "The tests are left.",
    ],
    agents: { "Write the payment": [WORK, "Written."] },
  });
  assertMatch(heard.find(({ agent }) => agent !== "main")!.text, /Keep to your brief/);
  assertMatch(allText, /\[subagent-record\].*changed pay\.ts/);
  assertMatch(allText, /\[compact-advice\] The context is 72% full/);
  assertMatch(heard.at(-1)!.text, /\[unfinished-stop\].*Tests/);
});
