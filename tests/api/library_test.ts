import { appliedMigrations } from "../../docs/examples/library/applied_migrations.ts";
import { agentSdkHooks, defineGate, evaluate, ledgerEntries, testGate, verify } from "../../mod.ts";
import { assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

const MIGRATION = { "migrations/001_init.sql": "create table carts (id integer);\n" };

Deno.test("evaluate() judges a command or a tool's call, and leaves no trace", async () => {
  using sandbox = repository({ "a.ts": "" }).write({ "a.ts": "mine" });
  const cwd = sandbox.root;
  assertMatch((await evaluate("git reset --hard", { cwd })).message, /^\[lost-work\][^\n]*a\.ts[^\n]*$/);
  assertEquals((await evaluate({ tool: "Read", input: { file_path: "a.ts" } }, { cwd })).verdict, "pass");
  assertEquals(
    (await evaluate("git reset --hard", { cwd, policy: { gates: { "lost-work": "warn" } } })).verdict,
    "warn",
  );
  await assertRejects(evaluate("ls", { cwd, policy: { gate: {} } }), /Did you mean "gates"/);
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), " M a.ts");
});

Deno.test("testGate() passes the manual's gate, and fails on a miss, a needless catch or a crash", async () => {
  using sandbox = repository(MIGRATION);
  const cwd = sandbox.root;
  await testGate(appliedMigrations, { cwd });
  await assertRejects(testGate(appliedMigrations, { cwd, options: { folder: "db" } }), /missed "sed/);
  const like = (check: typeof appliedMigrations.check) => defineGate({ ...appliedMigrations, check });
  await assertRejects(testGate(like(() => [{ cause: "No.", next: "" }]), { cwd }), /caught "cat/);
  await assertRejects(testGate(like(() => JSON.parse("")), { cwd }), /threw on/);
});

Deno.test("agentSdkHooks() answers as the hook does, and writes the same ledger", async () => {
  using sandbox = repository({ "sub/a": "" });
  const [{ hooks: [before] }] = agentSdkHooks({ cwd: sandbox.path("sub") }).PreToolUse;
  assertEquals(await before(preToolUse(sandbox, "ls")), {});
  assertMatch(JSON.stringify(await before(preToolUse(sandbox, "git commit -n"))), /"permissionDecision":"deny"/);
  assertEquals([...ledgerEntries({ cwd: sandbox.root, newestFirst: true })].map(({ decision }) => decision), [
    "deny",
    "pass",
  ]);
});

Deno.test("init --entry runs the manual's custom gate with the policy's options, and protects its files", async () => {
  const example = (name: string) => Deno.readTextFileSync(`${CHECKOUT}/docs/examples/library/${name}`);
  using sandbox = repository({
    "db/001.sql": "",
    "tools/hook.ts": example("hook.ts"),
    "tools/applied_migrations.ts": example("applied_migrations.ts"),
    "gatekit.jsonc": '{"gates": {"applied-migrations": {"folder": "db"}}}',
  });
  const init = await gatekit(sandbox, ["init", "--host", "claude", "--entry", "tools/hook.ts"]);
  assertEquals(init.code, 0, init.stdout + init.stderr);
  const calls = [
    "echo x >> db/001.sql",
    "echo x >> tools/hook.ts",
    "rm tools/applied_migrations.ts",
    "deno run -A tools/hook.ts",
    "touch db/002.sql",
  ];
  const answers = await Promise.all(calls.map((call) => installedAnswer(sandbox, "claude", call)));
  assertEquals(answers.map(({ refusal }) => refusal?.split(" ")[0]), [
    "[applied-migrations]",
    ...Array(3).fill("[self-protection]"),
    undefined,
  ]);
});

Deno.test("the manual's loop hands a failure back to the agent until verify passes", async () => {
  using sandbox = repository({
    "gatekit.jsonc": '{"checks": {"answer": {"run": "grep -q 42 answer.txt || { echo wanted 42; exit 1; }"}}}',
    "agent.sh": 'case "$1" in *"wanted 42"*) echo 42 ;; *) echo 41 ;; esac > answer.txt',
  });
  const loop = [
    "run",
    "-A",
    "--quiet",
    "--config",
    `${CHECKOUT}/deno.json`,
    `${CHECKOUT}/docs/examples/library/until_verified.ts`,
  ];
  const { stdout, stderr } = await sandbox.run(["deno", ...loop, "Answer.", "sh", "agent.sh"]);
  assertEquals(stdout, "Verified after round 2.\n", stderr);
});

Deno.test("verify() throws on a broken policy, where no result would pass for success", async () => {
  using sandbox = repository({ "gatekit.jsonc": '{"cheks": {"test": "false"}}' });
  await assertRejects(verify({ cwd: sandbox.root }), /Did you mean "checks"/);
});
