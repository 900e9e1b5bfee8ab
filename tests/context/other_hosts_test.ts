import { conversationGates } from "../../hooks/gates/conversation/manifest.ts";
import { processEvent } from "../../lib/engine/process_event.ts";
import type { EventName, HookEvent } from "../../lib/hosts/event.ts";
import { loadHost } from "../../lib/hosts/registry.ts";
import { toolCall } from "../../lib/hosts/payload.ts";
import { approvePolicy, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { folder, type Sandbox } from "../support/sandbox.ts";

/** Gives a sender of events in one session of a host, which answers with what the model is told. */
async function sessionOn(host: string, sandbox: Sandbox) {
  const { can } = await loadHost(host);
  return async (name: EventName, fields: Partial<HookEvent> = {}) => {
    const event = { name, host, session: host, cwd: sandbox.root, ...fields };
    const how = { project: projectOf(sandbox), gates: conversationGates, can, commit: true };
    return (await processEvent(event, how)).answer.context ?? "";
  };
}

const tool = await toolCall("Bash", { command: "ls" });

Deno.test("recap follows each host's to-do tool, and arrives once whichever compaction events it has", async () => {
  using sandbox = folder();
  const hosts: [string, string, Record<string, unknown>, EventName[]][] = [
    ["codex", "update_plan", { plan: [{ step: "Pay", status: "pending" }] }, ["PreCompact", "PostCompact"]],
    ["gemini", "write_todos", { todos: [{ description: "Pay", status: "pending" }] }, ["PreCompact"]],
    ["cursor", "todo_write", { merge: true, todos: [{ id: "1", content: "Pay", status: "pending" }] }, ["PreCompact"]],
    ["devin", "todo_write", { todos: [{ content: "Pay", status: "pending" }] }, ["PostCompact"]],
  ];
  for (const [host, name, input, compaction] of hosts) {
    const send = await sessionOn(host, sandbox);
    await send("PostToolUse", { tool: await toolCall(name, input) });
    for (const event of compaction) await send(event);
    assertMatch(await send("PostToolUse", { tool }), /Open: Pay$/, host);
    assertEquals(await send("PostToolUse", { tool }), "", host);
  }
});

Deno.test("on Codex, the directive waits for the subagent's first call, and usage comes with its window", async () => {
  const info = { last_token_usage: { input_tokens: 290_000, cached_input_tokens: 9000, output_tokens: 10_000 } };
  const row = { type: "event_msg", payload: { type: "token_count", info: { ...info, model_context_window: 400_000 } } };
  using sandbox = folder({ "rollout.jsonl": JSON.stringify(row) });
  await approvePolicy(sandbox, { gates: { "subagent-directive": true, "compact-advice": true } });
  const send = await sessionOn("codex", sandbox);
  const agent = { id: "a1", type: "worker" };
  await send("SubagentStart", { agent });
  assertMatch(await send("PostToolUse", { tool, transcript: sandbox.path("rollout.jsonl") }), /^[^\n]*75% full[^\n]*$/);
  assertMatch(await send("PostToolUse", { tool, agent }), /Keep to your brief/);
  assertEquals(await send("PostToolUse", { tool, agent }), "");
});
