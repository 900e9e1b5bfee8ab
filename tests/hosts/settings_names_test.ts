import { loadHosts } from "../../lib/hosts/registry.ts";
import { HOME_SETTINGS, PROJECT_SETTINGS } from "../../lib/hosts/settings_names.ts";
import { assertEquals } from "../support/assert.ts";

Deno.test("the guarded settings files are those of the hosts", async () => {
  const files = (await loadHosts()).map(({ wiring }) => wiring.files);
  assertEquals(
    new Set(PROJECT_SETTINGS),
    new Set(files.flatMap(({ local, shared, legacy }) => [local, shared, legacy ?? local])),
  );
  assertEquals(new Set(HOME_SETTINGS), new Set(files.map(({ user }) => user)));
});
