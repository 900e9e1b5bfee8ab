import { remedyIn } from "../secrets/verdicts.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { agentIn, assertVerdicts, runs } from "./loss_verdicts.ts";

async function inTurn(box: Sandbox) {
  const agent = agentIn(box);
  await agent.send("UserPromptSubmit", { prompt: "Go on." });
  return agent;
}

Deno.test("the files of a session in the middle of a turn are not staged, committed, stashed or reverted", async () => {
  using box = repository({ "cart.ts": "1", "old.ts": "1", "done.ts": "1" });
  const [a, b] = [await inTurn(box), await inTurn(box)];
  await a.writes("done.ts", "2");
  await runs(a, "git commit -qam Done && rm old.ts");
  for (const name of ["src/tax.ts", "cart.ts"]) await a.writes(name, `half of ${name}`);
  for (const name of ["done.ts", "ship.ts"]) await b.writes(name, "3");
  const sweeping = `git add -A && git commit -m all
    git add src
    git commit -am all
    git add old.ts
    git stash
    git stash -u -- src`;
  await assertVerdicts(b, {
    deny: `${sweeping} \n git restore cart.ts \n git clean -fd`,
    pass: "git add ship.ts done.ts && git commit -m mine \n git stash -- done.ts \n git add -An \n git switch -c next",
  });
  await assertVerdicts(a, { pass: "git add src cart.ts old.ts" });

  await runs(a, "git add cart.ts");
  await assertVerdicts(b, { deny: "git add ship.ts && git commit -m mine" });
  const { reason } = await b.tries("git add -A && git commit -m all");
  assertMatch(reason, /old.ts, src\/tax.ts, .*another agent/);
  await runs(b, remedyIn(reason));
  assertEquals(box.git("show", "--name-only", "--format="), "done.ts\nship.ts");

  await a.stops();
  await assertVerdicts(b, { pass: sweeping, deny: "git clean -fd" });
  await a.send("UserPromptSubmit", { prompt: "More." });
  await assertVerdicts(b, { deny: "git add -A" });
  await a.send("SessionEnd");
  await assertVerdicts(b, { pass: sweeping });
});

Deno.test("the files of a session that has gone idle are ordinary unsaved work", async () => {
  using box = repository();
  await (await inTurn(box)).writes("tax.ts", "half done");
  const { now } = Date;
  Date.now = () => now() + 31 * 60_000;
  try {
    await assertVerdicts(await inTurn(box), { pass: "git add -A", deny: "rm tax.ts" });
  } finally {
    Date.now = now;
  }
});

Deno.test("another worktree's stash is not popped", async () => {
  using box = repository({ "a.ts": "1", "b.ts": "1" });
  box.git("worktree", "add", "-q", "../w1");
  box.write({ "b.ts": "here" }).git("stash");
  box.write({ "../w1/a.ts": "there" }).git("-C", "../w1", "stash");
  const agent = await inTurn(box), inWorktree = { cwd: `${box.home}/code/w1` };
  await assertVerdicts(agent, {
    deny: "git stash pop \n git stash apply \n git stash pop 'stash@{0}' \n git stash; npm test; git stash pop",
    pass: "git stash pop 1 \n echo 2 >> b.ts; git stash; npm test; git stash pop \n git -C ../w1 stash pop",
  });
  const { reason } = await agent.tries("git stash pop");
  assertMatch(reason, /made in another worktree, .*\/w1\./);
  await assertVerdicts(agent, { pass: [/`(git stash apply \w+)`/.exec(reason)![1]] });
  await assertVerdicts(agent, { pass: "git stash pop", deny: "git stash pop 1" }, inWorktree);

  await runs(agent, "echo moving > b.ts; git stash -q");
  await assertVerdicts(agent, { pass: "git stash pop" }, inWorktree);
  box.git("switch", "-qc", "elsewhere");
  await assertVerdicts(agentIn(box), { deny: "git stash pop" }, inWorktree);
});

Deno.test("the main checkout is not edited from a worktree", async () => {
  using box = repository({ "src/cart.ts": "1", ".gitignore": "plans/\n" });
  const [cwd, other] = ["w1", "w2"].map((name) => box.path(`.claude/worktrees/${name}`));
  for (const path of [cwd, other]) box.git("worktree", "add", "-q", path);
  const edit = (root: string) => ({
    tool: "Edit",
    input: { file_path: `${root}/src/cart.ts`, old_string: "1", new_string: "2" },
  });
  const agent = await inTurn(box);
  await assertVerdicts(agent, {
    deny: [edit(box.root), `echo 1 > ${box.root}/src/new.ts`, "cd ../../.. && sed -i s/1/2/ src/cart.ts"],
    pass: [edit(cwd), `cp ${box.root}/src/cart.ts a.ts`, `echo 1 > ${box.root}/plans/a.md`, "git -C ../../.. merge w1"],
  }, { cwd });
  assertMatch((await agent.tries(edit(box.root), { cwd })).reason, /own copy, .*\/w1\/src\/cart\.ts/);
  await assertVerdicts(agent, { pass: [edit(box.root), edit(cwd)] });
});
