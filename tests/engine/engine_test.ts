import { defineGate, type Gate } from "../../lib/engine/gate.ts";
import { openProject } from "../../lib/ledger/project.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { putInForce } from "../../lib/policy/record.ts";
import { Agent, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertThrows } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

function objector(id: string, mode: Gate["mode"], rest: Partial<Gate> = {}) {
  const check = () => [{ cause: `${id} objects.`, next: "Do otherwise." }];
  return defineGate({ id, description: "Objects.", on: "PreToolUse", mode, check, ...rest });
}

async function session(gates: Gate[], policy = {}) {
  const sandbox = folder({ "gatekit.jsonc": JSON.stringify(policy) });
  putInForce(openProject(sandbox.root), await compilePolicy(sandbox.root, gates));
  return { sandbox, agent: new Agent(sandbox, "s", gates as never), [Symbol.dispose]: () => sandbox[Symbol.dispose]() };
}

Deno.test("each of the five modes has its own effect", async () => {
  const effects: Record<string, unknown[]> = {};
  for (const mode of ["off", "observe", "warn", "ask", "deny"]) {
    using run = await session([objector("a", "deny")], { gates: { a: mode } });
    const { answer, context } = await run.agent.tries("ls");
    effects[mode] = [answer.block?.kind, context, ledgerOf(run.sandbox)[0].findings?.[0].mode];
  }
  assertEquals(effects, {
    off: [undefined, "", undefined],
    observe: [undefined, "", "observe"],
    warn: [undefined, "[a] a objects. Do otherwise.", "warn"],
    ask: ["ask", "", "ask"],
    deny: ["deny", "", "deny"],
  });
});

Deno.test("the strictest finding wins, and the ledger keeps them all", async () => {
  using run = await session([objector("a", "warn"), objector("b", "ask"), objector("c", "deny")]);
  const { verdict, reason } = await run.agent.tries("ls");
  assertEquals(verdict, "deny");
  assertMatch(reason, /^\[c\] c objects\. Do otherwise\.\n\[b\] b objects/);
  const [entry] = ledgerOf(run.sandbox);
  assertEquals([entry.session, entry.tool?.name, entry.tool?.input, entry.decision], [
    "s",
    "Bash",
    { command: "ls" },
    "deny",
  ]);
  assertEquals([entry.findings?.map(({ gate }) => gate), Object.keys(entry.gateMs!)], [["a", "b", "c"], [
    "a",
    "b",
    "c",
  ]]);
  assert(entry.ms! > 0);
});

Deno.test("a deny gate that throws denies, while advisory and Stop gates let go and say so", async () => {
  const check = () => {
    throw new Error("out of cheese");
  };
  using strict = await session([objector("a", "deny", { check })]);
  assertMatch((await strict.agent.tries("ls")).reason, /^\[a\] The gate could not judge this call: out of cheese\./);

  using lenient = await session([objector("a", "warn", { check }), objector("b", "deny", { check, on: "Stop" })]);
  for (const { verdict, notice } of [await lenient.agent.tries("ls"), await lenient.agent.stops()]) {
    assertEquals(verdict, "pass");
    assertMatch(notice, /could not run.*out of cheese/);
  }
});

Deno.test("gates that fail for one cause say it once", async () => {
  const check = () => {
    throw new Error("out of cheese");
  };
  using run = await session([
    objector("a", "ask", { check }),
    objector("b", "deny", { check }),
    objector("c", "deny", { check, locked: true }),
    objector("d", "warn", { check }),
    objector("e", "warn", { check }),
  ]);
  const { reason, notice, findings } = await run.agent.tries("ls");
  assertMatch(reason, /^\[c\] .*out of cheese\. Try a simpler form.*$/);
  assertMatch(notice, /^\[d\] .*out of cheese\.$/);
  assertEquals(findings.map(({ gate }) => gate), ["a", "b", "c"]);
});

