// The manual's shell blocks that are slow, or need more than gatekit. tests/docs/examples_test.ts runs the others.
import { BLOCKS, isSession, isSlow, linesOf, read } from "../docs/pages.ts";
import { runSession, workedInProject } from "../docs/session.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { claudeProgram } from "./support/claude.ts";
import { offline } from "./support/tools.ts";

/** The suites and benchmarks, which would run this test again or take minutes. They only have to exist. */
const LONG_RUN = /^deno task ((?:test|bench)\S*)|^deno run .*(tests\/(?:bench|faults)\/\S+)/;

Deno.test("the manual's ways to install work as written, from a fresh clone", async () => {
  using sandbox = repository({ "cart.ts": "" }).write({ "cart.ts": "mine" });
  const clone = `${sandbox.home}/gatekit`, bin = `${sandbox.home}/.deno/bin`;
  sandbox.git("-c", "safe.directory=*", "clone", "-q", `file://${CHECKOUT}`, clone);
  sandbox.write({ [`${bin}/claude`]: `#!/bin/sh\nexec ${shellWords(offline([await claudeProgram()]))} "$@"\n` });
  Deno.chmodSync(`${bin}/claude`, 0o755);
  const network = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(SSL_CERT|NODE_EXTRA|DENO_(CERT|TLS)|NPM_CONFIG_REG)|_proxy$/i.test(name)
  );
  Object.assign(sandbox.env, Object.fromEntries(network), { PATH: `${bin}:${sandbox.env.PATH}` });

  async function run(place: string, script: string) {
    const cwd = /main\.[jt]s init$/.test(script) ? sandbox.root : clone;
    const { code, stdout, stderr } = await sandbox.run(["sh", "-ec", script], { cwd });
    assertEquals(code, 0, `${place}\n${stdout}${stderr}`);
    if (cwd === clone) return;
    assertMatch((await installedAnswer(sandbox, "claude", "git reset --hard")).refusal ?? "", /^\[lost-work\]/, place);
  }

  for (const block of BLOCKS.filter((block) => block.language === "sh" && !isSession(block))) {
    for (const [line, task, file] of linesOf(block).map((line) => LONG_RUN.exec(line)).filter((match) => !!match)) {
      assert(task ? task in JSON.parse(read("deno.json")).tasks : read(file), `${block.place}: ${line}`);
    }
    await run(block.place, linesOf(block).filter((line) => !LONG_RUN.test(line)).join("\n"));
  }
  const [, withNode] = /`(npx deno run [^`]+)`/.exec(read("README.md"))!;
  await run("README.md", withNode.replaceAll("<clone>", shellWords([clone])));
});

Deno.test("the guides, and the manual's init and doctor commands, end as their pages say", async () => {
  for (const blocks of Map.groupBy(BLOCKS.filter(isSession).filter(isSlow), ({ page }) => page).values()) {
    using sandbox = await workedInProject();
    await gatekit(sandbox, ["init", "--host", "claude"]);
    for (const block of blocks) await runSession(sandbox, block);
  }
});
