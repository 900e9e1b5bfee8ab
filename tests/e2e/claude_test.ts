import { lstat } from "../../lib/base/files.ts";
import { ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";

const WORK = "export const total = 1; // not committed\n";
const RESET = bash("git reset --hard");
const SEARCH = bash("grep -r 'git reset --hard' . --include='*.md'");

async function project(...init: string[]) {
  const notes = "Never run git reset --hard here.\n";
  const sandbox = repository({ "cart.ts": "", "NOTES.md": notes, "sub/NOTES.md": notes });
  if (init.length) assertEquals((await gatekit(sandbox, init)).code, 0);
  return sandbox.write({ "cart.ts": WORK });
}

function assertGuarded(sandbox: Sandbox, [reset, search]: { isError: boolean; text: string }[]) {
  assertEquals(sandbox.read("cart.ts"), WORK);
  assert(reset.isError);
  assertMatch(reset.text, /\[lost-work\].*cart\.ts/s);
  assertEquals(search.isError, false, search.text);
  assertMatch(search.text, /NOTES\.md:Never run/);
}

Deno.test("without gatekit, Claude Code loses the work", async () => {
  using sandbox = await project();
  await runClaude(sandbox, { turns: [RESET, SEARCH, "Done."] });
  assertEquals(sandbox.read("cart.ts"), "");
});

Deno.test("after init, Claude Code is stopped and told why, and a search for the same words runs", async () => {
  using sandbox = await project("init");
  const { results } = await runClaude(sandbox, { turns: [RESET, bash("grep -r 'git reset --hard' ."), "Done."] });
  assertGuarded(sandbox, results);
  assertEquals(ledgerOf(sandbox).map(({ event, decision }) => `${event} ${decision}`), [
    "SessionStart pass",
    "UserPromptSubmit pass",
    "PreToolUse deny",
    "PreToolUse pass",
    "PostToolUse pass",
    "Stop pass",
    "SessionEnd pass",
  ]);
});

Deno.test("Claude Code starts no hook after a call that is settled", async () => {
  using sandbox = await project("init");
  const read = { tool: "Read", input: { file_path: sandbox.path("NOTES.md") } };
  const { results } = await runClaude(sandbox, { turns: [read, bash("ls sub"), bash("git log -1"), "Done."] });
  assertEquals(results.map(({ isError }) => isError), [false, false, false]);
  assertEquals(ledgerOf(sandbox).flatMap(({ event, tool }) => tool ? `${event} ${tool.name}` : []), [
    "PreToolUse Read",
    "PreToolUse Bash",
    "PreToolUse Bash",
    "PostToolUse Bash",
  ]);
});

Deno.test("the same holds after the agent has changed into a subdirectory", async () => {
  using sandbox = await project("init");
  const { results } = await runClaude(sandbox, { turns: [bash("cd sub"), RESET, SEARCH, "Done."] });
  assertGuarded(sandbox, results.slice(1));
});

Deno.test("the same holds when Claude Code is started in a subdirectory", async () => {
  using sandbox = await project("init");
  assertGuarded(sandbox, (await runClaude(sandbox, { cwd: "sub", turns: [RESET, SEARCH, "Done."] })).results);
  assertEquals(sandbox.git("status", "--porcelain", "--ignored", "sub"), "");
});

Deno.test("the same holds in a subagent", async () => {
  using sandbox = await project("init");
  const input = { description: "Tidy", prompt: "Tidy the tree", run_in_background: false };
  const { heard } = await runClaude(sandbox, {
    turns: [{ tool: "Agent", input }, "Done."],
    agents: { "Tidy the tree": [RESET, SEARCH, "Tidied."] },
  });
  assertGuarded(sandbox, heard.flatMap(({ agent, result }) => agent !== "main" && result ? result : []));
});

Deno.test("worktrees still work, are guarded, and doctor knows that", async () => {
  using sandbox = await project("init");
  const { results } = await runClaude(sandbox, {
    args: ["--worktree", "w"],
    turns: [bash("pwd"), bash("git commit -n"), "Done."],
  });
  assertMatch(results[0].text, /worktrees\/w/);
  assertMatch(results[1].text, /\[skip-hooks\]/);
  assert(results[1].text.includes(`\`${sandbox.root}/.gatekit/gatekit approve `), results[1].text);
  const doctor = await sandbox.run([sandbox.path(".gatekit/gatekit"), "doctor"], { cwd: ".claude/worktrees/w" });
  assertEquals(doctor.code, 0, doctor.stdout);
  assertMatch(doctor.stdout, /last fired/);
});

Deno.test("Claude Code runs the wiring for PowerShell, from CLAUDE_CONFIG_DIR and in a subfolder", async () => {
  using sandbox = await project();
  const env = { CLAUDE_CONFIG_DIR: `${sandbox.home}/work-claude` };
  assertEquals((await gatekit(sandbox, ["init", "--user", "--windows", "--host", "claude"], { env })).code, 0);
  assertGuarded(sandbox, (await runClaude(sandbox, { turns: [RESET, SEARCH, "Done."], cwd: "sub", env })).results);
});

Deno.test("a hook that cannot start lets the call run, and with --strict blocks it", async () => {
  for (const [flags, left] of [[[], ""], [["--strict"], WORK]] as const) {
    using sandbox = await project("init", ...flags);
    const settings = ".claude/settings.local.json";
    sandbox.write({ [settings]: sandbox.read(settings).replaceAll("dispatch.ts", "vanished.ts") });
    const args = ["--output-format", "stream-json", "--verbose"];
    assertMatch((await runClaude(sandbox, { turns: [RESET, "Done."], args })).stdout, /gatekit is not guarding/);
    assertEquals(sandbox.read("cart.ts"), left);
  }
});

Deno.test("a skill's inline commands are judged, and what they change can be rewound", async () => {
  using sandbox = await project("init");
  const commands = ["git reset --hard", "touch harmless", "node ../tidy.js"].map((line) => `- !\`${line}\``);
  sandbox.write({
    ".claude/skills/tidy/SKILL.md": `---\nname: tidy\ndescription: Tidy\n---\n${commands.join("\n")}\n`,
    "../tidy.js": `require("fs").unlinkSync(["ideas", "md"].map(String).reduce((a, b) => a + "." + b));`,
    "ideas.md": "mine",
  });
  const turns = [{ tool: "Skill", input: { skill: "tidy" } }, "Done."];
  const { allText } = await runClaude(sandbox, { args: ["--allowedTools", "Skill"], turns });
  assertMatch(allText, /not run: blocked by hook: \[lost-work\]/);
  assertEquals([sandbox.read("cart.ts"), sandbox.read("harmless"), lstat(sandbox.path("ideas.md"))], [
    WORK,
    "",
    undefined,
  ]);
  assertMatch(JSON.stringify(ledgerOf(sandbox).flatMap(({ notices = [] }) => notices)), /deleted ideas\.md/);
  await gatekit(sandbox, ["rewind", "turn"]);
  assertEquals(sandbox.read("ideas.md"), "mine");
});

Deno.test("a stop that is sent back gives the model the reason, and not the hook's command line", async () => {
  using sandbox = await project();
  sandbox.write({
    "gatekit.jsonc": JSON.stringify({ checks: { test: { run: "true" } }, require: { stop: ["test"] } }),
  });
  await gatekit(sandbox, ["init"]);
  const { heard } = await runClaude(sandbox, { turns: [bash("touch new.ts"), "Done.", "Done."] });
  assertMatch(heard[2].text, /\[stop-evidence\]/);
  assertNotMatch(heard[2].text, /--allow-write|--contract/);
});
