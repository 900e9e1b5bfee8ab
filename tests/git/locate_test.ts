import { locateRepo } from "../../lib/git/locate.ts";
import { currentBranch } from "../../lib/git/refs.ts";
import { assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("locateRepo() agrees with git in a subfolder, a worktree and a submodule", () => {
  using box = repository({ "src/a.ts": "a" });
  box.git("worktree", "add", "-q", "../side", "-b", "topic/one");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.root, "vendor/self");
  for (const dir of [box.path("src"), `${box.home}/code/side/src`, box.path("vendor/self/src")]) {
    const asked = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];
    const [root, gitDir, commonDir] = box.git("-C", dir, "rev-parse", ...asked).split("\n");
    assertEquals(locateRepo(`${dir}/not/there`), { root, gitDir, commonDir });
    assertEquals(currentBranch({ root, gitDir, commonDir }), box.git("-C", dir, "branch", "--show-current"));
  }
});

Deno.test("locateRepo() passes over a .git folder that is no repository", () => {
  using box = repository().write({ "fake/.git/note": "" });
  box.git("switch", "-q", "--detach");
  const found = locateRepo(box.path("fake"))!;
  assertEquals([found.root, currentBranch(found)], [box.root, undefined]);
});
