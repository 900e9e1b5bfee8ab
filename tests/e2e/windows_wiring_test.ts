import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const POWERSHELL_HOSTS = ["codex", "gemini", "qwen", "copilot", "cursor", "kiro", "devin", "cascade"];
const shell = "pwsh";

Deno.test("the commands for Windows run under the real PowerShell", async () => {
  // Qwen's settings are tracked, so its command goes through the script in .gatekit.
  using sandbox = repository({ "sub/a": "", ".qwen/settings.json": "{}" }, "Dev’s [$shop], é");
  const hosts = POWERSHELL_HOSTS.slice(0, -1).flatMap((id) => ["--host", id]);
  const init = await gatekit(sandbox, ["init", "--windows", ...hosts]);
  assertEquals(init.code, 0, init.stdout);
  for (const id of POWERSHELL_HOSTS) {
    const { refusal = "", stderr } = await installedAnswer(sandbox, id, "git commit -n -m '한'", { shell, cwd: "sub" });
    assertMatch(refusal, /^\[skip-hooks\]/, `${id}: ${stderr}`);
  }
  const switchedOff = await installedAnswer(sandbox, "gemini", "git commit -n", {
    shell,
    env: { GATEKIT_OFF: "a, skip-hooks" },
  });
  assertEquals([switchedOff.code, switchedOff.refusal], [0, undefined]);
});

Deno.test("under PowerShell, --strict blocks when the hook cannot start, and a teammate without Deno goes on", async () => {
  using sandbox = repository();
  await gatekit(sandbox, ["init", "--windows", "--strict", "--host", "gemini"]);
  sandbox.write({
    ".gemini/settings.json": sandbox.read(".gemini/settings.json").replaceAll("dispatch.ts", "vanished.ts"),
  });
  assertEquals((await installedAnswer(sandbox, "gemini", "ls", { shell })).code, 2);

  await gatekit(sandbox, ["init", "--shared", "--host", "copilot"]);
  assertMatch(
    (await installedAnswer(sandbox, "copilot", "git commit -n", { shell, file: "shared" })).refusal!,
    /skip-hooks/,
  );
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  const pwsh = (await sandbox.run(["sh", "-c", "command -v pwsh"])).stdout.trim();
  Deno.mkdirSync(`${sandbox.home}/bin`);
  Deno.symlinkSync(pwsh, `${sandbox.home}/bin/pwsh`);
  const { code, stderr } = await installedAnswer(sandbox, "copilot", "ls", {
    shell,
    file: "shared",
    env: { PATH: `${sandbox.home}/bin:/usr/bin:/bin` },
  });
  assertEquals(code, 0);
  assertMatch(stderr, /Deno is not installed/);
});

const handlerIn = (sandbox: Sandbox, file: string, event: string) =>
  ownEntries(JSON.parse(sandbox.read(file))).find((entry) => entry.event === event)!.handler;
const inPowerShell = (sandbox: Sandbox, command: unknown, stdin = "") =>
  sandbox.run(["pwsh", "-NoProfile", "-Command", command as string], { stdin });

Deno.test("Cursor's wrapper hands the payload over, also through the script in .gatekit", async () => {
  using sandbox = repository({ ".cursor/hooks.json": "{}", "한.md": "" }).write({ "한.md": "mine" });
  assertEquals((await gatekit(sandbox, ["init", "--windows", "--host", "cursor", "--host", "claude"])).code, 0);
  const payload = {
    hook_event_name: "preToolUse",
    cursor_version: "3.24",
    workspace_roots: [sandbox.root],
    tool_name: "Shell",
    tool_input: { command: "git checkout -- 한.md" },
  };
  // It runs Claude Code's hooks too.
  for (const [file, event] of [[".cursor/hooks.json", "preToolUse"], [".claude/settings.local.json", "PreToolUse"]]) {
    sandbox.write({ "../payload.json": JSON.stringify({ ...payload, conversation_id: file }) });
    const wrapped = "$OutputEncoding = [System.Text.Encoding]::UTF8; Get-Content -LiteralPath ../payload.json -Raw | " +
      `& { $input | ${handlerIn(sandbox, file, event).command} }`;
    assertMatch(JSON.parse((await inPowerShell(sandbox, wrapped)).stdout).user_message, /^\[lost-work\].*한\.md/);
  }
});

Deno.test("without Git Bash, Claude Code gets PowerShell wiring beside the team's, which says when it is off", async () => {
  using sandbox = repository({ "sub/a": "" });
  await gatekit(sandbox, ["init", "--shared", "--host", "claude"]);
  const teams = sandbox.read(".claude/settings.json"), local = ".claude/settings.local.json";
  const { code, stdout } = await gatekit(sandbox, ["init", "--windows", "--host", "claude"]);
  assertEquals([code, sandbox.read(".claude/settings.json")], [0, teams]);
  assertMatch(stdout, /only the hooks of the folder that it starts in/);
  await gatekit(sandbox, ["init", "--user", "--windows", "--host", "claude"]);
  const fromBelow = await installedAnswer(sandbox, "claude", "git commit -n", { shell, file: "user", cwd: "sub" });
  assertMatch(fromBelow.refusal!, /^\[skip-hooks\]/);

  sandbox.write({ [local]: sandbox.read(local).replaceAll("dispatch.ts", "vanished.ts") });
  const handler = handlerIn(sandbox, local, "SessionStart"), off = await inPowerShell(sandbox, handler.command);
  assertEquals([handler.shell, off.code], ["powershell", 0]);
  assertMatch(JSON.parse(off.stdout).systemMessage, /not guarding this session: its files are missing/);
});

Deno.test("under PowerShell, wiring that takes the npm package starts npx, and says when that brings nothing", async () => {
  using sandbox = repository();
  await gatekit(sandbox, ["init", "--windows", "--shared", "--npm", "--host", "claude"]);
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  Deno.writeTextFileSync(`${sandbox.home}/npx`, '#!/bin/sh\necho "$@" >>~/asked\nexit 1\n', { mode: 0o755 });
  sandbox.env.PATH = `${sandbox.home}:${sandbox.env.PATH}`;
  const send = (event: string) => inPowerShell(sandbox, handlerIn(sandbox, ".claude/settings.json", event).command);
  assertMatch((await send("SessionStart")).stdout, /could not be fetched/);
  assertEquals((await send("PreToolUse")).code, 0);
  assertMatch(sandbox.read(`${sandbox.home}/asked`), /^--yes @gatekit\/gatekit@[\d.]+ init --hook-only\n$/);
});
