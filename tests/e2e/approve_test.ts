import { claude as claudeHost } from "../../lib/hosts/claude.ts";
import { Agent, ledgerOf } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { againstModel, bash, claudeProgram, runClaude, skipOnboarding } from "./support/claude.ts";
import { Terminal } from "./support/terminal.ts";

const SKIPS_HOOKS = "git commit --no-verify";
const EDITED = '// \x1b[2J looser\n{"gates": {"skip-hooks": "warn"}}\n';
const verdictOn = async (sandbox: Sandbox, command = SKIPS_HOOKS) => (await new Agent(sandbox).tries(command)).verdict;

async function project() {
  const sandbox = repository({ "deno.json": "{}" });
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude"])).code, 0);
  return sandbox;
}

async function approves(sandbox: Sandbox, words: string[], answer = "y") {
  await using terminal = await Terminal.open(sandbox, ["deno", "task", "approve", ...words]);
  await terminal.shows(/Approve\?/);
  await terminal.press(answer, "Enter");
  return await terminal.shows(/exit: \d/);
}

Deno.test("deno task approve shows what changed, as text, and only a yes puts it into force", async () => {
  using sandbox = (await project()).write({ "gatekit.jsonc": EDITED });
  assertMatch(
    await approves(sandbox, [], "n"),
    /- +"gates": \{\},[^]*\+ \/\/ \\u\{1b\}\[2J looser[^]*Not approved[^]*exit: 1/,
  );
  assertEquals(await verdictOn(sandbox), "deny");
  assertMatch(await approves(sandbox, []), /Approved\.\nexit: 0/);
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertEquals(await verdictOn(sandbox), "warn");
});

Deno.test("approve refuses in an agent's environment, even at a terminal", async () => {
  using sandbox = (await project()).write({ "gatekit.jsonc": EDITED });
  await using terminal = await Terminal.open(sandbox, [...CLI, "approve"], {
    env: { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1" },
  });
  assertMatch(await terminal.shows(/exit: \d/), /CHILD_SESSION marks this as an agent's environment[^]*exit: 1/);
  assertEquals(await verdictOn(sandbox), "deny");
});

Deno.test("approve refuses in the terminal of VS Code's own agent", async () => {
  using sandbox = (await project()).write({ "gatekit.jsonc": EDITED });
  const env = { TERM_PROGRAM: "vscode", COPILOT_AGENT: "1" };
  await using terminal = await Terminal.open(sandbox, [...CLI, "approve"], { env });
  assertMatch(await terminal.shows(/exit: \d/), /COPILOT_AGENT marks this[^]*exit: 1/);
});

Deno.test("an IDE's terminal is a person's, and a call of a worktree is approved from the main one", async () => {
  using sandbox = await project();
  sandbox.git("worktree", "add", "-q", "../side");
  const side: Sandbox = Object.create(sandbox, { root: { value: `${sandbox.home}/code/side` } });
  const code = / approve ([0-9a-f]{8})/.exec((await new Agent(side).tries(SKIPS_HOOKS)).reason)![1];
  const env = { CLAUDECODE: "1", TERM_PROGRAM: "vscode", CLAUDE_CODE_SSE_PORT: "1" };
  await using terminal = await Terminal.open(sandbox, [...CLI, "approve", code], { env });
  await terminal.shows(/Approve\?/);
  await terminal.press("y", "Enter");
  await terminal.shows(/Approved\.\nexit: 0/);
  assertEquals([await verdictOn(sandbox), await verdictOn(side)], ["deny", "pass"]);
});

Deno.test("approve knows the environment of Claude Code's agent", async () => {
  using sandbox = await project();
  await runClaude(sandbox, { turns: [bash(`node -p 'Object.keys(process.env).join(" ")' > names`), "Done."] });
  const names = sandbox.read("names").trim().split(" ").filter((name) => name.startsWith("CLAUDE"));
  const { stderr } = await gatekit(sandbox, ["approve"], { env: Object.fromEntries(names.map((name) => [name, "1"])) });
  assertMatch(stderr, /marks this as an agent's environment/);
});

Deno.test("approve grants nothing if the policy changes while the person reads", async () => {
  using sandbox = (await project()).write({ "gatekit.jsonc": EDITED });
  await using terminal = await Terminal.open(sandbox, [...CLI, "approve"]);
  await terminal.shows(/Approve\?/);
  sandbox.write({ "gatekit.jsonc": '{"gates": {"skip-hooks": "off"}}' });
  await terminal.press("y", "Enter");
  await terminal.shows(/changed while you were reading/);
  assertEquals(await verdictOn(sandbox), "deny");
});

Deno.test("a person can allow one call once, and pause a gate for a while", async () => {
  using sandbox = await project();
  const code = /deno task approve ([0-9a-f]{8})/.exec((await new Agent(sandbox).tries(SKIPS_HOOKS)).reason)![1];
  assertMatch(await approves(sandbox, [code]), /> git commit --no-verify\n.*\[skip-hooks\]/);
  assertEquals([await verdictOn(sandbox, "git push --no-verify"), await verdictOn(sandbox), await verdictOn(sandbox)], [
    "deny",
    "pass",
    "deny",
  ]);

  await approves(sandbox, ["pause", "skip-hooks", "30m"]);
  assertEquals(await verdictOn(sandbox), "pass");
  await approves(sandbox, ["resume", "skip-hooks"]);
  assertEquals(await verdictOn(sandbox), "deny");
  assertEquals(ledgerOf(sandbox).flatMap(({ facts = [] }) => facts.map(({ summary }) => summary)), [
    "Allow this call once",
    "Pause skip-hooks for 30m",
    "End the pause of skip-hooks",
  ]);
});

const ANSWERS = [["default", "no"], ...claudeHost.can.approveIn!.map((mode) => [mode, "yes"])];
for (const [mode, answer] of ANSWERS) {
  const [keys, verdict] = answer === "yes" ? [["Enter"], "warn"] : [["Escape"], "deny"];
  Deno.test(`in Claude Code's mode ${mode}, ${answer} in the dialog decides the agent's request`, async () => {
    using sandbox = (await project()).write({ "gatekit.jsonc": EDITED });
    skipOnboarding(sandbox);
    // It refuses to bypass permissions as root.
    const asUser = mode === "bypassPermissions" ? ["unshare", "--map-user=1000", "--map-group=1000"] : [];
    const claude = [...asUser, await claudeProgram(), "Go.", "--permission-mode", mode, "--allowedTools", "Bash"];
    const session = againstModel(sandbox, { turns: [bash(".gatekit/gatekit request"), "The turn is over."] }, claude);
    await using terminal = await Terminal.open(sandbox, session.words, { env: session.env });
    assertMatch(
      await terminal.shows(/Do you want to proceed/),
      /Put gatekit\.jsonc into force[^]*"warn"/,
    );
    assertEquals(await verdictOn(sandbox), "deny");
    await terminal.press(...keys);
    await terminal.shows(answer === "yes" ? /The turn is over/ : /Interrupted/);
    assertEquals(await verdictOn(sandbox), verdict);
    await terminal.press("/exit", "Enter");
    assertNotMatch(await terminal.shows(/exit: \d/), /exit: [^0]/);
  });
}
