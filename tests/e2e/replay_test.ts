import { assertEquals } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";

Deno.test("replay --transcripts finds and knows every record that the real Claude Code stores", async () => {
  using sandbox = repository({ "web app/a.txt": "a" }, "my.shop");
  const write = { tool: "Write", input: { file_path: sandbox.path("src/gen/api.ts"), content: "export {};\n" } };
  await runClaude(sandbox, { turns: [bash("ls"), write, "Done."] });
  await runClaude(sandbox, { cwd: "web app", turns: [bash("touch ../src/gen/more.ts"), "Done."] });
  sandbox.write({ "gatekit.jsonc": '{ "rules": [{ "id": "generated", "writes": "src/gen/**" }] }' });
  const { calls, skipped, gates } = JSON.parse((await gatekit(sandbox, ["replay", "--transcripts", "--json"])).stdout);
  assertEquals([calls, skipped], [3, 0]);
  assertEquals(gates[0].calls.map(({ call }) => call), ["Write src/gen/api.ts", "touch ../src/gen/more.ts"]);
});
