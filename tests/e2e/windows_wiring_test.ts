import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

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
