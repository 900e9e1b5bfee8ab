import { ledgerOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";
import { againstModel, bash, claudeProgram, runClaude } from "./support/claude.ts";
import { offline } from "./support/tools.ts";

const TURNS = [bash("git reset --hard"), bash("touch harmless"), "All done."];
const project = () => repository({ "sub/cart.ts": "" }).write({ "sub/cart.ts": "mine" });

function assertGuardedOnce(sandbox: Sandbox, refusal = "") {
  assertEquals([sandbox.read("sub/cart.ts"), refusal.split("[lost-work]").length - 1], ["mine", 1]);
  const calls = ledgerOf(sandbox).filter(({ event }) => event === "PreToolUse");
  assertEquals(calls.map(({ decision }) => decision), ["deny", "pass"]);
}

Deno.test("the repository installs as a Claude Code plugin, and guards a project without init", async () => {
  using sandbox = project();
  for (const args of [["validate", CHECKOUT], ["marketplace", "add", CHECKOUT], ["install", "gatekit@gatekit"]]) {
    const { code, stdout, stderr } = await sandbox.run(offline([await claudeProgram(), "plugin", ...args]));
    assertEquals(code, 0, stdout + stderr);
  }
  const { results } = await runClaude(sandbox, { cwd: "sub", turns: TURNS });
  assertGuardedOnce(sandbox, results[0].text);
  assertMatch((await gatekit(sandbox, ["doctor"])).stdout, /plugin is switched on[^]*last fired/);
});

Deno.test("a commit to the plugin's repository reaches those who update it", async () => {
  const files = [
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    "hooks/hooks.json",
    "hooks/older_hooks.json",
  ];
  const copied = files.map((name) => [name, Deno.readTextFileSync(`${CHECKOUT}/${name}`)]);
  using sandbox = repository({ ...Object.fromEntries(copied), "hooks/skills/.keep": "", "news": "old" });
  async function installedAfter(...commands: string[][]) {
    let listed = "";
    for (const args of [...commands, ["list", "--json"]]) {
      const { code, stdout, stderr } = await sandbox.run(offline([await claudeProgram(), "plugin", ...args]));
      assertEquals(code, 0, stdout + stderr);
      listed = stdout;
    }
    return sandbox.read(`${JSON.parse(listed)[0].installPath}/news`);
  }
  assertEquals(await installedAfter(["marketplace", "add", sandbox.root], ["install", "gatekit@gatekit"]), "old");
  sandbox.write({ "news": "new" }).commit();
  assertEquals(await installedAfter(["marketplace", "update", "gatekit"], ["update", "gatekit@gatekit"]), "new");
});

Deno.test("a Claude Code that does not know the newer events is still guarded, by the plugin and by init", async () => {
  for (const args of [["--plugin-dir", CHECKOUT], []]) {
    using sandbox = project();
    if (!args.length) await gatekit(sandbox, ["init", "--host", "claude"]);
    const { results } = await runClaude(sandbox, { version: "2.1.240", args, turns: TURNS });
    assertGuardedOnce(sandbox, results[0].text);
  }
});

Deno.test("the plugin judges a skill's inline command, and fires once for each event", async () => {
  const skill = "---\nname: tidy\ndescription: Tidy\n---\n!`git reset --hard`\n";
  using sandbox = project().write({ ".claude/skills/tidy/SKILL.md": skill });
  const args = ["--plugin-dir", CHECKOUT, "--allowedTools", "Skill"];
  const { allText } = await runClaude(sandbox, { args, turns: [{ tool: "Skill", input: { skill: "tidy" } }, "Done."] });
  assertMatch(allText, /not run: blocked by hook: \[lost-work\]/);
  const events = ledgerOf(sandbox).map(({ event, tool }) => `${event} ${tool?.name}`);
  assertEquals([sandbox.read("sub/cart.ts"), events], ["mine", [...new Set(events)]]);
});

Deno.test("the plugin beside a project install gives one decision and one message", async () => {
  using sandbox = project();
  await gatekit(sandbox, ["init", "--host", "claude"]);
  const { results } = await runClaude(sandbox, { args: ["--plugin-dir", CHECKOUT], turns: TURNS });
  assertGuardedOnce(sandbox, results[0].text);
});

Deno.test("the manual's Agent SDK harness stops a destructive call", async () => {
  using sandbox = project();
  const flags = [
    "--quiet",
    "--config",
    `${CHECKOUT}/deno.json`,
    "--no-lock",
    `${CHECKOUT}/docs/examples/library/sdk_harness.ts`,
  ];
  const cached = await new Deno.Command(Deno.execPath(), { args: ["cache", ...flags] }).output();
  assertEquals(new TextDecoder().decode(cached.stderr), "");
  const session = againstModel(sandbox, { turns: TURNS }, [
    Deno.execPath(),
    "run",
    "-A",
    "--cached-only",
    ...flags,
    "Go.",
  ]);
  const { stdout, stderr } = await sandbox.run(session.words, { env: session.env });
  assertEquals(stdout, "All done.\n", stderr);
  assertGuardedOnce(sandbox, session.heard()[1].result?.text);
});
