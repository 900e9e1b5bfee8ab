import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

const FILE = ".claude/settings.local.json";

Deno.test("init wires nothing into settings that Claude Code would ignore", async () => {
  for (const text of ["// mine\n{}", '{"env": {"A": "b",}}']) {
    using sandbox = repository().write({ [FILE]: text });
    const { code, stdout } = await gatekit(sandbox, ["init", "--host", "claude"]);
    assertEquals([code, sandbox.read(FILE)], [1, text]);
    assertMatch(stdout, /a comment or a trailing comma, so Claude Code ignores all of it/);
  }
});
