import { lstat } from "../../lib/base/files.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { againstModel, bash, claudeProgram, skipOnboarding } from "./support/claude.ts";
import { Terminal } from "./support/terminal.ts";

const SETTINGS = ".claude/settings.local.json";
const INIT = ["init", "--host", "claude", "--status-line"];
const CHECKS = { lint: { run: "true" }, test: { run: "false" }, build: { run: "true" } };

Deno.test("Claude Code shows what is verified and what waits", async () => {
  using sandbox = skipOnboarding(repository({ "gatekit.jsonc": JSON.stringify({ checks: CHECKS }) }, "it's a shop"));
  assertEquals((await gatekit(sandbox, INIT)).code, 0);
  sandbox.write({ "gatekit.jsonc": JSON.stringify({ checks: CHECKS, gates: { "skip-hooks": "warn" } }) });
  const claude = [await claudeProgram(), "Go.", "--permission-mode", "default", "--allowedTools", "Bash"];
  const session = againstModel(sandbox, { turns: [bash(".gatekit/gatekit verify lint test"), "Over."] }, claude);
  await using terminal = await Terminal.open(sandbox, session.words, { env: session.env });
  await terminal.shows(
    /gatekit: ✓ lint verified · ✗ test failed · ! build not run · ! 1 thing to approve: \S+ approve/,
  );
  await terminal.press("/exit", "Enter");
  await terminal.shows(/exit: \d/);
});

Deno.test("the status line is opt-in, stays out of commits, goes with uninstall, and displaces nobody's", async () => {
  using sandbox = repository();
  await gatekit(sandbox, ["init", "--host", "claude", "--shared"]);
  assertEquals(lstat(sandbox.path(SETTINGS)), undefined);
  await gatekit(sandbox, INIT);
  assertMatch(sandbox.read(SETTINGS), /status --line/);
  assertEquals(sandbox.git("status", "--porcelain", "-uall", ".claude"), "?? .claude/settings.json");
  await gatekit(sandbox, ["uninstall"]);
  assertEquals(lstat(sandbox.path(".claude")), undefined);

  sandbox.write({
    [`${sandbox.home}/.claude/settings.json`]: '{"statusLine": {"type": "command", "command": "date"}}',
  });
  assertMatch((await gatekit(sandbox, INIT)).stdout, /has\s+a\s+status\s+line\s+already/);
  assertEquals(JSON.parse(sandbox.read(SETTINGS)).statusLine, undefined);
});