Deno.test("promoteAfter turns an ignored warning into a denial, for that session only", async () => {
  using run = await session([objector("a", "deny")], { gates: { a: { mode: "warn", promoteAfter: "2" } } });
  const verdicts = [];
  for (let call = 0; call < 4; call++) verdicts.push((await run.agent.tries("ls")).verdict);
  assertEquals(verdicts, ["warn", "warn", "deny", "deny"]);
  assertMatch(ledgerOf(run.sandbox)[2].findings![0].changed!.note, /ignored 2 times/);
  assertEquals((await new Agent(run.sandbox, "other", run.agent.gates).tries("ls")).verdict, "warn");
});

Deno.test("an unattended run is never asked a question", async () => {
  using run = await session([objector("a", "ask")], { unattended: "true" });
  const { verdict, reason } = await run.agent.tries("ls");
  assertEquals(verdict, "deny");
  assertMatch(reason, /Do otherwise\. This run is unattended.*\n.*approve [0-9a-f]{8}/);
});

Deno.test("a stop is sent back up to the cap, and then the person is told", async () => {
  using run = await session([objector("a", "deny", { on: "Stop" })]);
  const stops = [];
  for (let attempt = 0; attempt < 5; attempt++) stops.push(await run.agent.stops());
  assertEquals(stops.map(({ verdict }) => verdict), ["deny", "deny", "deny", "pass", "deny"]);
  assertEquals(stops[3].notice, "[a] a objects. The agent was allowed to stop: it was sent back 3 times.");
});

Deno.test("no cap of a gate reaches the host's own limit of blocked stops", async () => {
  using run = await session([
    objector("a", "deny", { on: "Stop", check: () => [{ cause: "No.", next: "", cap: 50 }] }),
  ]);
  let blocks = 0;
  while ((await run.agent.stops()).verdict === "deny") blocks++;
  assertEquals(blocks, 7);
});

Deno.test("text that an event cannot carry arrives with the next one that can, once", async () => {
  const check = () => [{ context: "Remember the plan.", notice: "Compacted." }];
  using run = await session([objector("a", "warn", { on: "PreCompact", check })]);
  assertEquals(JSON.stringify((await run.agent.send("PreCompact")).answer), "{}");
  const { context, notice } = await run.agent.send("SessionStart", { source: "compact" });
  assertEquals([context, notice], ["[a] Remember the plan.", "[a] Compacted."]);
  assertEquals((await run.agent.tries("ls")).context, "");
});

Deno.test("an answer holds at most 10,000 characters, and every gate keeps its next step", async () => {
  const wordy = (id: string, mode: Gate["mode"]) =>
    objector(id, mode, { check: () => [{ cause: `${id} word `.repeat(9000), next: `Step ${id}.` }] });
  using run = await session([wordy("a", "deny"), wordy("b", "deny"), wordy("c", "warn")]);
  const { reason, context, notice } = await run.agent.tries("ls");
  assert((reason + context + notice).length <= 10_000);
  assertMatch(reason, /^\[a\].*Step a\.\n\[b\].*Step b\./);
});

Deno.test("a gate's state follows the decision, and parallel hooks count exactly", async () => {
  const limit = defineGate<Record<never, never>, number>({
    id: "limit",
    description: "Five calls.",
    on: "PreToolUse",
    mode: "deny",
    *check({ state = 0 }) {
      if (state >= 5) yield { cause: "Enough.", next: "Stop." };
      yield { state: state + 1, only: ["pass"] };
    },
  });
  using run = await session([limit]);
  const answers = await Promise.all(Array.from({ length: 12 }, () => run.agent.tries("ls")));
  assertEquals(answers.filter(({ verdict }) => verdict === "pass").length, 5);
});

Deno.test("defineGate() refuses an id or option that a policy could not name", () => {
  assertThrows(() => objector("Bad Id", "deny"), /lower-case/);
  assertThrows(
    () => objector("a", "deny", { options: { mode: { type: "string", default: "", description: "" } } }),
    /"mode"/,
  );
});
