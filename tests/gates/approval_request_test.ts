import { Agent, approvePolicy, toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const call = (id: string, command = "gatekit request") => ({
  ...toolFields(command),
  tool_use_id: id,
  permission_mode: "default",
});
const policy = (mode: string) => JSON.stringify({ gates: { "skip-hooks": mode } });
const inForce = async (sandbox: Sandbox) => (await new Agent(sandbox).tries("git commit -n")).verdict;

async function pending(approved = {}) {
  return (await approvePolicy(repository(), approved)).write({ "gatekit.jsonc": policy("warn") });
}

Deno.test("a request is granted only by the end of the very call that asked", async () => {
  using sandbox = await pending();
  const agent = new Agent(sandbox);
  const asked = await agent.send("PreToolUse", call("a"));
  assertEquals(asked.verdict, "ask");
  assertMatch(asked.reason, /Put gatekit\.jsonc into force[^]*"warn"/);
  await agent.send("PostToolUse", call("b"));
  await new Agent(sandbox).send("PostToolUse", call("a"));
  assertEquals(await inForce(sandbox), "deny");
  assertMatch((await agent.send("PostToolUse", call("a"))).context, /The user approved/);
  assertEquals(await inForce(sandbox), "warn");
});

Deno.test("a request grants nothing when its content changed during the dialog", async () => {
  using sandbox = await pending();
  const agent = new Agent(sandbox);
  await agent.send("PreToolUse", call("a"));
  sandbox.write({ "gatekit.jsonc": policy("off") });
  assertMatch((await agent.send("PostToolUse", call("a"))).notice, /Nothing was granted/);
  assertEquals(await inForce(sandbox), "deny");
});

Deno.test("a request that no person would see, or that hides among other commands, grants nothing", async () => {
  const cases: [object, Record<string, unknown>][] = [
    [{}, { ...call("a"), permission_mode: "aModeOfTomorrow" }],
    [{}, call("a", "gatekit request && touch x")],
    [{ unattended: true }, call("a")],
    [{ gates: { "approval-request": "observe" } }, call("a")],
  ];
  for (const [approved, fields] of cases) {
    using sandbox = await pending(approved);
    const agent = new Agent(sandbox);
    await agent.send("PreToolUse", fields);
    await agent.send("PostToolUse", fields);
    assertEquals(await inForce(sandbox), "deny", JSON.stringify([approved, fields]));
  }
});

Deno.test("a request that the dialog would cut off says so first, and leaves the whole text to read", async () => {
  using sandbox = (await pending()).write({ "gatekit.jsonc": `${"// Padding.\n".repeat(100)}${policy("off")}` });
  const { reason } = await new Agent(sandbox).send("PreToolUse", call("a"));
  assertMatch(
    reason,
    /^\[approval-request\] The agent asks for your approval\. It may not all fit here, so read \S+request\.txt/,
  );
  assertMatch(sandbox.read(".gatekit/request.txt"), /\+ .*"off"/);
});
