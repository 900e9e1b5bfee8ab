import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const SKIPS_HOOKS = "git commit --no-verify";
const policy = (mode: string) => JSON.stringify({ gates: { "skip-hooks": mode } });
const tries = (sandbox: Sandbox) => new Agent(sandbox).tries(SKIPS_HOOKS);
const deleteState = (sandbox: Sandbox) => Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });

Deno.test("an edit is pending until approved, and the person is told once a session", async () => {
  using sandbox = await approvePolicy(repository(), policy("ask"));
  sandbox.write({ "gatekit.jsonc": policy("off") });
  const agent = new Agent(sandbox);
  const [first, second] = [await agent.tries(SKIPS_HOOKS), await agent.tries(SKIPS_HOOKS)];
  assertEquals([first.verdict, second.verdict, second.notice], ["ask", "ask", ""]);
  assertMatch(first.notice, /gatekit\.jsonc has changed.*approve`/);
  assertMatch((await tries(sandbox)).notice, /has changed/);
  await approvePolicy(sandbox, policy("off"));
  assertEquals((await agent.tries(SKIPS_HOOKS)).verdict, "pass");
});

Deno.test("a broken or deleted policy leaves the approved one in force", async () => {
  using sandbox = await approvePolicy(repository(), policy("ask"));
  sandbox.write({ "gatekit.jsonc": policy("of") });
  for (const { verdict, notice } of [await tries(sandbox), await tries(sandbox)]) {
    assertEquals(verdict, "ask");
    assertMatch(notice, /gatekit\.jsonc:1: .*Did you mean "off"/);
  }
  Deno.removeSync(sandbox.path("gatekit.jsonc"));
  assertEquals((await tries(sandbox)).verdict, "ask");
});

Deno.test("deleting .gatekit neither asks again nor approves anything new", async () => {
  using sandbox = await approvePolicy(repository(), policy("ask"));
  deleteState(sandbox);
  const same = await tries(sandbox);
  assertEquals([same.verdict, same.notice], ["ask", ""]);
  deleteState(sandbox);
  sandbox.write({ "gatekit.jsonc": policy("off") });
  assertEquals((await tries(sandbox)).verdict, "ask");
});

Deno.test("an earlier policy returns with its branch, but not by putting its text back", async () => {
  using sandbox = (await approvePolicy(repository(), policy("warn"))).commit();
  sandbox.git("branch", "old");
  (await approvePolicy(sandbox, policy("ask"))).commit();
  sandbox.git("switch", "-q", "old");
  const onOld = await tries(sandbox);
  assertEquals([onOld.verdict, onOld.notice], ["warn", ""]);
  sandbox.git("switch", "-q", "main");
  const onMain = await tries(sandbox);
  assertEquals([onMain.verdict, onMain.notice], ["ask", ""]);
  sandbox.write({ "gatekit.jsonc": policy("warn") });
  assertEquals((await tries(sandbox)).verdict, "ask");
  assertEquals((await tries(sandbox.commit())).verdict, "ask");
});

Deno.test("a new worktree has the approved policy", async () => {
  using sandbox = (await approvePolicy(repository(), policy("ask"))).commit();
  sandbox.git("worktree", "add", "-q", "../second");
  const { verdict, notice } = await tries(Object.create(sandbox, { root: { value: `${sandbox.home}/code/second` } }));
  assertEquals([verdict, notice], ["ask", ""]);
});

Deno.test("a policy that the hook adopted can tighten the default gates, but not loosen them", async () => {
  using sandbox = repository({ "gatekit.jsonc": '{"gates": {"skip-hooks": "off", "unclear-call": "deny"}}' });
  const { verdict, notice } = await tries(sandbox);
  assertEquals(verdict, "deny");
  assertMatch(notice, /Adopted gatekit\.jsonc/);
  assertEquals((await new Agent(sandbox).tries("rm -r src 'open")).verdict, "deny");
});

Deno.test("an edit to an extended file is pending too", async () => {
  using sandbox = await approvePolicy(repository({ "base.jsonc": policy("ask") }), { extends: "base.jsonc" });
  sandbox.write({ "base.jsonc": policy("off") });
  const { verdict, notice } = await tries(sandbox);
  assertEquals(verdict, "ask");
  assertMatch(notice, /has changed/);
});

Deno.test("another version of gatekit compiles the approved text again, not the file", async () => {
  using sandbox = await approvePolicy(repository(), policy("ask"));
  const stored = JSON.parse(sandbox.read(".gatekit/policy.json"));
  sandbox.write({
    ".gatekit/policy.json": JSON.stringify({ ...stored, compiledBy: "0.0.1", policy: { gates: {} } }),
    "gatekit.jsonc": policy("off"),
  });
  assertEquals((await tries(sandbox)).verdict, "ask");
});

Deno.test("a newer record of the install does not stop every call while an edit waits", async () => {
  using sandbox = await approvePolicy(repository(), policy("ask"));
  sandbox.write({ "gatekit.jsonc": "{}", ".gatekit/gatekit": "", ".gatekit/install.json": '{"version":99}' });
  const { verdict, notice } = await new Agent(sandbox).tries("ls");
  assertEquals(verdict, "pass");
  assertMatch(notice, /\.gatekit\/gatekit approve/);
});
