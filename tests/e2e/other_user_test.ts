// Only root can act as other users, so these tests are skipped for anyone else.
import { dirname } from "../../lib/base/path.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

const [OWNER, GUEST] = [61001, 61002];
const POLICY = {
  checks: { test: { run: "true" } },
  require: { commit: ["test"] },
  rules: [{ id: "no-yarn", runs: "yarn", message: "Use npm." }],
};

/** A wired project of OWNER's in a place that all can reach, and a way to go on as one user or another. */
async function ownedProject() {
  const sandbox = repository({ "a.txt": "1", "gatekit.jsonc": JSON.stringify(POLICY) });
  const home = Deno.makeTempDirSync({ dir: "/var/tmp" }), root = `${home}/shop`;
  await sandbox.run(["cp", "-a", sandbox.root, root]);
  sandbox[Symbol.dispose]();
  Object.assign(sandbox, { home, root });
  Deno.mkdirSync(`${home}/bin`);
  Deno.copyFileSync(Deno.execPath(), `${home}/bin/deno`);
  Object.assign(sandbox.env, { HOME: home, GATEKIT_DATA_HOME: home, PATH: `${home}/bin:/usr/bin:/bin` });
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude", "--git"])).code, 0);
  sandbox.env.DENO_DIR = `${dirname(JSON.parse(sandbox.read(".gatekit/install.json")).copy)}/cache`;
  await sandbox.run(["sh", "-c", `chown -R ${OWNER} ~ && chmod 755 ~`]);
  const run = sandbox.run.bind(sandbox);
  const become = (uid: number) =>
    sandbox.run = (words, options) =>
      run(["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups", ...words], options);
  const sh = (line: string) => sandbox.run(["sh", "-c", `${line} 2>&1`]);
  return { sandbox, become, sh };
}

Deno.test("state that another user wrote", { ignore: Deno.uid() !== 0 }, async (t) => {
  const { sandbox, become, sh } = await ownedProject();
  using _ = sandbox;
  async function assertJudged(next: RegExp) {
    const answerTo = (call: string) => installedAnswer(sandbox, "claude", call);
    const passed = [await answerTo("ls"), await answerTo("echo new > b.txt"), await answerTo("node tidy.js")];
    assertEquals(passed.map(({ refusal }) => refusal), [undefined, undefined, undefined]);
    assertMatch(passed[1].stdout, next);
    const refused = [await answerTo("yarn add x"), await answerTo("git commit --no-verify")];
    assertMatch(refused[0].refusal!, /^\[no-yarn\]/);
    assertMatch(refused[1].refusal!, /^\[skip-hooks\]/);
    for (const { stdout } of [...passed, ...refused]) assertNotMatch(stdout, /os error/);
  }

  await t.step("is handed back after a verify as root", async () => {
    assertEquals((await sh(".gatekit/gatekit verify")).code, 0);
    become(OWNER);
    for (const name of ["verify --force", "doctor"]) {
      const { code, stdout } = await sh(`.gatekit/gatekit ${name}`);
      assertEquals(code, 0, stdout);
    }
  });

  await t.step("is named to a second user, whose calls are still judged", async () => {
    const { copy } = JSON.parse(sandbox.read(".gatekit/install.json"));
    const cli = shellWords(["deno", "run", "-A", "--config", `${copy}/deno.json`, `${copy}/lib/cli/main.ts`]);
    become(GUEST);
    await assertJudged(/another user/i);
    for (const name of ["doctor", "init", "status"]) {
      const { code, stdout } = await sh(`${cli} ${name}`);
      assertEquals(code, 1);
      assertMatch(stdout, /Another user owns [^]*clone of your own/);
    }
  });

  await t.step("is named to the owner, with the command that mends it", async () => {
    become(0);
    await sh("chown -R 0 .gatekit/receipts .gatekit/journal .gatekit/sessions .gatekit/ledger.jsonl");
    become(OWNER);
    await assertJudged(/another user/i);
    const verify = await sh(".gatekit/gatekit verify"), doctor = await sh(".gatekit/gatekit doctor");
    assertEquals([verify.code, doctor.code], [1, 1]);
    assertMatch(verify.stdout, /Another user owns/);
    become(0);
    await sh(/`sudo (.*?)`/s.exec(doctor.stdout)![1]);
    become(OWNER);
    assertEquals((await sh(".gatekit/gatekit doctor")).code, 0);
  });
});
