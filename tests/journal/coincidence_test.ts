import { Agent } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("a file of a few bytes is the agent's own, though someone else once had the same content", async () => {
  using sandbox = repository({ "README.md": "Shop\n" });
  const [earlier, agent] = [new Agent(sandbox), new Agent(sandbox)];
  await earlier.does("lint > old.json", () => sandbox.write({ "old.json": "[]\n" }));
  await earlier.does("rm old.json", () => Deno.removeSync(sandbox.path("old.json")));
  await agent.does("lint > report.json", () => sandbox.write({ "report.json": "[]\n" }));

  assertEquals((await agent.tries("rm report.json")).reason, "");
});
