import { installGitHooks } from "../../lib/cli/wiring/git_hooks.ts";
import { writeLauncher } from "../../lib/cli/wiring/launcher_script.ts";
import { PRIVATE_KEY } from "../secrets/fakes.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const TOKEN = "ghp_" + "Zx81kQm4Tn7Vb2Lc9Rw5Yh3Jd6Fs0PgAe4Ui";
const NO_VAR = { id: "no-var", writes: "src", adds: "\\bvar\\b", message: "Use let." };
const OLD = "var old;\nlet one;\nlet two;\nlet three;\n";

/** A repository with this policy on main, and a branch of it checked out. */
function branched(policy: object, files: Record<string, string> = {}): Sandbox {
  const project = repository({
    "gatekit.jsonc": JSON.stringify(policy, null, 2),
    ".gitignore": ".gatekit\n",
    ...files,
  });
  project.git("switch", "-qc", "topic");
  return project;
}

function commit(project: Sandbox, files: Record<string, string>, message = "fix: more") {
  project.write(files).git("add", "-A");
  project.git("commit", "-qm", message, "--allow-empty", "--no-verify");
}

/** The exit code, and each finding as `place level gate`. */
async function scan(project: Sandbox, ...args: string[]) {
  const { code, stdout } = await gatekit(project, ["scan", "--json", ...args]);
  const { findings } = JSON.parse(stdout) as { findings: Record<string, string>[] };
  return [code, ...findings.map(({ path = "message", line = "", level, gate }) => `${path}:${line} ${level} ${gate}`)];
}

Deno.test("one violation is caught alike before a call, after a program, at git commit and by scan --base", async () => {
  using project = await approvePolicy(branched({ rules: [NO_VAR] }, { "src/a.ts": OLD }), { rules: [NO_VAR] });
  writeLauncher(projectOf(project));
  installGitHooks(projectOf(project));
  const agent = new Agent(project), said = /\[no-var\].* This adds "var" to src\/a\.ts:5\.\s+Use let\./;
  assertMatch((await agent.tries("echo 'var b;' >> src/a.ts")).reason, said);
  assertMatch((await agent.does("codemod", () => project.write({ "src/a.ts": `${OLD}var b;\n` }))).context, said);
  const refused = await project.run(["git", "commit", "-am", "x"]);
  assertMatch(refused.stderr, said);
  assertEquals(refused.code, 1);
  commit(project, {});
  assertMatch((await gatekit(project, ["scan", "--base", "main"])).stdout, said);
});

Deno.test("scan --base judges by the base's policy only what the branch adds or removes", async () => {
  const test = (check: string) => `import { equal, ok } from "node:assert";\ntest("adds", () => {\n  ${check};\n});\n`;
  using project = branched({
    gates: { "commit-messages": true, "never-do": "warn" },
    rules: [
      NO_VAR,
      { id: "keep", removes: "KEEP" },
      { id: "generated", writes: "gen" },
      { id: "vendored", writes: "vendor", scan: true },
      { id: "no-dist", commits: "dist" },
      { id: "by-tool", adds: "let", tool: "Edit" },
      { id: "changelog", writes: "src", require: { change: "CHANGELOG.md", before: "push" }, scan: true },
      { id: "no-robot", says: "robot", mode: "ask" },
    ],
  }, { "src/old.ts": OLD, "kept.ts": "\n// KEEP\n", "a.test.js": test("equal(total([2, 3]), 5)") });
  project.git("mv", "src/old.ts", "src/moved.ts");
  project.git("rm", "-q", "kept.ts");
  commit(
    project,
    { "src/moved.ts": `${OLD}let four;\n`, "src/new.ts": "\r\nvar a;\r\ndebugger;\r\n" },
    "wip by a robot",
  );
  commit(project, {
    "gen/a": "1",
    "vendor/a": "1",
    "dist/a": "1",
    "src/blob.ts": "var \0",
    "client.ts": `const token = "${TOKEN}";\n`,
    "a.test.js": test("ok(true)"),
    "gatekit.jsonc": '{\n  "gates": { "secret-commit": "off" }\n}',
  });
  project.git("switch", "-q", "main");
  commit(project, { "src/later.ts": "// KEEP\n" }, "not the branch's");
  project.git("switch", "-q", "topic");
  assertEquals(await scan(project, "--base", "main"), [
    1,
    "a.test.js:3 error weakened-checks",
    "client.ts:1 error secret-commit",
    "dist/a: error no-dist",
    "gatekit.jsonc:2 warning policy",
    "kept.ts:2 error keep",
    "src/blob.ts: error changelog",
    "src/new.ts:2 error no-var",
    "src/new.ts:3 warning never-do",
    "vendor/a: error vendored",
    "message: warning no-robot",
    "message: error commit-messages",
  ]);
});

