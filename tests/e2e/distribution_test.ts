import { lstat } from "../../lib/base/files.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer, installedReply } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { serveRegistry } from "./support/jsr_registry.ts";
import { assertGuarded, newcomer, succeeds } from "./support/newcomer.ts";
import { npmPackage, offline } from "./support/tools.ts";

Deno.test("gatekit installs from a clone of a git URL", async () => {
  using sandbox = newcomer();
  await succeeds(
    sandbox,
    ["git", "-c", "safe.directory=*", "clone", "-q", `file://${CHECKOUT}`, "gatekit"],
    sandbox.home,
  );
  const clone = `${sandbox.home}/gatekit`;
  await succeeds(sandbox, [
    "deno",
    "install",
    "-gA",
    "--config",
    `${clone}/deno.json`,
    "-n",
    "gatekit",
    `${clone}/lib/cli/main.ts`,
  ], sandbox.home);
  await succeeds(sandbox, [`${sandbox.home}/.deno/bin/gatekit`, "init", "--host", "claude"]);
  await assertGuarded(sandbox);
});

Deno.test("gatekit installs from a deno pack tarball", async () => {
  using sandbox = newcomer();
  const tarball = `${sandbox.home}/gatekit.tgz`;
  const packed = await new Deno.Command(Deno.execPath(), {
    args: ["pack", "--allow-dirty", "--output", tarball],
    cwd: CHECKOUT,
  }).output();
  assertEquals(packed.code, 0, new TextDecoder().decode(packed.stderr));
  await succeeds(
    sandbox,
    ["npm", "install", "--prefix", `${sandbox.home}/tools`, "--no-audit", "--no-fund", tarball],
    sandbox.home,
  );
  const cli = `${sandbox.home}/tools/node_modules/@gatekit/gatekit/lib/cli/main.js`;
  await succeeds(sandbox, [
    "deno",
    "run",
    "-A",
    "--no-config",
    "--node-modules-dir=manual",
    cli,
    "init",
    "--host",
    "claude",
  ]);
  await assertGuarded(sandbox);
});

Deno.test("gatekit installs as jsr:@gatekit/gatekit, for one machine and for a team", async () => {
  await using registry = await serveRegistry();
  using sandbox = newcomer();
  sandbox.env.JSR_URL = registry.url;
  const init = ["deno", "run", "-A", "--no-config", "jsr:@gatekit/gatekit/cli", "init", "--host", "claude"];
  await succeeds(sandbox, init);
  await assertGuarded(sandbox);
  await succeeds(sandbox, [...init, "--shared"]);
  // As in a teammate's clone, where the hook has to come from the registry.
  Deno.removeSync(sandbox.path(".gatekit/hook"));
  await assertGuarded(sandbox, "shared");
  assertEquals(sandbox.git("status", "--porcelain", "-uall"), " M cart.ts\n?? .claude/settings.json\n?? gatekit.jsonc");
});

Deno.test("an install outlasts its clone and Deno's cache, and only init moves it on", async () => {
  using sandbox = newcomer();
  const clone = `${sandbox.home}/gatekit`;
  Deno.mkdirSync(clone);
  await succeeds(sandbox, ["cp", "-R", "lib", "hooks", "mod.ts", "deno.json", "deno.lock", clone], CHECKOUT);
  const cli = (...args: string[]) =>
    sandbox.run(["deno", "run", "-A", "--config", `${clone}/deno.json`, `${clone}/lib/cli/main.ts`, ...args]);
  const copy = (): string => JSON.parse(sandbox.read(".gatekit/install.json")).copy;
  const denials = () =>
    Promise.all(
      ["claude", "copilot"].map(async (id) => (await installedAnswer(sandbox, id, "gatekit approve")).refusal),
    );
  assertEquals((await cli("init", "--git", "--host", "claude", "--host", "copilot")).code, 0);

  const gate = `${clone}/hooks/gates/guard/self_protection.ts`;
  sandbox.write({ [gate]: sandbox.read(gate).replace("Only a person can", "Only people can") });
  for (const refusal of await denials()) assertMatch(refusal!, /Only a person can/);
  assertMatch((await cli("doctor")).stdout, /which `init` puts in its place/);
  assertMatch((await cli("init")).stdout, /in place of/);
  for (const refusal of await denials()) assertMatch(refusal!, /Only people can/);

  Deno.removeSync(`${copy()}/lib/cli/scan/judge.ts`);
  assertMatch((await cli("doctor")).stdout, /is missing or has been changed/);
  assertMatch((await sandbox.run(["git", "commit", "--allow-empty", "-m", "Mine"])).stderr, /files are missing/);
  assertEquals([(await cli("init")).code, sandbox.git("log", "-1", "--format=%s")], [0, "Mine"]);

  for (const gone of [clone, sandbox.env.DENO_DIR, `${copy()}/../cache`]) Deno.removeSync(gone, { recursive: true });
  const run = sandbox.run.bind(sandbox);
  sandbox.run = (words, options) => run(offline(words), options);
  await assertGuarded(sandbox);
  const commit = await sandbox.run(["git", "commit", "--allow-empty", "-m", "Mine"]);
  assertEquals([commit.code, commit.stderr], [0, ""]);
});

