import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

const RULES = [
  { id: "publish", runs: "npm publish", mode: "ask", catches: ["cd pkg && npm publish"], spares: "echo npm publish" },
  {
    id: "todo",
    adds: "TODO",
    catches: { write: "a.ts", text: "TODO" },
    spares: { tool: "Read", input: { file_path: "a" } },
  },
  {
    id: "live",
    runs: "git push",
    branch: "live",
    catches: "git push",
    spares: { command: "git push", branch: "main" },
  },
  { id: "smoke", runs: "deploy", require: { after: "smoke" }, spares: { command: "deploy", after: "smoke" } },
  { id: "loop", repeats: 1, catches: { command: "build", after: "build" } },
  { id: "prod", prompt: "production", catches: { prompt: "Fix production" } },
];

Deno.test("`test` runs the examples of a policy that is not approved, and stores nothing", async () => {
  using project = repository({ "gatekit.jsonc": JSON.stringify({ rules: RULES }) });
  const { code, stdout } = await gatekit(project, ["test"]);
  assertMatch(stdout, /6 rules, 9 examples, 0 failures/);
  assertEquals([code, project.git("status", "--porcelain", "--ignored")], [0, ""]);
});

Deno.test("`test` exits 1 and names each example that fails, or each fault of the file", async () => {
  const rule = { id: "gen", writes: "gen", messageFile: "gone.md", catches: "cat gen/a", spares: ["rm gen/a", "ls"] };
  using project = repository({ "gatekit.jsonc": JSON.stringify({ rules: [rule] }) });
  const failed = await gatekit(project, ["test", "--json"]);
  const { ok, rules: [{ failures }] } = JSON.parse(failed.stdout);
  assertEquals([failed.code, ok], [1, false]);
  assertEquals(failures.map(({ example }: { example: string }) => example), ["gone.md", "cat gen/a", "rm gen/a"]);

  project.write({ "gatekit.jsonc": '{\n"rules": [{ "id": "a", "adds": "(" }] }' });
  const broken = await gatekit(project, ["test"]);
  assertEquals(broken.code, 1);
  assertMatch(broken.stdout, /gatekit.jsonc:2: "rules\[0\].adds" is not a regular expression/);
});
