import { assertEquals } from "../../support/assert.ts";
import { repository } from "../../support/sandbox.ts";
import { changesOf } from "../script_cases.ts";

Deno.test("among many tags, those that contain a commit are not worked out", async () => {
  using project = repository({ "v0": "" });
  const command = "rm $(git tag --contains HEAD | head -1)", head = project.git("rev-parse", "HEAD").trim();
  project.git("tag", "v0");
  assertEquals(await changesOf(project, command), ["-v0"]);

  project.write(Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`.git/refs/tags/v1.${at}`, `${head}\n`])));

  assertEquals(await changesOf(project, command), ["?"]);
});