Deno.test("the oldest Deno that gatekit names works, and an older one says that nothing is guarded", async () => {
  const denoOf = async (version: string) => {
    const name = `@deno/linux-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}-glibc`;
    return `${await npmPackage(name, version)}/${name}/deno`;
  };
  using sandbox = newcomer();
  const deno = `${sandbox.home}/deno`, file = ".claude/settings.local.json";
  const cli = [deno, "run", "-A", "--config", `${CHECKOUT}/deno.json`, `${CHECKOUT}/lib/cli/main.ts`];
  await succeeds(sandbox, ["deno", "install", "--frozen"], CHECKOUT);
  Deno.copyFileSync(await denoOf("2.8.0"), deno);
  await succeeds(sandbox, [...cli, "init", "--host", "claude", "--git"]);
  await assertGuarded(sandbox);
  for (const version of ["2.7.1", "2.2.15"]) {
    Deno.copyFileSync(await denoOf(version), deno);
    const why = new RegExp(`needs Deno 2.8 or later.*${version}[^]*deno upgrade`);
    const started = await installedReply(sandbox, file, "SessionStart");
    assertMatch(JSON.parse(started.stdout).systemMessage, why, started.stderr);
    const call = await installedAnswer(sandbox, "claude", "ls");
    assertEquals(call.refusal, undefined);
    assertMatch(call.stderr, why);
    const commit = await sandbox.run(["git", "commit", "--allow-empty", "-m", "Mine"]);
    assertEquals(commit.code, 0);
    assertMatch(commit.stderr, why);
  }
});

Deno.test("init and doctor read the settings that an administrator has put on the machine", async () => {
  using sandbox = repository();
  const etc = `${sandbox.home}/etc`;
  sandbox.write({
    [`${etc}/claude-code/managed-settings.json`]: '{"allowManagedHooksOnly": false}',
    [`${etc}/claude-code/managed-settings.d/20-hooks.json`]: '{"allowManagedHooksOnly": true}',
    [`${etc}/codex/requirements.toml`]: "allow_managed_hooks_only = true",
  });
  const run = sandbox.run.bind(sandbox);
  sandbox.run = (words, options) => run(["bwrap", "--dev-bind", "/", "/", "--bind", etc, "/etc", ...words], options);
  for (const args of [["init", "--host", "claude", "--host", "codex"], ["doctor"]]) {
    const { code, stdout } = await gatekit(sandbox, args);
    assertEquals(code, 1);
    assertMatch(stdout, /"allowManagedHooksOnly" in \/etc\/claude-code\/managed-settings\.d\/20-hooks\.json/);
    assertMatch(stdout, /"allow_managed_hooks_only" in \/etc\/codex\/requirements\.toml/);
  }
});

Deno.test("where no copy can be kept, init says so and the hook runs from where gatekit is", async () => {
  using sandbox = repository({ "cart.ts": "", "a-file": "" }).write({ "cart.ts": "mine" });
  const { code, stdout } = await gatekit(sandbox, ["init"], { env: { GATEKIT_DATA_HOME: sandbox.path("a-file") } });
  assertEquals([code, lstat(sandbox.path("a-file"))?.size], [0, 0], stdout);
  assertMatch(stdout, /No copy of gatekit can be kept/);
  await assertGuarded(sandbox);
});
