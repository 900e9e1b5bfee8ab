import { parseDuration } from "../../lib/base/duration.ts";
import { project, stateOf, verify } from "../contract/support.ts";
import { grant } from "../formats/lived_in.ts";
import { Agent, approvePolicy, ledgerOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { hook, preToolUse } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const STOPPED = "git commit --no-verify";
const verdictOf = async (sandbox: Sandbox) => (await new Agent(sandbox).tries(STOPPED)).verdict;

/** Does something while the clock is a year fast. Afterwards it has been set back. */
async function beforeSetBack<T>(work: () => Promise<T>) {
  const Real = Date, now = () => Real.now() + parseDuration("365d")!;
  globalThis.Date = new Proxy(Real, {
    construct: (_, [value = now()]) => new Real(value),
    get: (_, key) => key === "now" ? now : Reflect.get(Real, key),
  });
  try {
    return await work();
  } finally {
    globalThis.Date = Real;
  }
}

Deno.test("a clock set back extends no pause and no one-time approval", async () => {
  using sandbox = repository();
  await beforeSetBack(async () => {
    await grant(sandbox, [(await new Agent(sandbox).tries(STOPPED)).call!.slice(0, 8)]);
    await grant(sandbox, ["pause", "skip-hooks", "30m"]);
    assertEquals(await verdictOf(sandbox), "pass");
  });
  assertEquals(await verdictOf(sandbox), "deny");
});

Deno.test("a clock set back extends no pass that expires", async () => {
  using sandbox = await project({ checks: { test: { run: "true", expires: "1h" } } });
  await beforeSetBack(() => verify(sandbox));
  assertEquals(await stateOf(sandbox), "stale");
});

Deno.test("a policy approved again after the clock was set back is the latest", async () => {
  using sandbox = repository();
  await beforeSetBack(async () => {
    for (const mode of ["ask", "warn"]) await approvePolicy(sandbox, { gates: { "skip-hooks": mode } });
  });
  await approvePolicy(sandbox, { gates: { "skip-hooks": "ask" } });
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertEquals(await verdictOf(sandbox), "ask");
});

Deno.test("an event recorded before the clock was set back is not taken for this one's echo", async () => {
  using sandbox = repository();
  await hook(sandbox, preToolUse(sandbox, STOPPED), { args: ["--origin", "user"] });
  const file = ".gatekit/ledger.jsonl";
  sandbox.write({ [file]: sandbox.read(file).replace(/"at":\d+/, `"at":${Date.now() + 60_000}`) });
  assertEquals((await hook(sandbox, preToolUse(sandbox, STOPPED))).decision, "deny");
});

Deno.test("with .gatekit deleted in mid-session, the approved policy holds and a pause does not", async () => {
  using sandbox = await approvePolicy(repository(), { gates: { "skip-hooks": "ask" } });
  const agent = new Agent(sandbox);
  await grant(sandbox, ["pause", "skip-hooks", "30m"]);
  assertEquals((await agent.tries(STOPPED)).verdict, "pass");
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertEquals([(await agent.tries(STOPPED)).verdict, ledgerOf(sandbox).length], ["ask", 1]);
});
