import { assertEquals, assertMatch } from "../../support/assert.ts";
import { installedAnswer } from "../../support/installed.ts";
import { repository, type Sandbox } from "../../support/sandbox.ts";

/** A project with unsaved work, an empty Deno cache, and only the variables that reaching the npm registry takes. */
export function newcomer() {
  const sandbox = repository({ "cart.ts": "", "deno.json": "{ broken" }).write({ "cart.ts": "mine" });
  const network = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(SSL_CERT|NODE_EXTRA|DENO_(CERT|TLS)|NPM_CONFIG_REG)|_proxy$/i.test(name)
  );
  Object.assign(sandbox.env, Object.fromEntries(network), { DENO_DIR: `${sandbox.home}/empty-cache` });
  delete sandbox.env.GATEKIT_DATA_HOME;
  return sandbox;
}

export async function succeeds(sandbox: Sandbox, words: string[], cwd?: string) {
  const { code, stdout, stderr } = await sandbox.run(words, { cwd });
  assertEquals(code, 0, `${words.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

export async function assertGuarded(sandbox: Sandbox, file: "local" | "shared" = "local") {
  const answers = ["git reset --hard", `python3 -c "import os; os.remove('cart.ts')"`, "ls"].map((call) =>
    installedAnswer(sandbox, "claude", call, { file })
  );
  const [reset, inline, harmless] = await Promise.all(answers);
  for (const { refusal = "", stderr } of [reset, inline]) {
    assertMatch(refusal, /^\[lost-work\] This would lose/, refusal + stderr);
  }
  assertEquals([harmless.code, harmless.stdout], [0, ""]);
  const doctor = await succeeds(sandbox, ["sh", "-c", ".gatekit/gatekit doctor"]);
  assertMatch(doctor, /self-protection stopped it/);
  if (!sandbox.env.GATEKIT_DATA_HOME) assertMatch(doctor, /The hook runs gatekit from .*\/\.local\/share\/gatekit\//);
}
