import type { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { folder, repository } from "../support/sandbox.ts";
import { agentWith, factsOf, prompt, ran, session } from "./support.ts";

Deno.test("prompt-context adds the text of each pattern that a typed prompt matches", async () => {
  using sandbox = folder();
  const add = [["migrat", "Read db/README.md."], { pattern: "release", ignoreCase: true, reason: "Use CI." }];
  const agent = await agentWith(sandbox, { "prompt-context": { add } });
  assertMatch((await prompt(agent, "Release the migration")).context, /README\.md\.\n.*Use CI\.$/);
  assertEquals((await prompt(agent, "Fix the typo")).context, "");
  assertEquals((await prompt(agent, '<agent-message from="a1">release</agent-message>')).context, "");
});

Deno.test("a subagent gets its directive, and what it changed is recorded", async () => {
  using sandbox = repository({ "rules.md": "Never push.", "gone.txt": "", "styled.ts": "" });
  const directive = { text: "Be brief.", files: "rules.md", types: "coder" };
  const agent = await agentWith(sandbox, { "subagent-directive": directive, "subagent-record": true });
  const who = { agent_id: "a1", agent_type: "coder" };
  async function does(tool_name: string, tool_input: object, effect: () => unknown) {
    const fields = { ...who, tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    await agent.send("PreToolUse", fields);
    effect();
    await agent.send("PostToolUse", fields);
  }
  assertEquals((await agent.send("SubagentStart", { agent_id: "a2", agent_type: "Explore" })).context, "");
  assertMatch((await agent.send("SubagentStart", who)).context, /Be brief\.\nNever push\.$/);
  for (const name of ["gatekit.jsonc", "rules.md"]) Deno.utimeSync(sandbox.path(name), 1, 1);
  await does("Bash", { command: "./restyle" }, () => sandbox.write({ "styled.ts": "x" }));
  await does("Write", { file_path: sandbox.path("new.ts"), content: "" }, () => sandbox.write({ "new.ts": "" }));
  await does("Bash", { command: "rm gone.txt" }, () => Deno.removeSync(sandbox.path("gone.txt")));
  await does("Bash", { command: "touch .gatekit/scratch" }, () => sandbox.write({ ".gatekit/scratch": "" }));
  await agent.tries({ tool: "Write", input: { file_path: sandbox.path("refused.ts") } }, who);
  await agent.writes("parent.ts", "");
  await agent.send("SubagentStop", who);
  assertEquals(factsOf(sandbox, "subagent")[0].data?.files, ["gone.txt", "new.ts", "styled.ts"]);
  assertMatch((await ran(agent, "Agent", {})).context, /a1 \(coder\) changed gone\.txt, new\.ts, styled\.ts/);
});

Deno.test("corrections go to the ledger, and a like one in another session brings a suggestion", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { corrections: true });
  await agent.tries({ tool: "CronCreate", input: { prompt: "No, use pnpm instead of npm." } });
  await prompt(agent, "No, use pnpm instead of npm.");
  await prompt(agent, "<task-notification>\nNo, that is wrong.</task-notification>");
  assertEquals(factsOf(sandbox, "correction"), []);

  for (const text of ["Use pnpm, not npm.", "Stop adding comments.", "Don't use semicolons", "That's wrong."]) {
    assertEquals((await prompt(session(sandbox), text)).notice, "", text);
  }
  for (const text of ["I told you to use pnpm instead of npm!", "Please don't add comments"]) {
    assertMatch((await prompt(session(sandbox), text)).notice, /has come up 2 times.*rule/);
  }
  assertEquals(factsOf(sandbox, "correction").length, 6);
});

Deno.test("recurring-warnings counts each warning once, across sessions", async () => {
  using sandbox = folder();
  const first = await agentWith(sandbox, { "recommended-option": "warn", "recurring-warnings": true });
  async function warned(agent: Agent) {
    await agent.tries({ tool: "AskUserQuestion", input: { questions: [{ options: ["a", "b"] }] } });
    return (await agent.stops()).notice + (await agent.stops()).notice;
  }
  assertEquals([await warned(first), await warned(first)], ["", ""]);
  assertMatch(await warned(session(sandbox)), /^[^\n]*"recommended-option" has warned 3 times.*promoteAfter[^[]*$/);
  assertEquals(await warned(first), "");
});

Deno.test("session-facts records each turn's files and decisions once", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "session-facts": true });
  await prompt(agent, "Let's go with SQLite. Add the table.");
  await ran(agent, "AskUserQuestion", {}, { answers: { "Deploy now?": "No" } });
  await agent.does("echo x > schema.sql", () => sandbox.write({ "schema.sql": "x" }));
  await agent.stops("I chose integer keys. The table is there.");
  await agent.writes("seed.sql", "");
  await agent.send("SessionEnd");
  assertEquals(factsOf(sandbox, "files").map(({ summary }) => summary), ["Changed schema.sql", "Changed seed.sql"]);
  assertEquals(
    factsOf(sandbox, "decision").map(({ summary }) => summary),
    ["Let's go with SQLite.", "Deploy now? No", "I chose integer keys."],
  );
});
