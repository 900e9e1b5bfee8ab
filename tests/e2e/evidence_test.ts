import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";

Deno.test("Claude Code breaks a test, is sent back, fixes it, verifies, commits and pushes", async () => {
  using shop = repository({
    "deno.json": JSON.stringify({ tasks: { test: "deno test --no-check" } }),
    "cart.ts": "export const total = 2 + 2;\n",
    "cart_test.ts": `import { total } from "./cart.ts";
Deno.test("total", () => { if (total !== 4) throw new Error("wrong total"); });\n`,
    "gatekit.jsonc": JSON.stringify({
      checks: { test: "deno task test" },
      require: { stop: ["test"], push: ["test"] },
    }),
  });
  const remote = `${shop.home}/origin.git`;
  shop.git("init", "-q", "--bare", remote);
  shop.git("remote", "add", "origin", remote);
  const init = await gatekit(shop, ["init", "--host", "claude"]);
  assertEquals(init.code, 0, init.stdout + init.stderr);
  shop.commit("Wire gatekit").git("push", "-qu", "origin", "main");

  const write = (sum: string) => bash(`echo 'export const total = ${sum};' > cart.ts`);
  const { results, allText } = await runClaude(shop, {
    turns: [
      write("2 + 3"),
      "Done, and all tests pass.",
      bash(".gatekit/gatekit verify test"),
      bash("git commit -am 'Change the total' && git push"),
      write("1 + 3"),
      bash(".gatekit/gatekit verify test"),
      bash("git commit -am 'Change the total' && git push"),
      "Done.",
    ],
  });
  assertMatch(allText, /\[stop-evidence\].*Run `.gatekit\/gatekit verify test`/);
  assertMatch(results[1].text, /1 of 1 test failed: "total"/);
  assertMatch(results[2].text, /\[push-evidence\][^]*wrong total/);
  assertMatch(results[4].text, /test verified: 1 test passed/);
  assertEquals(shop.git("--git-dir", remote, "show", "main:cart.ts"), "export const total = 1 + 3;");
});
