// The files that init writes, loaded and started as VS Code's source does it. VS Code itself does not run here.
import { lstat } from "../../lib/base/files.ts";
import { vscodeEvent } from "../hosts/dialects.ts";
import { vscodeReads } from "../hosts/vscode_host.ts";
import { ledgerOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

function settingsIn(sandbox: Sandbox) {
  const hooks = lstat(sandbox.path(".github/hooks")) ? [...Deno.readDirSync(sandbox.path(".github/hooks"))] : [];
  return [...hooks.map(({ name }) => `.github/hooks/${name}`), ".claude/settings.local.json"]
    .filter((file) => lstat(sandbox.path(file)));
}

/** It runs every command of every file in turn, and ignores matchers. */
async function fire(sandbox: Sandbox, event: string, fields: object) {
  const stdin = JSON.stringify(vscodeEvent(event, fields, { cwd: sandbox.root, session: "s" })), replies = [];
  for (const file of settingsIn(sandbox)) {
    for (const { bash, command } of JSON.parse(sandbox.read(file)).hooks[event].flatMap((item) => item.hooks ?? item)) {
      replies.push(await sandbox.run(["/bin/sh", "-c", bash ?? command], { stdin }));
    }
  }
  return vscodeReads(event, replies);
}

for (const hosts of [["vscode"], ["copilot"], ["claude"], ["vscode", "copilot", "claude"]]) {
  Deno.test(`VS Code is guarded once by the wiring of ${hosts.join(", ")}, and told when that is broken`, async () => {
    using sandbox = repository({ "a.ts": "" }).write({ "a.ts": "mine" });
    assertEquals((await gatekit(sandbox, ["init", ...hosts.flatMap((id) => ["--host", id])])).code, 0);
    const run = async (command: string) => {
      const call = { tool_name: "run_in_terminal", tool_input: { command }, tool_use_id: crypto.randomUUID() };
      return (await fire(sandbox, "PreToolUse", call)).refusals.map((reason) => reason.split(" ")[0]);
    };
    assertEquals([await run("git reset --hard"), await run("ls")], [["[lost-work]"], []]);
    assertEquals(ledgerOf(sandbox).flatMap(({ host }) => host ?? []), ["vscode", "vscode"]);

    for (const file of settingsIn(sandbox)) {
      sandbox.write({ [file]: sandbox.read(file).replaceAll("dispatch.ts", "vanished.ts") });
    }
    const { contexts, warnings } = await fire(sandbox, "SessionStart", { source: "new" });
    assertMatch([...contexts, ...warnings].join(), /gatekit is not guarding this session/);
  });
}
