import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { assertJudges, session, underRule } from "./support.ts";

const NO_VAR = { writes: "src", adds: "\\bvar\\b" };
const TOKEN = "ghp_" + "Zx81kQm4Tn7Vb2Lc9Rw5Yh3Jd6Fs0PgAe4Ui";

/** Runs a program that gatekit cannot see into, which leaves these files. */
function program(agent: Agent, project: Sandbox, files: Record<string, string>, command = "codemod") {
  return agent.does(command, () => project.write(files));
}

Deno.test("what a program adds is told, and holds the commit and the stop until it is put right", async () => {
  using project = repository({ "src/a.ts": "var old;\n" });
  const agent = await underRule(project, NO_VAR);
  const { context } = await program(agent, project, { "src/a.ts": "var old;\nvar b;\n", "docs/a.md": "var" });
  assertMatch(
    context,
    /^\[rule\] The call has run\. This adds "var" to src\/a.ts:2\..* Fix this before you commit or end the turn\.$/,
  );
  assertEquals((await program(agent, project, { "src/b.ts": "let b;\n" })).context, "");
  await assertJudges(agent, ["git commit -am x", "git add -A && git commit -m x"], [
    "git status",
    "sed -i '2s/var/let/' src/a.ts && git commit -am x",
  ]);
  assertMatch((await agent.stops()).reason, /still has to be fixed\. This adds "var" to src\/a.ts:2/);
  assertEquals((await session(project).stops()).verdict, "pass");

  project.git("add", "-A");
  project.write({ "src/a.ts": "var old;\nlet b;\n" });
  await assertJudges(agent, ["git commit -m x"], ["git commit -am x"]);
  assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("an open finding follows its file, and lets the agent go at the cap", async () => {
  using project = repository();
  const agent = await underRule(project, NO_VAR);
  await program(agent, project, { "src/a.ts": "var a;\n" });
  await agent.does("mv src/a.ts src/b.ts", () => Deno.renameSync(project.path("src/a.ts"), project.path("src/b.ts")));
  assertMatch((await agent.stops()).reason, /src\/b.ts:1/);
  const { verdict, notice } = await agent.stops("Done.", { stop_hook_active: true });
  assertEquals(verdict, "pass");
  assertMatch(notice, /src\/b.ts:1/);
});

Deno.test("what was judged before the call is not reported twice, but text that was not known is", async () => {
  using project = repository({ "src/a.ts": "" });
  const agent = await underRule(project, { ...NO_VAR, mode: "warn" });
  assertEquals(
    (await program(agent, project, { "src/a.ts": "var a;\n" }, "echo 'var a;' > src/a.ts; lint")).context,
    "",
  );
  assertMatch(
    (await program(agent, project, { "src/b.ts": "var b;\n" }, "generate > src/b.ts")).context,
    /src\/b.ts:1/,
  );
  await assertJudges(agent, [], ["git add -A && git commit -m x"]);
  assertEquals((await agent.stops()).findings, []);
});

Deno.test("what git brings from history is not the call's, but what a program commits is", async () => {
  using project = repository({ "src/a.ts": "" });
  project.git("switch", "-qc", "other");
  project.write({ "src/a.ts": "var a;\n" });
  project.commit();
  project.git("switch", "-q", "main");
  const agent = await underRule(project, NO_VAR);
  for (const command of ["git switch other", "git switch other && lint", "gh pr checkout 3"]) {
    assertEquals((await agent.does(command, () => project.git("switch", "-q", "other"))).context, "", command);
    project.git("switch", "-q", "main");
  }
  const released = await agent.does("release", () => (project.write({ "src/b.ts": "var b;\n" }), project.commit()));
  assertMatch(released.context, /src\/b.ts:1/);
});

Deno.test("`removes`, a header and exceptions hold on a program's changes", async () => {
  using project = repository({ "a.ts": "// KEEP\n", "b.ts": "// KEEP b\n" });
  const keeper = await underRule(project, { removes: "KEEP", except: { runs: "trusted" } });
  assertEquals((await program(keeper, project, { "b.ts": "" }, "trusted")).context, "");
  assertMatch(
    (await keeper.does("tidy", () => Deno.removeSync(project.path("a.ts")))).context,
    /removes "KEEP" from a.ts/,
  );
  assertEquals((await keeper.stops()).verdict, "deny");

  const agent = session(await approvePolicy(project, { gates: { "file-header": true } }));
  assertMatch((await program(agent, project, { "c.ts": "let c;\n" })).context, /^\[file-header\].*c.ts lack/);
  assertEquals((await agent.stops()).verdict, "deny");
  await agent.writes("c.ts", "// Copyright\nlet c;\n");
  assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("a rule on a path alone is reported once, and holds nothing", async () => {
  const rules = [{ id: "generated", writes: "gen" }];
  using project = await approvePolicy(repository(), { rules, gates: { "root-files": true } });
  const agent = new Agent(project);
  const { context } = await program(agent, project, { "NOTES.md": "1", "gen/a.ts": "1" });
  assertEquals(context.match(/\[[\w-]+\]/g)?.sort(), ["[protected-change]", "[root-files]"]);
  assertEquals((await program(agent, project, { "NOTES.md": "2" })).context, "");
  assertEquals((await agent.tries("git add -A && git commit -m x")).verdict, "pass");
  assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("a secret that a program writes is told without its value, and holds the commit and the stop", async () => {
  using project = await approvePolicy(repository({ ".gitignore": "cache\n.gatekit\n" }), {});
  const agent = new Agent(project, "s");
  assertEquals((await program(agent, project, { "cache/a": `TOKEN=${TOKEN}\n` })).context, "");
  const { context } = await program(agent, project, { "client.ts": `\nconst token = "${TOKEN}";\n` });
  assertMatch(context, /^\[secret-write\] The call has run\. This wrote .* into client.ts:2/);
  assertEquals((await agent.tries("git add -A && git commit -m x")).verdict, "deny");
  assertMatch((await agent.stops()).reason, /\[secret-write\]/);
  assertNotMatch(
    context + project.read(".gatekit/sessions/s.json") + project.read(".gatekit/ledger.jsonl"),
    /Zx81kQm4/,
  );
  await agent.writes("client.ts", "const token = process.env.TOKEN;\n");
  assertEquals((await agent.stops()).verdict, "pass");
});
