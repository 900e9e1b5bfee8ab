import { PLUGIN_SCRIPT, pluginScript } from "../../lib/cli/wiring/hook_command.ts";
import { settingsFor } from "../../lib/cli/wiring/host_settings.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { claudeAnswer, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

Deno.test("the plugin's wiring is what init would write, and no version pins it", () => {
  const wiring = settingsFor(claude, { origin: "plugin", strict: false, windows: false });
  // An older Claude Code drops a whole file of a plugin over one event that it does not know, and then has the second
  // file left. A newer one runs the same command once.
  const older = Object.entries(wiring.hooks).filter(([event]) => !claude.wiring.addedLater.includes(event));
  const files = {
    "hooks/hooks.json": `${JSON.stringify(wiring, null, 2)}\n`,
    "hooks/older_hooks.json": `${JSON.stringify({ hooks: Object.fromEntries(older) }, null, 2)}\n`,
    [PLUGIN_SCRIPT]: pluginScript(claude),
  };
  for (const [name, text] of Object.entries(files)) {
    if (Deno.env.get("UPDATE")) Deno.writeTextFileSync(`${CHECKOUT}/${name}`, text);
    assertEquals(Deno.readTextFileSync(`${CHECKOUT}/${name}`), text, `Run this test with UPDATE=1 to write ${name}.`);
  }
  // With a version, Claude Code keeps its cached copy until that changes. Without one, it goes by the commit.
  assertEquals(JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/.claude-plugin/plugin.json`)).version, undefined);
});

Deno.test("the plugin's command finds the root, and blocks nothing when Deno or the plugin is gone", async () => {
  using sandbox = repository({ "src/a.ts": "1" });
  const { hooks } = JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/hooks/hooks.json`));
  const run = async (event: string, env = {}) =>
    claudeAnswer(
      await sandbox.run(["/bin/sh", "-c", hooks[event][0].hooks[0].command], {
        env: { CLAUDE_PLUGIN_ROOT: CHECKOUT, CLAUDE_PROJECT_DIR: sandbox.path("src"), ...env },
        cwd: sandbox.home,
        stdin: JSON.stringify(preToolUse(sandbox, "gatekit approve")),
      }),
    );
  assertEquals((await run("PreToolUse")).decision, "deny");
  assertMatch(sandbox.read(".gatekit/ledger.jsonl"), /self-protection/);
  assertMatch((await run("SessionStart", { PATH: sandbox.home })).notice, /Deno is not installed/);
  assertEquals((await run("PreToolUse", { PATH: sandbox.home })).code, 0);
  assertEquals((await run("PreToolUse", { CLAUDE_PLUGIN_ROOT: sandbox.home })).code, 1);
});
