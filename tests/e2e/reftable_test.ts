import { currentBranch } from "../../lib/git/refs.ts";
import { openRepo } from "../../lib/git/repo.ts";
import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { folder, TEST_CACHE } from "../support/sandbox.ts";

/** `.ci/run` puts a git that knows reftables there. */
function reftableRepository(format = "sha1") {
  const box = folder({ "a.txt": "a" });
  box.env.PATH = `${TEST_CACHE}/tools/git/bin:${box.env.PATH}`;
  box.git("init", "-q", "-b", "main", "--template=", "--ref-format=reftable", `--object-format=${format}`);
  return box.commit("Start");
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`refs and their logs in a ${format} reftable are read as git lists them`, async () => {
    using box = reftableRepository(format);
    const agree = () => {
      const { refs } = openRepo(box.root)!;
      const listed = box.git("for-each-ref", "--format=%(refname) %(objectname) %(symref)").split("\n");
      assertEquals(
        [...refs.list()].map((one) => one.join(" ")),
        listed.map((line) => line.trim()).filter((line) => line.split(" ").length === 2),
      );
      for (const ref of ["HEAD", "refs/heads/main", "refs/stash"]) {
        assertEquals(
          refs.log(ref).map(({ to, message }) => `${to} ${message}`).join("\n"),
          box.git("reflog", "--format=%H %gs", ref),
        );
      }
    };
    for (let round = 0; round < 60; round++) box.commit(`Round ${round} é ${"long ".repeat(round)}end`);
    const stdin = Array.from({ length: 1500 }, (_, n) => `create refs/heads/many/${n} HEAD~${n % 50}\n`).join("");
    assertEquals((await box.run(["git", "update-ref", "--stdin"], { stdin })).code, 0);
    box.git("tag", "-am", "One", "v1");
    box.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/heads/main");
    for (const text of ["b", "c", "d"]) box.write({ "a.txt": text }).git("stash");
    box.git("stash", "drop", "stash@{1}");
    box.git("branch", "-D", "many/7");
    agree();
    box.git("pack-refs", "--all");
    agree();

    box.git("worktree", "add", "-q", "../other", "many/8");
    const repo = openRepo(box.root)!;
    assertEquals(repo.worktrees().map(currentBranch), ["main", "many/8"]);
    assertEquals(repo.resolve("stash@{1}"), box.git("rev-parse", "stash@{1}"));
    assertEquals(openRepo(box.path("../other"))!.head(), box.git("rev-parse", "many/8"));
  });
}

Deno.test("a reftable repository is set up, guarded, verified and followed by the journal", async () => {
  using box = reftableRepository();
  box.write({ "gatekit.jsonc": JSON.stringify({ checks: { t: "git rev-parse HEAD && grep staged a.txt" } }) }).commit();
  assertEquals((await gatekit(box, ["init", "--host", "claude"])).code, 0);
  box.write({ "a.txt": "staged" }).git("add", "a.txt");
  box.write({ "a.txt": "later" });
  assertEquals((await gatekit(box, ["verify", "--staged"])).code, 0);

  const agent = new Agent(box);
  await agent.send("SessionStart", { source: "startup" });
  assertEquals((await agent.tries("git reset --hard")).verdict, "deny");
  await agent.does("git commit -am Later", () => box.git("commit", "-am", "Later"));
  assertEquals((await agent.tries("git reset --hard")).verdict, "pass");
  assertMatch((await gatekit(box, ["changes", "--json"])).stdout, new RegExp(box.git("rev-parse", "HEAD")));
});
