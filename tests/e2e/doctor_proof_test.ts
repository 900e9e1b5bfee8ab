// doctor counts a hook as working only by the reply that its host obeys, when it is started as that host starts it.
import { lstat } from "../../lib/base/files.ts";
import { loadHosts } from "../../lib/hosts/registry.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

async function faults(sandbox: Sandbox, options = {}) {
  const { items } = JSON.parse((await gatekit(sandbox, ["doctor", "--json"], options)).stdout);
  return items.filter(({ level }) => level === "bad").map(({ text }) => text).join("\n");
}

async function wired(...flags: string[]) {
  const sandbox = repository();
  assertEquals((await gatekit(sandbox, ["init", ...flags])).code, 0);
  return sandbox;
}

Deno.test("a denial in a form that the host discards proves nothing, on any host", async () => {
  using sandbox = repository();
  const reason = "[self-protection] No.", hosts = await loadHosts();
  const topLevel = { permissionDecision: "deny", permissionDecisionReason: reason };
  const nested = { hookSpecificOutput: { hookEventName: "PreToolUse", ...topLevel } };
  const discarded = {
    claude: topLevel,
    vscode: topLevel,
    qwen: topLevel,
    codebuddy: topLevel,
    codex: { ...nested, ...topLevel },
  };
  for (const { id, wiring } of hosts.filter(({ wiring }) => !wiring.plugin)) {
    const posix = `echo '${JSON.stringify(discarded[id] ?? nested)}' # --allow-write=.gatekit`;
    const entries = wiring.events.map((
      event,
    ) => [event, [wiring.entry({ posix, powershell: "", shell: "posix" }, { event, strict: false })]]);
    const hooks = wiring.oneList ? entries.flatMap(([, items]) => items) : Object.fromEntries(entries);
    sandbox.write({ [wiring.files.local]: JSON.stringify({ hooks }) });
  }
  assertEquals(
    (await faults(sandbox)).match(/(?<=since ).*(?= does not obey)/g),
    hosts.filter(({ wiring }) => !wiring.plugin).map(({ name }) => name),
  );
});

Deno.test("a hook is started in the host's own shell", async () => {
  using sandbox = await wired("--host", "cursor", "--host", "claude");
  const found = await faults(sandbox, { env: { SHELL: `${sandbox.home}/gone` } });
  assertMatch(found, /^Cursor: Cursor starts the hook with \S+gone, which was not found\.[^\n]*\nRun [^\n]*$/);
});

Deno.test("Cursor's command for Windows is started inside Cursor's own wrapper", async () => {
  using sandbox = await wired("--host", "cursor", "--windows");
  // Without this the hook reads the shell's own input, which the wrapper leaves empty.
  sandbox.write({ ".cursor/hooks.json": sandbox.read(".cursor/hooks.json").replaceAll("@($input)", "@()") });
  assertMatch(await faults(sandbox), /^Cursor: The installed hook did not stop/);
});

Deno.test("a setting that switches VS Code's hooks off is found", async () => {
  using sandbox = await wired("--host", "vscode");
  assertEquals(await faults(sandbox), "");
  sandbox.write({ ".vscode/settings.json": '{\n  // Quiet\n  "chat.useHooks": false,\n}' });
  assertMatch(await faults(sandbox), /"chat\.useHooks" in \.vscode\/settings\.json switches the hook off/);
});

for (
  const [id, file] of [["opencode", ".opencode/plugins/gatekit.local.js"], ["pi", ".pi/extensions/gatekit.local.js"]]
) {
  Deno.test(`${id}'s plugin is proved by running it, mended by init and removed by uninstall`, async () => {
    using sandbox = await wired("--host", id);
    const whole = sandbox.read(file);
    assertMatch(
      (await gatekit(sandbox, ["init", "--host", id, "--print"])).stdout,
      /^\/\/ gatekit's plugin[^]*export default/,
    );
    sandbox.write({ [file]: whole.replace("const [hook]", "return {}; const [hook]") });
    assertMatch(await faults(sandbox), /does not pass the hook's refusal on/);
    sandbox.write({ [file]: whole.slice(0, -30) });
    assertMatch(await faults(sandbox), /cannot load or run/);
    await gatekit(sandbox, ["init", "--host", id]);
    assertEquals([sandbox.read(file), await faults(sandbox)], [whole, ""]);
    await gatekit(sandbox, ["uninstall"]);
    assertEquals(lstat(sandbox.path(file)), undefined);

    sandbox.write({ [file]: "export default () => ({});\n" });
    assertMatch(
      (await gatekit(sandbox, ["init", "--host", id])).stdout,
      /left\s+untouched:\s+it\s+is\s+not\s+the\s+plugin/,
    );
    assertEquals(sandbox.read(file), "export default () => ({});\n");
  });
}
