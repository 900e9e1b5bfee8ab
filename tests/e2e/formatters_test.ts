import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { npmPackage } from "./support/tools.ts";

const RULES = { "CLAUDE.md": "Never run `make x`.\n" };
const prettier = async () => ["node", `${await npmPackage("prettier", "3.5.3")}/prettier/bin/prettier.cjs`];
const biome = async () => ["node", `${await npmPackage("@biomejs/biome", "2.6.11")}/@biomejs/biome/bin/biome`];

const CHECKS: [string, Record<string, string>, () => Promise<string[]> | string[]][] = [
  ["Prettier", { "package.json": '{\n  "name": "a"\n}\n' }, async () => [...await prettier(), "--check", "."]],
  ["Biome", { "biome.json": '{\n\t"root": true\n}\n' }, async () => [...await biome(), "ci", "."]],
  ["deno fmt", { "deno.json": '{\n\t"fmt": { "useTabs": true }\n}\n' }, () => ["deno", "fmt", "--check"]],
];

for (const [name, files, words] of CHECKS) {
  Deno.test(`${name} still passes after init, suggest --write and a hook`, async () => {
    using sandbox = repository({ ...RULES, ...files });
    await gatekit(sandbox, ["init", "--host", "claude"]);
    await gatekit(sandbox, ["suggest", "--write"]);
    assertMatch((await new Agent(sandbox).tries("make x")).notice, /has changed/);
    const { code, stdout, stderr } = await sandbox.run(await words());
    assertEquals(code, 0, stdout + stderr);
  });
}

Deno.test("a policy that Prettier has rewritten is still approved", async () => {
  const policy = '{"rules":[{"id":"a","runs":"make x"}]} //ours';
  using sandbox = repository({ "gatekit.jsonc": policy });
  await gatekit(sandbox, ["init", "--host", "claude"]);
  await sandbox.run([...await prettier(), "--write", "gatekit.jsonc"]);
  assertMatch(sandbox.read("gatekit.jsonc"), /"id": "a"/);
  assertNotMatch((await new Agent(sandbox).tries("make x")).notice, /has changed/);
});

Deno.test("the approve script is named for the project's package manager, and does not fail in a fresh clone", async () => {
  using sandbox = repository({
    "package.json": '{ "scripts": { "approve": ".gatekit/gatekit approve" } }',
    "pnpm-lock.yaml": "",
  });
  assertMatch((await gatekit(sandbox, ["init", "--host", "claude"])).stdout, /run `pnpm run approve`/);
  assertEquals((await new Agent(sandbox).tries("npm run approve")).verdict, "deny");
  sandbox.commit().git("clone", "-q", ".", "../clone");
  for (const words of [["npm", "run", "approve", "policy"], ["deno", "task", "approve", "policy"]]) {
    assertMatch((await sandbox.run(words)).stderr, /not a terminal/);
    const { code, stdout } = await sandbox.run(words, { cwd: "../clone" });
    assertEquals(code, 0);
    assertMatch(stdout, /^Nothing to approve: run gatekit init first\.$/m);
  }
});
