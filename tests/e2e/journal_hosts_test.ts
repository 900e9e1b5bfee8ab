import { HOST_IDS } from "../../lib/hosts/registry.ts";
import { remove, rewinds } from "../journal/support.ts";
import { assertEquals } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("on every host the event before a program is enough to take its work back", async (t) => {
  for (const id of HOST_IDS) {
    await t.step(id, async () => {
      using sandbox = repository().write({ "notes.md": "unsaved" });
      assertEquals((await gatekit(sandbox, ["init", "--host", id])).code, 0);
      assertEquals((await installedAnswer(sandbox, id, "some-tool")).refusal, undefined);
      remove(sandbox.write({ "litter.txt": "made" }), "notes.md");
      assertEquals((await rewinds(sandbox, "turn")).files, { "litter.txt": "remove", "notes.md": "restore" });
      assertEquals(sandbox.read("notes.md"), "unsaved");
    });
  }
});
