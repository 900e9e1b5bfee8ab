import { endangeredFiles } from "../../hooks/gates/loss/endangered.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";

Deno.test("endangeredFiles() lists what a call would change and no commit holds", async () => {
  using box = await shop();
  for (
    const [command, expected] of Object.entries({
      "rm -r src/api src/util dist *.log": ["src/api/auth.ts", "src/api/routes.ts"],
      "sed -i s/a/b/ src/cart.ts README.md .env": [".env", "src/cart.ts"],
      "git clean -f tests": ["tests/checkout.test.ts"],
      "echo > ../billing/src/invoice.ts": [`${box.home}/code/billing/src/invoice.ts`],
      "mv notes old; echo more >> src/cart.ts": [],
    })
  ) {
    const found = endangeredFiles(await actionsOf(command, { cwd: box.root }), { roots: [box.root], deadline() {} });
    assertEquals(found.map(({ path }) => path).sort(), expected.map((path) => box.path(path)), command);
  }
});
