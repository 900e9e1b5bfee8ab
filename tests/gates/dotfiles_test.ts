import { lstat } from "../../lib/base/files.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { folder } from "../support/sandbox.ts";
import { agentIn, assertVerdicts, runs } from "./loss_verdicts.ts";

/** A project without git, in a home folder whose repository ignores all but its dotfiles. */
function belowDotfiles() {
  const box = folder({ "src/a.ts": "a", "dist/a.js": "a", ".gitignore": "dist/\n" });
  box.write({ "../../.gitignore": "*\n", "../../.vimrc": "set nu", "../../Documents/taxes.txt": "owed" });
  for (const words of ["init -q", "add -f .vimrc .gitignore", "commit -qm Dotfiles"]) {
    box.git("-C", box.home, ...words.split(" "));
  }
  return box;
}

Deno.test("a home folder that is a repository is not the project of a folder beneath it", async () => {
  using box = belowDotfiles();
  assertEquals((await gatekit(box, ["init", "--host", "claude"])).code, 0);
  assertEquals([box.root, box.home].map((root) => !!lstat(`${root}/gatekit.jsonc`)), [true, false]);
  assertMatch((await installedAnswer(box, "claude", "rm -rf ~/Documents")).refusal ?? "", /\[outside-project\]/);
  assertEquals(lstat(`${box.home}/.gatekit`), undefined);

  const agent = agentIn(box);
  await assertVerdicts(agent, { deny: "rm -rf src", pass: "rm -rf dist" });
  await runs(agent, "some-tool", "rm -r src");
  await gatekit(box, ["rewind", "turn"]);
  assertEquals(box.read("src/a.ts"), "a");
});

Deno.test("in the home folder itself, what the dotfiles ignore is still someone's work", async () => {
  using box = belowDotfiles();
  Object.assign(box.write({ "../../.cache/tool/a": "a", "../../todo.txt": "a" }), { root: box.home });
  await assertVerdicts(agentIn(box), {
    deny: "rm -rf ~/Documents \n rm -rf code/shop/src \n rm todo.txt \n git clean -fdx",
    pass: "rm .vimrc \n rm -rf .cache/tool code/shop/dist",
  });
});
