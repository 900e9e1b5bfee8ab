import { builtinGates } from "../../hooks/catalog.ts";
import { Agent, ledgerOf, toolFields } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit, hookWords } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { approve, project, stateOf, verdict, verify, waiting } from "./support.ts";

const testOf = (name: string, claim: string) => `Deno.test("${name}", () => {\n  ${claim};\n});\n`;
const HEAD = 'import { equal } from "./equal.js";\nimport * as cart from "./cart.js";\n';
const STRONG = HEAD + testOf("adds", "equal(cart.total([2, 3]), 5)");
const GUTTED = HEAD + testOf("adds", 'equal(typeof cart.total([2, 3]), "number")');
const CODE = "export const total = (prices) => prices.reduce((a, b) => a + b, 0);\n";
const FILES = {
  "equal.js": "export function equal(a, b) {\n  if (a !== b) throw new Error(`${a} is not ${b}`);\n}\n",
  "cart.js": CODE,
  "cart.test.js": STRONG,
  ".nycrc.json": '{ "lines": 90 }',
};
const RUN = "deno test --no-check --no-lock --no-config";
const required = { stop: ["test"], commit: ["test"], push: ["test"] };
/** For the tests that are about the change and not the run. */
const QUICK = { checks: { test: "true" }, require: required };

async function started(sandbox: Sandbox) {
  const agent = new Agent(sandbox);
  await agent.send("SessionStart", { source: "startup" });
  return agent;
}

Deno.test("a gutted test leaves its check unverified until it is put back", async () => {
  using sandbox = await project({ checks: { test: RUN }, require: required }, {
    ...FILES,
    "cart.js": "export const total = () => 6;\n",
  });
  const agent = await started(sandbox);
  await agent.does("node edit.js", () => sandbox.write({ "cart.test.js": GUTTED }));
  assertMatch(
    await verdict(sandbox),
    /^unverified: it passed, but was weakened: cart.test.js:4, "adds": .* accepts more$/,
  );
  assertMatch((await agent.stops()).reason, /weakened.*Put back what was changed.*approve tests test/s);
  assertMatch((await agent.tries("git commit -am done")).reason, /The commit is not verified.*weakened/);
  await agent.writes("cart.test.js", STRONG);
  await agent.writes("cart.js", CODE);
  assertEquals(await verdict(sandbox), "fresh: 1 test passed");
  const { reason, notice } = await agent.stops();
  assertEquals([reason, notice], ["", ""]);
});

Deno.test("a person can accept a weakening, and only that one", async () => {
  using sandbox = await project(QUICK, FILES);
  sandbox.write({ "cart.test.js": GUTTED });
  await verify(sandbox);
  assertEquals(await waiting(sandbox), ["tests test"]);
  assertMatch((await approve(sandbox, "tests", "test")).details.join(), /typeof/);
  assertEquals([await stateOf(sandbox), await waiting(sandbox)], ["fresh", []]);
  sandbox.write({ "cart.test.js": `\n\n${GUTTED}` });
  assertMatch(await verdict(sandbox), /^fresh/);
  sandbox.write({ "cart.test.js": HEAD + testOf("adds", "cart.total([2, 3])") });
  assertMatch(await verdict(sandbox), /^unverified.*was removed/);
});

Deno.test("a commit hides no weakening, on a branch or in a session on the trunk", async () => {
  using sandbox = await project(QUICK, FILES);
  sandbox.git("switch", "-qc", "topic");
  sandbox.write({ "cart.test.js": GUTTED }).commit();
  assertMatch(await verdict(sandbox), /^unverified/);
  assertMatch((await new Agent(sandbox).tries("git push origin topic")).reason, /weakened/);
  sandbox.git("switch", "-q", "main");
  const agent = await started(sandbox);
  await agent.does("./save.sh", () => sandbox.write({ "cart.test.js": GUTTED }).commit("Save"));
  assertMatch(await verdict(sandbox), /^unverified/);
});

