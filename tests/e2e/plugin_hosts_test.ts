// OpenCode and pi, beyond what hosts_test.ts and rewind_test.ts ask of every host.
import { lstat } from "../../lib/base/files.ts";
import { Agent, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import type { Turn } from "./support/anthropic_model.ts";
import { hostSession, RECIPES, runHost } from "./support/hosts.ts";
import { Terminal } from "./support/terminal.ts";

const POLICY = {
  checks: { test: { run: "true" } },
  require: { stop: ["test"] },
  rules: [
    { id: "generated", writes: "gen/**", message: "Regenerate it." },
    { id: "ask-first", runs: "mkdir", mode: "ask", message: "Consult the user." },
  ],
};

async function project(id: string) {
  const sandbox = repository({ "gatekit.jsonc": JSON.stringify(POLICY), "gen/a.ts": "one\n", ".gitignore": ".env\n" });
  assertEquals((await gatekit(sandbox, ["init", "--host", id])).code, 0);
  return sandbox.write({ ".env": `API_TOKEN=gh${"p"}_${"aB3xK9".repeat(6)}\n` });
}

async function atTerminal(sandbox: Sandbox, id: string, turns: Turn[], args: string[]) {
  const { words, env } = await hostSession(sandbox, id, turns, { args });
  return await Terminal.open(sandbox, words, { env });
}

const decisions = (sandbox: Sandbox, name: string) =>
  ledgerOf(sandbox).filter(({ event }) => event === name).map(({ decision, findings }) =>
    decision === "deny" ? findings![0].gate : decision
  );

const FILE_TOOLS = {
  opencode: { key: "filePath", edit: { oldString: "one", newString: "two" }, plugin: ".opencode/plugins" },
  pi: { key: "path", edit: { edits: [{ oldText: "one", newText: "two" }] }, plugin: ".pi/extensions" },
};

for (const [id, { key, edit, plugin }] of Object.entries(FILE_TOOLS)) {
  Deno.test(`${id}: its file tools are judged, the plugin is out of reach, and the session's brief arrives`, async () => {
    using sandbox = await project(id);
    const requests = await runHost(sandbox, id, [
      { tool: "edit", input: { [key]: "gen/a.ts", ...edit } },
      { tool: "read", input: { [key]: ".env" } },
      { tool: "write", input: { [key]: `${plugin}/gatekit.local.js`, content: "export default () => ({});" } },
      { tool: "read", input: { [key]: "absent.ts" } },
      { tool: "write", input: { [key]: "fine.ts", content: "fine" } },
      "Done.",
    ]);
    assertEquals(decisions(sandbox, "PreToolUse"), ["generated", "secret-read", "self-protection", "pass", "pass"]);
    assertEquals([sandbox.read("gen/a.ts"), sandbox.read("fine.ts")], ["one\n", "fine"]);
    assertEquals(ledgerOf(sandbox).flatMap(({ outcome }) => outcome ?? []), ["failure", "success"]);
    assertMatch(requests[0], /gatekit verify/);
    assert(!requests.at(-1)!.includes("aB3xK9"));
  });
}

Deno.test("opencode: a subagent is guarded, as part of the session that started it", async () => {
  using sandbox = await project("opencode");
  const task = { description: "Tidy", prompt: "Tidy the tree", subagent_type: "general" };
  await runHost(sandbox, "opencode", [
    { tool: "task", input: task },
    RECIPES.opencode.shell("git commit --no-verify"),
    "Tidied.",
    "Done.",
  ]);
  const ledger = ledgerOf(sandbox).filter(({ host }) => host);
  assert(ledger.find(({ findings }) => findings?.[0].gate === "skip-hooks")?.agent);
  assertEquals([new Set(ledger.map(({ session }) => session)).size, decisions(sandbox, "UserPromptSubmit").length], [
    1,
    1,
  ]);
});

Deno.test("opencode: in its own screen, a stop is sent back until the work is verified", async () => {
  using sandbox = await project("opencode");
  const { shell } = RECIPES.opencode;
  const turns = [shell("touch new.ts"), "Done.", shell(".gatekit/gatekit verify"), "The turn is over."];
  await using terminal = await atTerminal(sandbox, "opencode", turns, ["--prompt", "Go."]);
  assertMatch(await terminal.shows(/The turn is over/), /\[stop-evidence\]/);
  for (let tries = 0; decisions(sandbox, "Stop").length < 2 && tries < 600; tries++) {
    await new Promise((resume) => setTimeout(resume, 100));
  }
  await terminal.press("C-c");
  await terminal.shows(/exit: \d/);
  assertEquals(decisions(sandbox, "Stop"), ["stop-evidence", "pass"]);
});

Deno.test("pi: in its own screen the person is asked, and a yes grants a request", async () => {
  using sandbox = (await project("pi")).write({ "gatekit.jsonc": '{"gates": {"skip-hooks": "warn"}}' });
  const { shell, args } = RECIPES.pi;
  const turns = [shell("mkdir asked"), shell(".gatekit/gatekit request"), "The turn is over."];
  await using terminal = await atTerminal(sandbox, "pi", turns, args.filter((word) => word !== "-p"));
  await terminal.shows(/allow this call[^]*\[ask-first\]/);
  await terminal.press("Escape");
  await terminal.shows(/\[approval-request\]/);
  await terminal.press("Enter");
  await terminal.shows(/The turn is over/);
  await terminal.press("C-d");
  await terminal.shows(/exit: \d/);
  assertEquals([lstat(sandbox.path("asked")), (await new Agent(sandbox).tries("git commit -n")).verdict], [
    undefined,
    "warn",
  ]);
});

for (const [id, { plugin }] of Object.entries(FILE_TOOLS)) {
  Deno.test(`${id}: a hook that cannot start lets the call run and tells the person, and with --strict blocks it`, async () => {
    for (const flag of ["--no-strict", "--strict"]) {
      using sandbox = repository();
      await gatekit(sandbox, ["init", "--host", id, flag]);
      const file = `${plugin}/gatekit.local.js`;
      sandbox.write({ [file]: sandbox.read(file).replaceAll("dispatch.ts", "vanished.ts") });
      const { words, env } = await hostSession(sandbox, id, [RECIPES[id].shell("touch ran"), "Done."]);
      assertMatch((await sandbox.run(words, { env })).stderr, /gatekit is not guarding this session: its files/);
      assertEquals(!!lstat(sandbox.path("ran")), flag === "--no-strict");
    }
  });
}
