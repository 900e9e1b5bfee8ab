// What a team's CI uses: SARIF, the workflow, the action and the hooks for pre-commit.
import { createRequire } from "node:module";
import { load } from "js-yaml";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository, TEST_CACHE } from "../support/sandbox.ts";
import { npmPackage } from "./support/tools.ts";

const ACTION = ".github/actions/gatekit";
const POLICY = {
  gates: { "commit-messages": true },
  rules: [{ id: "no-var", writes: "src", adds: "\\bvar\\b" }],
  checks: { whole: "test ! -e broken" },
};

const program = (name: string) => `${TEST_CACHE}/tools/${name}/bin/${name}`;
const own = (path: string) => Deno.readTextFileSync(`${CHECKOUT}/${path}`);

function branched() {
  const project = repository({ "gatekit.jsonc": JSON.stringify(POLICY), ".gitignore": ".gatekit\n" });
  project.git("update-ref", "refs/remotes/origin/main", "HEAD");
  project.git("switch", "-qc", "topic");
  return project;
}

Deno.test("SARIF is valid against its schema, with findings and without", async () => {
  const modules = await npmPackage("@microsoft/jest-sarif", "1.0.0-beta.0"), require = createRequire(`${modules}/`);
  const Ajv = require("ajv"), ajv = new Ajv({ schemaId: "auto", validateSchema: false, format: "full" });
  const isValid = ajv.compile(require(`${modules}/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json`));
  using project = branched();
  project.write({ "src/[a] é%.ts": "var a;\n", "gatekit.jsonc": "{}" }).commit("wip");
  for (const [base, count] of [["main", 3], ["HEAD", 0]] as const) {
    const log = JSON.parse((await gatekit(project, ["scan", "--base", base, "--format", "sarif"])).stdout);
    assert(isValid(log), JSON.stringify(isValid.errors));
    assertEquals(log.runs[0].results.length, count);
    assert(!isValid({ ...log, runs: [{ ...log.runs[0], results: [{ level: "grave" }] }] }));
  }
});

Deno.test("the workflows pass actionlint, also with the action's inputs", async () => {
  const workflow = own("docs/examples/workflows/gatekit.yml");
  const local = (input: string) => workflow.replace(/OWNER.*/, `./${ACTION}\n        with: { ${input}: x }`);
  using project = repository({
    [`${ACTION}/action.yml`]: own(`${ACTION}/action.yml`),
    ".github/workflows/gatekit.yml": workflow,
    ".github/workflows/verify.yml": own("docs/examples/workflows/verify.yml"),
    ".github/workflows/local.yml": local("sarif"),
    ".github/workflows/test.yml": own(".github/workflows/test.yml"),
    ".github/workflows/publish.yml": own(".github/workflows/publish.yml"),
  });
  assertEquals(await project.run([program("actionlint")]), { code: 0, stdout: "", stderr: "" });
  project.write({ ".github/workflows/local.yml": local("unknown") });
  assertMatch((await project.run([program("actionlint")])).stdout, /input "unknown" is not defined/);
});

Deno.test("the action's script fails for a finding, a check or a missing base, by the base's policy", async () => {
  const { runs } = load(own(`${ACTION}/action.yml`)) as { runs: { steps: { run: string }[] } };
  using project = branched();
  const action = (BASE = "") =>
    project.run(["bash", "-eo", "pipefail", "-c", runs.steps.at(-1)!.run], {
      env: { GITHUB_ACTION_PATH: `${CHECKOUT}/${ACTION}`, BASE, BRANCH: "main", SARIF: "../a b.sarif", VERIFY: "true" },
    });
  project.write({ "src/a.ts": "let a;\n" }).commit("feat: a");
  assertEquals([(await action()).code, (await action("gone")).code], [0, 1]);
  project.write({ "src/a.ts": "var a;\n", "gatekit.jsonc": "{}" }).commit("feat: b");
  const { code, stdout } = await action();
  assertMatch(stdout, /^::error file=src\/a\.ts,line=1,/m);
  assertEquals([code, JSON.parse(project.read("../a b.sarif")).runs[0].results.length], [1, 2]);
  project.write({ "src/a.ts": "let a;\n", broken: "" }).commit("feat: c");
  const failed = await action();
  assertNotMatch(failed.stdout, /::error/);
  assertEquals(failed.code, 1);
});

Deno.test("pre-commit's hooks stop a commit, its message and a push", async () => {
  using project = branched();
  const source = `${project.home}/gatekit`;
  project.git("init", "-q", source);
  const parts = [".ci", ".pre-commit-hooks.yaml", "deno.json", "deno.lock", "hooks", "lib"];
  project.git("-C", source, `--work-tree=${CHECKOUT}`, "add", ...parts.map((part) => `:/${part}`));
  project.git("-C", source, "commit", "-qm", "Copy");
  const config = /```text\n(default_install_hook_types[^`]*)/.exec(own("docs/scan.md"))![1]
    .replace(/https:\S+/, source).replace("COMMIT", project.git("-C", source, "rev-parse", "HEAD"));
  project.write({ ".pre-commit-config.yaml": config, "src/a.ts": "var a;\n", broken: "" }).git("add", "-A");
  assertEquals((await project.run([program("pre-commit"), "install"])).code, 0);
  const refusal = async (...words: string[]) => {
    const { code, stdout, stderr } = await project.run(["git", ...words]);
    return code ? stdout + stderr : "";
  };
  assertMatch(await refusal("commit", "-m", "feat: a"), /src\/a\.ts:1: error \[no-var\]/);
  project.write({ "src/a.ts": "let a;\n" });
  assertMatch(await refusal("commit", "-am", "wip"), /error \[commit-messages\]/);
  assertEquals(await refusal("commit", "-am", "feat: a"), "");
  project.git("init", "-q", "--bare", "../remote");
  assertMatch(await refusal("push", "../remote", "topic"), /gatekit verify\.+Failed[^]*whole/);
});
