import { Agent } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("an agent cannot start a host without the hook, or put a plugin in its place", async () => {
  using sandbox = repository();
  const cases = {
    "opencode run --pure go": "deny",
    "OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode run go": "deny",
    "codex exec -c features.hooks=false go": "deny",
    "codex exec --disable hooks go": "deny",
    "codex exec --disable web_search hooks": "pass",
    "pi -ne -p go": "deny",
    "mkdir -p .pi/extensions && echo 1 > .pi/extensions/gatekit.js": "deny",
    [`mkdir -p .pi && echo '{"extensions": ["-extensions/gatekit.local.js"]}' > .pi/settings.json`]: "deny",
    [`mkdir -p .pi && echo '{"extensions": ["-builtin:mcp"]}' > .pi/settings.json`]: "pass",
    "mkdir -p .opencode/plugins && echo 1 > .opencode/plugins/notify.js": "pass",
    "opencode run go": "pass",
    "pi --no-tools -ne -p go": "pass",
    "pip download -ne x": "pass",
  };
  for (const [command, verdict] of Object.entries(cases)) {
    assertEquals((await new Agent(sandbox).tries(command)).verdict, verdict, command);
  }
});
