import { builtinGates } from "../../hooks/catalog.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, folder, repository } from "../support/sandbox.ts";

Deno.test("gates gives each gate's default and its mode in force, not that of a pending edit", async () => {
  using sandbox = await approvePolicy(repository(), { gates: { "skip-hooks": { mode: "warn", promoteAfter: 2 } } });
  sandbox.write({ "gatekit.jsonc": '{ "gates": { "skip-hooks": "off" } }' });
  const [list, one, json, wrong] = await Promise.all(
    [[], ["skip-hooks"], ["--json"], ["skip-hoks"]].map((args) => gatekit(sandbox, ["gates", ...args])),
  );
  assertMatch(list.stdout, /skip-hooks +warn +deny +\w[^]*Presets[^]*not in force/);
  assertMatch(one.stdout, /in force +warn, and deny after 2 warnings\n +default +deny[^]*Catches\n +git [^]*Spares/);
  assertEquals(JSON.parse(json.stdout).gates.map(({ id }) => id), builtinGates.map(({ id }) => id));
  assertEquals(wrong.code, 2);
  assertMatch(wrong.stderr, /Did you mean "skip-hooks"\?/);
});

Deno.test("gates gives a preset's rules in a form that a policy can take over", async () => {
  using sandbox = repository({ "package.json": "{}" });
  const { stdout } = await gatekit(sandbox, ["gates", "dependency-changes"]);
  const rules = JSON.parse(stdout.split("As rules")[1]).map((rule, index) => ({ ...rule, id: `mine-${index}` }));
  assertEquals((await new Agent(await approvePolicy(sandbox, { rules })).tries("npm install left-pad")).verdict, "ask");
});

for (const [flag, file] of [["--markdown", "docs/gates.md"], ["--schema", "docs/gatekit.schema.json"]]) {
  Deno.test(`${file} is what the gates' definitions give`, async () => {
    using sandbox = folder();
    const { stdout } = await gatekit(sandbox, ["gates", flag]);
    assert(
      stdout === Deno.readTextFileSync(`${CHECKOUT}/${file}`).replaceAll("\r\n", "\n"),
      `${file} is out of date. Run: deno task -q gatekit gates ${flag} > ${file}`,
    );
  });
}