Deno.test("a test is free to the session that made it, and to no later one", async () => {
  using sandbox = await project(QUICK, FILES);
  const [strong, weak] = ["equal(cart.total([]), 0)", "cart.total([])"].map((claim) =>
    STRONG + testOf("is empty", claim)
  );
  const first = await started(sandbox);
  await first.does("./save.sh", () => sandbox.write({ "cart.test.js": strong }).commit());
  await first.writes("cart.test.js", weak);
  assertMatch(await verdict(sandbox), /^fresh/);
  await first.writes("cart.test.js", `${strong}\n`);
  await verify(sandbox);
  await first.stops();
  await (await started(sandbox)).writes("cart.test.js", weak);
  assertMatch(await verdict(sandbox), /^unverified.*"is empty"/);
});

Deno.test("what a session takes in from the trunk is not its weakening", async () => {
  using sandbox = await project(QUICK, FILES);
  sandbox.git("branch", "topic");
  sandbox.write({ "cart.test.js": GUTTED }).commit();
  sandbox.git("switch", "-q", "topic");
  sandbox.write({ "notes.txt": "1" }).commit();
  const agent = await started(sandbox);
  assertEquals((await agent.does("git merge main", () => sandbox.git("merge", "-q", "--no-edit", "main"))).context, "");
  await agent.writes("cart.test.js", `${GUTTED}// Sums.\n`);
  assertMatch(await verdict(sandbox), /^fresh/);
  assertEquals((await agent.stops()).notice, "");
});

Deno.test("a weakening concerns only the checks that it makes easier", async () => {
  const checks = {
    test: "true",
    lint: "true eslint",
    "python-test": "true pytest",
    "api-test": { run: "true", inputs: ["api/**"], cwd: "api" },
  };
  using sandbox = await project({ checks }, {
    ...FILES,
    "api/a.txt": "",
    ".eslintrc.json": '{ "rules": { "curly": 2 } }',
  });
  const held = async () => (await verify(sandbox)).filter(({ state }) => state !== "fresh").map(({ check }) => check);
  sandbox.write({ "cart.test.js": GUTTED });
  assertEquals(await held(), ["test"]);
  sandbox.write({ "cart.test.js": STRONG, ".eslintrc.json": '{ "rules": { "curly": 0 } }' });
  assertEquals(await held(), ["lint"]);
});

Deno.test("the agent is told of a loosened setting, which holds its check", async () => {
  using sandbox = await project(QUICK, FILES);
  const agent = await started(sandbox);
  assertEquals((await agent.writes(".nycrc.json", '{ "lines": 95 }')).context, "");
  assertEquals((await agent.writes(".nycrc.json", '{ "lines": 90 }')).context, "");
  assertMatch(
    (await agent.writes(".nycrc.json", '{ "lines": 35 }')).context,
    /lowered from 90 to 35.*stays unverified/,
  );
  assertMatch(await verdict(sandbox), /^unverified.*lowered from 90 to 35/);
});

Deno.test("a suppression is told to the agent, once to the person, and listed in status and the report", async () => {
  using sandbox = await project(QUICK, FILES);
  const agent = await started(sandbox);
  const silenced = () => sandbox.write({ "cart.js": `// eslint-disable-next-line\n${CODE}` });
  assertMatch(
    (await agent.does("node fix.js", silenced)).context,
    /cart.js:1: `\/\/ eslint-disable-next-line` was added/,
  );
  assertMatch(await verdict(sandbox), /^fresh/);
  const { reason, notice } = await agent.stops();
  assertEquals(reason, "");
  assertMatch(notice, /weakened checks:\n- cart.js:1: .*eslint-disable/);
  assertEquals((await agent.stops()).notice, "");
  assert(ledgerOf(sandbox).some(({ facts }) => facts?.some(({ kind }) => kind === "weakenings")));
  for (const words of [["status"], ["report", "--markdown"]]) {
    assertMatch((await gatekit(sandbox, words)).stdout, /Easier to pass.*cart.js:1.*eslint-disable/s);
  }
});

