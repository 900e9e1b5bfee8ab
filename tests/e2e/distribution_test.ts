import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";
import { serveRegistry } from "./support/jsr_registry.ts";

/** A project with unsaved work, an empty Deno cache, and only the variables that reaching the npm registry takes. */
function newcomer() {
  const sandbox = repository({ "cart.ts": "", "deno.json": "{ broken" }).write({ "cart.ts": "mine" });
  const network = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(SSL_CERT|NODE_EXTRA|DENO_(CERT|TLS)|NPM_CONFIG_REG)|_proxy$/i.test(name)
  );
  Object.assign(sandbox.env, Object.fromEntries(network), { DENO_DIR: `${sandbox.home}/empty-cache` });
  return sandbox;
}

async function succeeds(sandbox: Sandbox, words: string[], cwd?: string) {
  const { code, stdout, stderr } = await sandbox.run(words, { cwd });
  assertEquals(code, 0, `${words.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

async function assertGuarded(sandbox: Sandbox, file: "local" | "shared" = "local") {
  const answers = ["git reset --hard", `python3 -c "import os; os.remove('cart.ts')"`, "ls"].map((call) =>
    installedAnswer(sandbox, "claude", call, { file })
  );
  const [reset, inline, harmless] = await Promise.all(answers);
  for (const { refusal = "", stderr } of [reset, inline]) {
    assertMatch(refusal, /^\[lost-work\] This would lose/, refusal + stderr);
  }
  assertEquals([harmless.code, harmless.stdout], [0, ""]);
  assertMatch(await succeeds(sandbox, ["sh", "-c", ".gatekit/gatekit doctor"]), /self-protection stopped it/);
}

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
