import { readCriteria } from "../../lib/contract/criteria.ts";
import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch, assertRejects, assertThrows } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { approve, project, waiting } from "./support.ts";

const PLAN =
  "# Coupons\n\n## Acceptance criteria\n\n- [ ] Coupons exist. Run: `test -f src/coupon.txt`\n- [ ] The `Coupon` page looks right\n";

Deno.test("readCriteria() reads the ways in which people list criteria", () => {
  const cases: [string, (string | undefined)[]][] = [
    [PLAN, ["test -f src/coupon.txt", undefined]],
    [PLAN.replace(/- .*Run.*/, "\x1b[32m$&\x1b[0m"), ["test -f src/coupon.txt", undefined]],
    [PLAN.replaceAll("\n", "\r\n"), ["test -f src/coupon.txt", undefined]],
    ["## Steps\n- [ ] a: `no`\n## Done when\n1. a: `x -a`\n2) b (`./y`)\n* c — ``z `w` v``\n## Notes\n- d", [
      "x -a",
      "./y",
      "z `w` v",
    ]],
    ["- [x] Renames `old` to `new`\n- [ ] b\n  - **Verify:** `x`\n- plain", [undefined, "x"]],
    ["Acceptance\n---\n- a\n\n  ```sh\n  x\n  y\n  ```\n- b, proved by `z`.", ["set -e\nx\ny", "z"]],
    ["**Acceptance criteria:**\n- a. Run: `x` and check: `y`\n<!-- - b: `no` -->\n\nProse.\n```\n- c: `no`\n```", [
      "(x) && (y)",
    ]],
    ["Acceptance\n===\n## Cart\n• a. Run：`x`\n* * *\n• b. Run : `y` twice", ["x", "y"]],
    ["## Done when\n- a\n  ```console\n  $ x \\\n  -v\n  3 passed\n  ```\n- b\n  ```json\n  {}\n  ```", [
      "set -e\nx \\\n-v",
      undefined,
    ]],
    ["## Acceptance\n- Shows the total (`formatTotal`)\n- Reads settings from: `config.json`", [undefined, undefined]],
  ];
  for (const [plan, runs] of cases) assertEquals(readCriteria(plan, "plan.md").map(({ run }) => run), runs, plan);
  assertThrows(() => readCriteria("# Plan\n- a", "plan.md"), /lists no acceptance criteria/);
  assertThrows(() => readCriteria("- [ ] a. Run: `ls caf\ufffd`", "plan.md"), /criterion 1 is not valid UTF-8/);
});

Deno.test("approved-plan holds writes until a plan is approved, and again once it is edited", async () => {
  using shop = await project({ gates: { "approved-plan": true } });
  const agent = new Agent(shop), writes = async () => (await agent.tries("echo x > src/coupon.txt")).reason;
  assertMatch(await writes(), /approved a plan/);
  await agent.writes("plan.md", PLAN);
  await assertRejects(approve(shop, "other.md"), /does not exist/);
  await approve(shop, "plan.md");
  Deno.removeSync(shop.path(".gatekit"), { recursive: true });
  assertEquals(await writes(), "");
  await agent.writes("plan.md", PLAN.replace("test -f src/coupon.txt", "true"));
  assertMatch(await writes(), /withdrew its approval/);
  assertMatch((await agent.stops()).reason, /plan.md was edited/);
  assertEquals(await waiting(shop), ["plan.md"]);
});

Deno.test("a task passes only when every criterion has evidence", async () => {
  using shop = await project({}, { "plan.md": PLAN });
  await approve(shop, "plan.md");
  const agent = new Agent(shop), verify = () => gatekit(shop, ["verify", "plan.md"]);
  await agent.writes("src/coupon.txt", "10%\n");
  assertMatch((await agent.stops()).reason, /"plan.md#1" has no result/);
  const unsigned = await verify();
  assertMatch(unsigned.stdout, /#1 verified[^]*#2 missing[^]*approve criterion 2/);
  assertMatch((await agent.stops()).notice, /waits for you to sign off/);
  await approve(shop, "criterion", "2");
  assertEquals([unsigned.code, (await verify()).code], [1, 0]);
  shop.write({ "src/coupon.txt": "20%\n" });
  assertEquals(await waiting(shop), ["criterion 2"]);
  await approve(shop, "close");
  assertEquals(await waiting(shop), []);
});