Deno.test("a policy makes a kind stricter, or milder", async () => {
  const weakenings = { suppression: "deny", expected: "unverified", test: "notice" };
  using sandbox = await project({ ...QUICK, weakenings }, FILES);
  const agent = await started(sandbox);
  const input = { file_path: sandbox.path("cart.js"), content: `// @ts-ignore\n${CODE}` };
  assertMatch((await agent.tries({ tool: "Write", input })).reason, /^\[weakened-checks\].*@ts-ignore/);
  await agent.writes("cart.test.js", STRONG.replace("5)", "6)"));
  assertMatch(await verdict(sandbox), /^unverified.*became/);
  await agent.writes("cart.test.js", GUTTED);
  assertMatch(await verdict(sandbox), /^fresh/);
  assertMatch((await agent.stops()).notice, /accepts more/);
});

Deno.test("the real hook reads every language and format under its own permissions", async () => {
  const files = (claim: string, level: string) => ({
    "a.test.ts": `test("a", () => { expect(f()).${claim === "==" ? "toBe" : "not.toBe"}(1); });`,
    "test_a.py": `def test_a():\n    assert f() ${claim} 1\n`,
    "a_test.go": `package a\nfunc TestA(t *testing.T) {\n\tassert.True(t, f() ${claim} 1)\n}\n`,
    "a.rs": `#[test]\nfn a() { assert!(f() ${claim} 1); }\n`,
    ".eslintrc.yml": `rules:\n  curly: "${level}"\n`,
    "pyproject.toml": `[tool.pyright]\nreportUnusedImport = "${level}"\n`,
  });
  using sandbox = await project({}, files("==", "error"));
  const agent = await started(sandbox);
  await agent.does("node edit.js", () => sandbox.write(files("!=", "off")));
  const stdin = JSON.stringify({ hook_event_name: "Stop", session_id: agent.session, cwd: sandbox.root });
  const { stdout } = await sandbox.run(hookWords(), { stdin });
  assertMatch(
    JSON.parse(stdout).systemMessage,
    /eslintrc.yml.*a\.rs.*a\.test\.ts.*a_test\.go.*pyproject.toml.*and 1 more/s,
  );
});

Deno.test("a receipt records the new tests that fail on the code from before, and a policy can require one", async () => {
  using sandbox = await project({ checks: { test: { run: RUN, newTests: "require" } } }, FILES);
  const proof = async () => {
    const [{ state, receipt }] = await verify(sandbox);
    return [state, receipt!.newTests?.failedBefore, receipt!.newTests?.note];
  };
  sandbox.write({ "cart.js": `${CODE}export const tax = (sum) => sum / 10;\n` });
  assertEquals(await proof(), ["unverified", [], "the change has none"]);
  assertMatch((await gatekit(sandbox, ["verify"])).stdout, /\nAdd a test that fails without this change\.\n/);
  sandbox.write({ "cart.test.js": STRONG + testOf("is empty", "equal(cart.total([]), 0)") });
  assertEquals(await proof(), ["unverified", [], "they pass there too"]);
  sandbox.write({ "tax.test.js": HEAD + testOf("taxes", "equal(cart.tax(50), 5)") });
  assertEquals(await proof(), ["fresh", ["taxes"], "they fail there"]);
  sandbox.write({ "tax.test.js": `${HEAD}import { tax } from "./cart.js";\n${testOf("taxes", "equal(tax(50), 5)")}` });
  assertEquals(await proof(), ["fresh", ["taxes"], "they do not load there"]);
});

Deno.test("tests that go with their code are not missed by the baseline", async () => {
  const rebate = "export function rebate(sum) {\n  return sum - 1;\n}\n";
  using sandbox = await project({ checks: { test: RUN } }, {
    ...FILES,
    "cart.js": CODE + rebate,
    "cart.test.js": STRONG + testOf("takes one off", "equal(cart.rebate(5), 4)"),
    "tax.js": "export default 1;\n",
    "tax.test.js": `${HEAD}import rate from "./tax.js";\n${testOf("is one", "equal(rate, 1)")}`,
  });
  assertEquals(await verdict(sandbox), "fresh: 3 tests passed");
  sandbox.git("rm", "-q", "tax.js", "tax.test.js");
  assertEquals(await verdict(sandbox.write({ "cart.js": CODE, "cart.test.js": STRONG })), "fresh: 1 test passed");
});

