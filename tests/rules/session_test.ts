import { approvePolicy, toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { assertJudges, session, underRule, write } from "./support.ts";

const delegate = (prompt: string) => ({ tool: "Agent", input: { prompt } });

async function fails(agent: ReturnType<typeof session>, command: string) {
  const fields = { ...toolFields(command), tool_use_id: crypto.randomUUID() };
  await agent.send("PreToolUse", fields);
  await agent.send("PostToolUseFailure", { ...fields, error: "Exit code 1" });
}

Deno.test("rules select by tool, group, input, brief and prompt", async () => {
  using project = repository();
  const query = (sql: string) => ({ tool: "mcp__db__query", input: { statements: [{ sql }] } });
  await assertJudges(
    await underRule(project, { tool: "mcp__db__*", input: "(?i)drop table" }),
    [query("DROP TABLE a")],
    [
      query("select 1"),
      "echo drop table",
    ],
  );
  await assertJudges(await underRule(project, { group: "research" }), [{ tool: "WebFetch", input: {} }], ["ls"]);
  await assertJudges(await underRule(project, { brief: "deploy", require: { sections: "Rollback" } }), [
    delegate("deploy it, with no rollback"),
  ], [
    delegate("deploy it\n### 2. Rollback plan\nRevert."),
    delegate("<rollback>x</rollback> deploy"),
    delegate("read"),
  ]);

  const agent = await underRule(project, { prompt: "production", mode: "warn", message: "Use staging." });
  const says = async (prompt: string) => (await agent.send("UserPromptSubmit", { prompt })).context;
  assertEquals(await says("Fix production"), '[rule] The prompt has "production". Use staging.');
  assertEquals(await says("Fix the cart"), "");
  assertEquals(await says("<task-notification>production</task-notification>"), "");
});

Deno.test("`require.file` never stops the writing of that file", async () => {
  using project = repository();
  const agent = await underRule(project, { writes: "**", require: { file: "plans/*.md" } });
  await assertJudges(agent, [write("a.ts")], [write("plans/a.md"), "echo x > plans/a.md && echo x > a.ts"]);
  project.write({ "plans/a.md": "x" });
  await assertJudges(agent, [], [write("a.ts")]);
});

Deno.test("`require.after` counts only a success that nothing hid, in this session", async () => {
  using project = repository();
  const agent = await underRule(project, { runs: "deploy", require: { after: "smoke" } });
  await fails(agent, "smoke");
  for (const command of ["smoke || true", "smoke | tail", "smoke &", "echo smoke"]) await agent.does(command);
  await assertJudges(agent, ["deploy", "smoke; deploy", "deploy && smoke"], ["smoke && deploy"]);
  await agent.does("smoke");
  await assertJudges(agent, [], ["deploy"]);
  await assertJudges(session(project), ["deploy"], []);
});

Deno.test("`limit` counts the calls that went ahead, even at the same time", async () => {
  using project = repository();
  const agent = await underRule(project, { runs: "curl", limit: 3 });
  assertEquals((await agent.tries("curl a; curl b; curl c; curl d")).verdict, "deny");
  const tries = await Promise.all([1, 2, 3, 4, 5].map((page) => agent.tries(`curl ${page}`)));
  assertEquals(tries.map(({ verdict }) => verdict).sort(), ["deny", "deny", "pass", "pass", "pass"]);
  await assertJudges(session(project), [], ["curl a"]);
});

Deno.test("`repeats` stops the same failing call until something changes", async () => {
  using project = repository({ "log.txt": "" });
  const agent = await underRule(project, { repeats: 2 });
  await fails(agent, "build");
  await agent.does("cat log.txt");
  await fails(agent, "build");
  await assertJudges(agent, ["build"], ["build --verbose"]);
  await agent.writes("fix.ts", "x");
  await assertJudges(agent, [], ["build"]);
});

Deno.test("`require.change` is due at a commit and at a stop", async () => {
  using project = repository({ "schema.sql": "a\n", "migrations/1.sql": "a\n", "README.md": "a\n" });
  const agent = await underRule(project, { writes: "schema.sql", require: { change: "migrations" } });
  await assertJudges(agent, ["echo b >> schema.sql && git commit -am x"], ["git commit -am x"]);
  await agent.writes("schema.sql", "b\n");
  await assertJudges(agent, ["git commit -am x", "git add . && git commit -m x"], [
    "git commit -m x README.md",
    "echo b > migrations/2.sql && git add -A && git commit -m x",
  ]);
  assertMatch((await agent.stops()).reason, /schema.sql has changed, but migrations has not/);
  assertEquals((await session(project).stops()).verdict, "pass");
  await agent.writes("schema.sql", "a\n");
  assertEquals((await agent.stops()).verdict, "pass");

  await agent.writes("schema.sql", "c\n");
  await agent.does("make-migration", () => project.write({ "migrations/2.sql": "c\n" }));
  await agent.does("git add -A && git commit -m x", () => project.commit());
  assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("each rule has its own mode, and `promoteAfter` hardens a warning", async () => {
  using project = repository();
  const agent = session(
    await approvePolicy(project, {
      rules: [
        { id: "soft", runs: "yarn", mode: "warn", promoteAfter: 2 },
        { id: "asks", runs: "pnpm", mode: "ask" },
        { id: "unused", runs: "bun", mode: "off" },
      ],
    }),
  );
  const verdicts = [];
  for (const command of ["pnpm i", "bun i", "yarn", "yarn", "yarn"]) {
    verdicts.push((await agent.tries(command)).verdict);
  }
  assertEquals(verdicts, ["ask", "pass", "warn", "warn", "deny"]);
});
