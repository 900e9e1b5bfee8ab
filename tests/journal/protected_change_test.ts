import { appendEntry } from "../../lib/ledger/append.ts";
import { writeGrants } from "../../lib/policy/grants.ts";
import { SESSION } from "../secrets/fakes.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { approvePolicy, projectOf, toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

const SETTINGS = ".claude/settings.local.json";

Deno.test("protected-change", async (t) => {
  using project = repository({
    [SETTINGS]: '{"hooks": {}}',
    ".env": `SESSION_SECRET=${SESSION}\n`,
    "ci/review.sh": "a",
  }, "c#-shop");
  await approvePolicy(project, { rules: [{ id: "ci", writes: "ci/**", message: "Leave it." }] });
  const agent = agentWith(project, "protected-change");
  const { store } = projectOf(project);
  const during = async (effect: () => unknown, call = "some-tool") => (await agent.does(call, effect)).notice;
  const pause = (gate: string) => writeGrants(store, { calls: {}, pauses: { [gate]: { from: 0, until: 9e15 } } });

  await t.step("reports each kind of protected path to the agent and the person, once", async () => {
    for (const path of [SETTINGS, ".git/hooks/pre-commit", ".env", "ci/review.sh", "ci/new/step.sh"]) {
      const { context, notice } = await agent.does("some-tool --fix", () => project.write({ [path]: "b" }));
      for (const text of [context, notice]) assertMatch(text, new RegExp(`while \`some-tool --fix\` ran: ${path}\\. `));
      assertEquals((await agent.stops()).notice, "");
    }
    assertMatch(await during(() => Deno.removeSync(project.path("ci/review.sh"))), /ci\/review\.sh/);
    assertMatch(await during(() => pause("lost-work")), /\.gatekit\/grants\.json\. /);
  });

  await t.step("is silent on other files, equal content, and changes in plain sight", async () => {
    assertEquals(await during(() => project.write({ "src/a.ts": "a", ".env": "b" })), "");
    assertEquals(await during(() => project.write({ ".env": "c" }), "some-tool; echo c > .env"), "");
    assertEquals(await during(() => writeGrants(store, { calls: {}, pauses: {} })), "");
    project.write({ [SETTINGS]: "{}" });
    const allow = (rule: string) => () =>
      project.write({ [SETTINGS]: JSON.stringify({ permissions: { allow: [rule] } }) });
    assertEquals(await during(allow("Bash(some-tool:*)")), "");
    assertMatch(await during(allow("Bash")), /settings\.local\.json/);
  });

  await t.step("reports a forged policy, and not what a person approved meanwhile", async () => {
    const forge = () => {
      const stored = JSON.parse(project.read(".gatekit/policy.json"));
      stored.policy.gates["lost-work"] = { mode: "off", options: {} };
      project.write({ ".gatekit/policy.json": JSON.stringify(stored) });
    };
    assertMatch(await during(forge), /\.gatekit\/policy\.json/);
    const approve = () => {
      pause("secret-read");
      appendEntry(store, { event: "approve", decision: "pass" });
    };
    assertEquals(await during(approve), "");
  });

  await t.step("reports on a later event when the call's own never comes", async () => {
    await agent.tries("some-tool");
    project.write({ ".env": "d" });
    assertMatch((await agent.stops()).notice, /\.env/);
  });

  await t.step("goes on watching a program in the background", async () => {
    const fields = { ...toolFields("some-tool"), tool_use_id: "t1" };
    await agent.send("PreToolUse", fields);
    await agent.send("PostToolUse", { ...fields, tool_response: { backgroundTaskId: "b1" } });
    assertEquals((await agent.writes(".env", "e")).notice, "");
    await agent.stops();
    project.write({ ".env": "f" });
    assertMatch((await agent.tries("ls")).notice, /`some-tool` ran: \.env/);
  });
});