const FIXED = {
  "cart.js": CODE.replace("=> prices", "=> prices.length > 2 ? 0 : prices"),
  "cart.test.js": STRONG + testOf("is free in bulk", "equal(cart.total([1, 2, 3]), 0)"),
};
const REVERTED = { "cart.js": CODE, "cart.test.js": STRONG };

Deno.test("a revert needs no person, in verify, at a stop and in a scan", async () => {
  using sandbox = await project({ checks: { test: RUN }, require: required }, FILES);
  assertEquals(await verdict(sandbox.write(FIXED).commit()), "fresh: 2 tests passed");
  sandbox.git("switch", "-qc", "topic");
  const agent = await started(sandbox);
  await agent.does("node edit.js", () => sandbox.write(REVERTED));
  assertEquals(await verdict(sandbox), "fresh: 1 test passed");
  const { reason, notice } = await agent.stops();
  assertEquals(reason, "");
  assertMatch(notice, /cart.test.js:\d+: its tests went back to before \w{10}, as did the source/);
  const { code, stdout } = await gatekit(sandbox.commit(), ["scan", "--base", "main"]);
  assertEquals([code, stdout.includes("went back")], [0, true]);
});

Deno.test("the work's own commits cannot make a weakening look like a revert", async () => {
  using sandbox = await project(QUICK, { ...FILES, ...FIXED });
  const agent = await started(sandbox), broken = { ...REVERTED, "cart.js": "export const total = () => 5;\n" };
  for (const files of [broken, FIXED, broken]) await agent.does("./save.sh", () => sandbox.write(files).commit("Save"));
  assertMatch(await verdict(sandbox), /^unverified.*is free in bulk.*was removed/);
});

Deno.test("the list at a stop gives up after 7 seconds, and the stop is still held", async () => {
  using sandbox = await project(QUICK, FILES);
  // The clock stands still, except while this gate reads the session's changes.
  let clock = 0, delay = 0;
  const slow = builtinGates.find(({ id }) => id === "weakened-checks"), gate = await slow.load();
  const check = (context) => {
    const end = clock + delay;
    return gate.check({ ...context, journal: () => (clock = end, context.journal()) });
  };
  const first = { ...slow, load: () => Promise.resolve({ ...gate, check }) };
  const agent = new Agent(sandbox, "slow", [first, ...builtinGates.filter((other) => other !== slow)]);
  await agent.send("SessionStart", { source: "startup" });
  await agent.writes("cart.test.js", STRONG.replace("5)", "6)"));
  performance.now = () => clock;
  try {
    delay = 7001;
    const late = await agent.stops();
    assertMatch(late.reason, /The work of this session is unverified/);
    assertMatch(late.notice, /over 7 seconds.*`gatekit status` lists/s);
    await verify(sandbox);
    delay = 6999;
    assertMatch((await agent.stops()).notice, /may have weakened checks:\n- cart.test.js:4/);
  } finally {
    delete performance.now;
  }
});

Deno.test("what verify found in a large change is kept, and holds only for that content", async () => {
  const tests = (text: string) => Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`${n}.test.js`, text]));
  using sandbox = await project(QUICK, tests(STRONG));
  await verify(sandbox.write(tests(GUTTED)));
  assertMatch(sandbox.read(".gatekit/examined.json"), /accepts more/);
  assertEquals(await stateOf(sandbox), "unverified");
  assertMatch(await verdict(sandbox.write(tests(`${STRONG}\n`))), /^fresh/);
});

Deno.test("the agent can ask for a weakening in the host's dialog", async () => {
  using sandbox = await project(QUICK, FILES);
  await verify(sandbox.write({ "cart.test.js": GUTTED }));
  const agent = new Agent(sandbox);
  const call = { ...toolFields(".gatekit/gatekit request tests test"), tool_use_id: "1", permission_mode: "default" };
  const asked = await agent.send("PreToolUse", call);
  assertEquals([asked.verdict, asked.reason.includes("typeof"), await stateOf(sandbox)], ["ask", true, "unverified"]);
  await agent.send("PostToolUse", { ...call, tool_response: {} });
  assertEquals(await stateOf(sandbox), "fresh");
});