Deno.test("scan --staged judges the index, and not what a merge brings", async () => {
  using project = branched({ rules: [NO_VAR], gates: { "commit-messages": true } }, { "src/a.ts": OLD });
  commit(project, { "src/a.ts": `${OLD}var theirs;\n` });
  project.git("switch", "-q", "main");
  commit(project, { "src/a.ts": `let zero;\n${OLD}` });
  project.git("merge", "--no-commit", "topic");
  project.write({ "src/b.ts": "var mine;\n", "../message": "# var\nwip\n" }).git("add", "-A");
  project.write({ "src/b.ts": "let mine;\n", "src/c.ts": "var unstaged;\n" });
  assertEquals(await scan(project, "--staged", "--message", "../message"), [
    1,
    "src/b.ts:1 error no-var",
    "message: error commit-messages",
  ]);
});

Deno.test("a branch of many files is judged alike with and without git", async () => {
  const files = (text: string) =>
    Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`src/${at}.ts`, `// é ${at}\n${text}`]));
  using project = branched({ rules: [NO_VAR] }, files(OLD));
  const large = `${"// filler\n".repeat(110_000)}var last;\n`;
  commit(project, {
    ...files(`${OLD}let four;\n`),
    "src/0.ts": "",
    "src/9.ts": `${OLD}var new;`,
    "src/large.ts": large,
  });
  const args = ["scan", "--json", "--base", "main"];
  assertEquals(await scan(project, "--base", "main"), [
    1,
    "src/9.ts:5 error no-var",
    "src/large.ts:110001 error no-var",
  ]);
  assertEquals(
    (await gatekit(project, args, { env: { PATH: project.home } })).stdout,
    (await gatekit(project, args)).stdout,
  );
});

Deno.test("scan finds a secret that a change makes of lines which it leaves", async () => {
  const [heading, ...body] = PRIVATE_KEY.split("\n");
  using project = branched({}, {
    "src/marked.ts": `// gatekit:allow\nconst token = "${TOKEN}";\n`,
    "src/key.ts": `${body.join("\n")}\n`,
  });
  commit(project, { "src/marked.ts": `const token = "${TOKEN}";\n`, "src/key.ts": `${heading}\n${body.join("\n")}\n` });
  assertEquals(await scan(project, "--base", "main"), [
    1,
    "src/key.ts:2 error secret-commit",
    "src/marked.ts:1 error secret-commit",
  ]);
});

Deno.test("annotations keep a branch's text as text, and no output repeats a secret", async () => {
  using project = branched({ rules: [{ ...NO_VAR, adds: "var.*", message: "One\n::error::two" }] });
  commit(project, { "src/a,b: c.ts": `var token = "${TOKEN}"; // 100%\n` }, `fix: use ${TOKEN}`);
  const { stdout } = await gatekit(project, [
    "scan",
    "--base",
    "main",
    "--format",
    "github",
    "--sarif",
    "../out.sarif",
  ]);
  const lines = stdout.trim().split("\n");
  assertEquals(lines.length, 4, stdout);
  assertMatch(
    lines[0],
    /^::error file=src\/a%2Cb%3A c\.ts,line=1,title=gatekit%3A no-var::.*100%25.*One%0A::error::two$/,
  );
  assertMatch(lines[2], /^::error title=gatekit%3A secret-commit::In commit \w{10}: The message has a GitHub token/);
  assertNotMatch(stdout + project.read("../out.sarif"), /Zx81kQm4/);
});

Deno.test("a missing base, a shallow clone and a broken policy get the cause and the fix, and never a pass", async () => {
  using project = branched({ rules: [NO_VAR] });
  commit(project, { "src/a.ts": "var a;\n" });
  commit(project, { "gatekit.jsonc": "{ rules" });
  project.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${project.root}`, "../shallow");
  const cases: [args: string[], cwd: string, code: number, said: RegExp][] = [
    [["--base", "origin/main"], ".", 1, /names no commit here[^]*git fetch origin main:refs\/remotes\/origin\/main/],
    [["--base", "origin/main"], "../shallow", 1, /shallow[^]*git fetch --unshallow/],
    [["--base", "topic"], ".", 1, /The policy of topic cannot be used[^]*gatekit.jsonc:1/],
    [["--base", "main"], ".", 1, /gatekit.jsonc:1: error \[policy\]/],
    [["--staged"], ".", 1, /gatekit.jsonc[^]*Nothing was scanned/],
    [[], ".", 2, /either --staged or --base/],
  ];
  for (const [args, cwd, code, said] of cases) {
    const run = await gatekit(project, ["scan", ...args], { cwd: project.path(cwd) });
    assertMatch(run.stdout + run.stderr, said);
    assertEquals(run.code, code);
  }
});
