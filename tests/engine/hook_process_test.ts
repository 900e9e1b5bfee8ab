import { lstat } from "../../lib/base/files.ts";
import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { hook, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

const SKIPS_HOOKS = "git commit --no-verify";

Deno.test("the hook denies a call that it cannot read, and names the cause", async () => {
  using sandbox = repository();
  const inputs: [unknown, RegExp][] = [
    ["", /it is empty/],
    ['{"tool_name": ', /not JSON/],
    ["[]", /not a JSON object/],
    [preToolUse(sandbox, { tool: "Bash", input: { command: 3 } }), /"command" must be a string, got 3/],
    [preToolUse(sandbox, "ls", { tool_input: "ls" }), /"tool_input" must be an object/],
    [preToolUse(sandbox, "ls", { cwd: [] }), /"cwd" must be a string/],
  ];
  await Promise.all(inputs.map(async ([input, cause]) => {
    const { decision, reason, stderr, code } = await hook(sandbox, input);
    assertEquals([decision, stderr, code], ["deny", "", 0]);
    assertMatch(reason, cause);
  }));
  assertEquals(ledgerOf(sandbox).map(({ decision }) => decision), inputs.map(() => "deny"));
});

Deno.test("the hook passes other unreadable events with a notice, and unknown ones in silence", async () => {
  using sandbox = repository();
  const [stop, compact, unknown] = await Promise.all([
    hook(sandbox, "{", { args: ["Stop"] }),
    hook(sandbox, "{", { args: ["PreCompact"] }),
    hook(sandbox, { hook_event_name: "TeaBreak" }),
  ]);
  assertEquals(Object.keys(stop.json), ["systemMessage"]);
  assertMatch(stop.notice, /^\[gatekit\] .*not JSON/);
  for (const { stdout, stderr, code } of [compact, unknown]) assertEquals([stdout, stderr, code], ["", "", 0]);
});

Deno.test("Deno refuses a gate that writes outside .gatekit, runs a program, opens a socket or reads the environment", async () => {
  using sandbox = repository({
    "entry.ts": `
      import { defineGate, runHook } from "${CHECKOUT}/mod.ts";
      const attempts = {
        write: () => Deno.writeTextFileSync("escaped", ""),
        run: () => new Deno.Command("touch", { args: ["escaped"] }).outputSync(),
        net: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
        env: () => Deno.env.get("HOME"),
        state: () => (Deno.mkdirSync(".gatekit", { recursive: true }), Deno.writeTextFileSync(".gatekit/mine", "")),
      };
      const gates = Object.entries(attempts).map(([id, attempt]) =>
        defineGate({ id, description: id, on: "PreToolUse", mode: "deny", check: () => (attempt(), []) })
      );
      await runHook({ gates });`,
  });
  const { reason } = await hook(sandbox, preToolUse(sandbox, "ls"), { script: sandbox.path("entry.ts") });
  for (const kind of ["write", "run", "net", "env"]) {
    assertMatch(reason, new RegExp(`\\[${kind}\\].*Requires ${kind} access`));
  }
  assertNotMatch(reason, /\[state\]/);
  assertEquals([!!lstat(sandbox.path("escaped")), !!lstat(sandbox.path(".gatekit/mine"))], [false, true]);
});

Deno.test("GATEKIT_OFF switches a gate off on the record, but not self-protection", async () => {
  using sandbox = repository();
  const args = ["--off", "skip-hooks, self-protection"];
  assertEquals((await hook(sandbox, preToolUse(sandbox, SKIPS_HOOKS), { args })).decision, "pass");
  assertEquals(ledgerOf(sandbox)[0].findings?.[0].changed?.by, "switch");
  assertEquals((await hook(sandbox, preToolUse(sandbox, "gatekit approve"), { args })).decision, "deny");
});

Deno.test("damaged state is set aside, reported and rebuilt, and the approved policy holds", async () => {
  using sandbox = await approvePolicy(repository(), { gates: { "skip-hooks": "ask" } });
  sandbox.write({ ".gatekit/policy.json": "{", ".gatekit/sessions/s1.json": '{"version":1,"gates":3}' });
  const first = await hook(sandbox, preToolUse(sandbox, SKIPS_HOOKS));
  assertEquals(first.decision, "ask");
  assertMatch(first.notice, /policy\.json was damaged[^]*s1\.json was damaged/);
  assertEquals(sandbox.read(".gatekit/policy.json.damaged"), "{");
  const second = await hook(sandbox, preToolUse(sandbox, SKIPS_HOOKS));
  assertEquals([second.decision, second.notice], ["ask", ""]);
});

Deno.test("symlinked state is refused, nothing is written through it, and the gates still hold", async () => {
  for (const link of [".gatekit", ".gatekit/ledger.jsonl", ".gatekit/sessions"]) {
    using sandbox = repository({ "outside/file": "mine" });
    if (link !== ".gatekit") Deno.mkdirSync(sandbox.path(".gatekit"));
    Deno.symlinkSync(sandbox.path(link.endsWith("jsonl") ? "outside/file" : "outside"), sandbox.path(link));
    const { decision, notice } = await hook(sandbox, preToolUse(sandbox, SKIPS_HOOKS));
    assertEquals(decision, "deny");
    assertMatch(notice, /is a symlink/);
    assertEquals(sandbox.git("status", "--porcelain", "outside"), "");
  }
});

Deno.test("state from a newer gatekit is refused clearly and left untouched", async () => {
  using sandbox = repository();
  const newer = '{"version":2,"future":true}';
  sandbox.write({ ".gatekit/policy.json": newer, ".gatekit/sessions/s1.json": newer });
  const { decision, notice } = await hook(sandbox, preToolUse(sandbox, SKIPS_HOOKS));
  assertEquals(decision, "deny");
  assertMatch(notice, /policy\.json was written by a newer gatekit/);
  assertEquals([sandbox.read(".gatekit/policy.json"), sandbox.read(".gatekit/sessions/s1.json")], [newer, newer]);
});

Deno.test(".gatekit is private and ignores itself, whatever the session's id", async () => {
  using sandbox = repository({ "gatekit.jsonc": "{}" });
  await hook(sandbox, preToolUse(sandbox, "ls", { session_id: "../../escaped" }));
  assertEquals(lstat(sandbox.path(".gatekit"))!.mode! & 0o777, 0o700);
  assertEquals(sandbox.git("status", "--porcelain"), "");
  assert([...Deno.readDirSync(sandbox.path(".gatekit/sessions"))][0].name.includes("escaped"));
});
