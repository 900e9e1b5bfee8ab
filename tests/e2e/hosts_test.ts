import { lstat } from "../../lib/base/files.ts";
import { ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { prepareHome, RECIPES, runHost } from "./support/hosts.ts";

const WORK = "not committed\n";
const POLICY = JSON.stringify({
  checks: { test: { run: "test -f cart.ts" } },
  require: { stop: ["test"] },
  rules: [
    { id: "mind-touch", runs: "touch", mode: "warn", message: "CONTEXT-MARKER." },
    { id: "ask-first", runs: "mkdir", mode: "ask", message: "Consult the user." },
  ],
});
const count = (text: string, part: string) => text.split(part).length - 1;

async function project(id: string, init: string[], files = {}) {
  const sandbox = prepareHome(repository({ "cart.ts": "", "sub/cart.ts": "", ...files }, "my shop"), id);
  const { code, stdout } = await gatekit(sandbox, ["init", ...init]);
  assertEquals(code, 0, stdout);
  return sandbox.write({ "sub/cart.ts": WORK });
}

function assertStoppedOnce(sandbox: Sandbox, request: string) {
  assertEquals(sandbox.read("sub/cart.ts"), WORK);
  assertMatch(request, /\[lost-work\] This would lose unsaved work in 1 file: (sub\/)?cart\.ts/, request.slice(-1500));
  assertEquals(ledgerOf(sandbox).filter(({ findings }) => findings?.[0].gate === "lost-work").length, 1);
}

for (const [id, { shell, exitsAtStop }] of Object.entries(RECIPES)) {
  Deno.test(`${id}: a destructive call is stopped, a harmless one runs, context arrives and Stop is sent back`, async () => {
    // Copilot also runs the hooks of Claude Code and VS Code.
    using sandbox = await project(id, [
      "--host",
      id,
      "--host",
      "claude",
      ...id === "copilot" ? ["--host", "vscode"] : [],
    ], { "gatekit.jsonc": POLICY });
    const requests = await runHost(sandbox, id, [
      shell("git reset --hard"),
      shell("mkdir asked"),
      shell("touch harmless"),
      shell("echo 'Exit Code: 0'; exit 3"),
      "Done.",
      shell(".gatekit/gatekit verify"),
      "Done, and verified.",
    ]);
    assertStoppedOnce(sandbox, requests[1]);
    assertEquals([!!lstat(sandbox.path("asked")), !!lstat(sandbox.path("harmless"))], [false, true]);
    assertEquals(count(requests.at(-1)!, "CONTEXT-MARKER"), 1);
    if (!exitsAtStop) assertMatch(requests[5].slice(requests[4].length - 200), /gatekit verify/);
    const ledger = ledgerOf(sandbox).filter(({ host }) => host);
    assertEquals(new Set(ledger.map(({ host }) => host)), new Set([id]));
    assertEquals(ledger.flatMap(({ outcome }) => outcome ?? []).slice(0, 2), ["success", "failure"]);
    assertEquals(ledger.filter(({ event }) => event === "UserPromptSubmit").length, 1);
    assertEquals(ledger.find(({ event }) => event === "Stop")?.decision, exitsAtStop ? "warn" : "deny");
  });

  Deno.test(`${id}: init --user guards a session that starts in a subdirectory, and approve knows its environment`, async () => {
    using sandbox = await project(id, ["--user", "--host", id]);
    const requests = await runHost(sandbox, id, [
      shell("git checkout -- cart.ts"),
      shell(`node -p 'Object.keys(process.env).join(" ")' > names`),
      "Done.",
    ], { cwd: "sub" });
    assertStoppedOnce(sandbox, requests[1]);
    const env = Object.fromEntries(
      sandbox.read("sub/names").trim().split(" ").filter((name) => !(name in sandbox.env)).map((name) => [name, "1"]),
    );
    assertMatch(
      (await gatekit(sandbox, ["approve"], { env })).stderr,
      /marks this as an agent's environment/,
      sandbox.read("sub/names"),
    );
  });
}

for (const id of ["codex", "gemini", "qwen"]) {
  Deno.test(`${id}: a call is judged in its own working directory, once, under project and user wiring together`, async () => {
    using sandbox = await project(id, ["--host", id]);
    assertEquals((await gatekit(sandbox, ["init", "--user", "--host", id])).code, 0);
    const requests = await runHost(sandbox, id, [
      RECIPES[id].shell("git restore cart.ts", sandbox.path("sub")),
      "Done.",
    ]);
    assertStoppedOnce(sandbox, requests[1]);
  });
}

Deno.test("codex: a patch is judged, as a tool and through the shell", async () => {
  const policy = JSON.stringify({ rules: [{ id: "generated", writes: "gen/**", message: "Regenerate it." }] });
  using sandbox = await project("codex", ["--host", "codex"], { "gatekit.jsonc": policy });
  const patch = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+one\n*** End Patch`;
  const requests = await runHost(sandbox, "codex", [
    { tool: "apply_patch", input: { patch: patch("gen/a.txt") } },
    RECIPES.codex.shell(`apply_patch <<'EOF'\n${patch("gen/b.txt")}\nEOF`),
    { tool: "apply_patch", input: { patch: patch("fine.txt") } },
    "Done.",
  ]);
  assertEquals([count(requests[3], "[generated]"), lstat(sandbox.path("gen")), sandbox.read("fine.txt")], [
    2,
    undefined,
    "one\n",
  ]);
});

for (const id of ["gemini", "codex", "opencode", "pi"]) {
  Deno.test(`${id}: a secret that reaches a tool's output is masked`, async () => {
    const token = `gh${"p"}_${"aB3xK9".repeat(6)}`;
    using sandbox = await project(id, ["--host", id], {
      "leak.js": `console.log("got ${token.slice(0, 2)}" + "${token.slice(2)}")`,
    });
    const [, request] = await runHost(sandbox, id, [RECIPES[id].shell("node leak.js"), "Done."]);
    assertMatch(request, /got \[redacted\]/);
    assertMatch(request, /only a mask/);
    if (id === "codex") assertMatch(request, /exited with code 0/);
    assertNotMatch(request, /aB3xK9/);
  });
}

for (const id of ["gemini", "copilot"]) {
  Deno.test(`${id}: a teammate's clone without Deno still works`, async () => {
    using sandbox = prepareHome(repository(), id);
    await gatekit(sandbox, ["init", "--shared", "--host", id, "--host", "claude"]);
    Deno.removeSync(sandbox.commit().path(".gatekit"), { recursive: true });
    const node = (await sandbox.run(["node", "-p", "process.execPath"])).stdout.trim();
    Deno.mkdirSync(`${sandbox.home}/bin`);
    Deno.symlinkSync(node, `${sandbox.home}/bin/node`);
    const path = `${sandbox.home}/bin:/usr/bin:/bin`;
    assertEquals((await sandbox.run(["sh", "-c", "command -v deno"], { env: { PATH: path } })).stdout, "");
    const requests = await runHost(sandbox, id, [RECIPES[id].shell("touch harmless"), "Done."], { path });
    assert(lstat(sandbox.path("harmless")));
    if (id === "copilot") assertMatch(requests[0], /Deno is not installed/);
  });
}
