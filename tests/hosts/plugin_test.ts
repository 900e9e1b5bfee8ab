import { VERSION } from "../../lib/base/version.ts";
import { settingsFor } from "../../lib/cli/wiring/host_settings.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT } from "../support/sandbox.ts";

Deno.test("the plugin's wiring is what init would write, and its version is the package's", () => {
  const wiring = settingsFor(claude, { origin: "plugin", strict: false, windows: false });
  const path = `${CHECKOUT}/hooks/hooks.json`;
  if (Deno.env.get("UPDATE")) Deno.writeTextFileSync(path, `${JSON.stringify(wiring, null, 2)}\n`);
  assertEquals(
    JSON.parse(Deno.readTextFileSync(path)),
    wiring,
    "Run this test with UPDATE=1 to write hooks/hooks.json.",
  );
  assertEquals(JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/.claude-plugin/plugin.json`)).version, VERSION);
});
