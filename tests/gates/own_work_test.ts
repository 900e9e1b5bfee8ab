import { remedyIn } from "../secrets/verdicts.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { agentIn, assertVerdicts, runs } from "./loss_verdicts.ts";

Deno.test("the agent may throw away what only it wrote, and no one else may", async () => {
  using box = repository({ "clean.ts": "1", "theirs.ts": "1" }).write({ "theirs.ts": "2", "draft.md": "a draft" });
  const agent = agentIn(box);
  for (const path of ["clean.ts", "theirs.ts", "tmp/probe.py", "later.ts", "later.ts"]) {
    await agent.writes(path, crypto.randomUUID());
  }
  await runs(agent, "date > out.txt; mv draft.md moved.md; git diff > view.patch");
  await assertVerdicts(agent, {
    pass: "git restore clean.ts \n rm -r tmp view.patch later.ts \n echo > out.txt \n rm *.txt \n git clean -fd tmp",
    deny: "rm moved.md \n git restore theirs.ts \n git reset --hard \n git clean -fd",
  });
  assertMatch((await agent.tries("git reset --hard")).reason, /theirs.ts \(modified\).*by naming them: clean.ts\./);
  await assertVerdicts(agentIn(box), { deny: "rm out.txt" });
  await agent.stops();
  box.write({ "later.ts": "the person's change" });
  await assertVerdicts(agent, { deny: "rm later.ts" });
  await agent.writes("later.ts", "the person's change, and more");
  await assertVerdicts(agent, { deny: "rm later.ts" });
});

Deno.test("a file may go while its copy is whole, but not the last that holds a person's work", async () => {
  using box = repository({ "a.ts": "1" })
    .write({ "a.ts": "2", "kept.md": "kept", "notes/a.md": "a", "plans/b.md": "b", "c.md": "c" });
  const agent = agentIn(box);
  await runs(agent, "cp kept.md .git/kept.bak; cp c.md c.bak; cp -r plans ../plans");
  await assertVerdicts(agent, {
    pass: "rm kept.md \n rm c.bak \n rm c.md \n rm -r plans \n rm -r ../plans",
    deny: "rm c.md c.bak \n rm -r plans ../plans",
  });
  await runs(agent, "tar czf notes.tgz notes && rm -r notes");
  await runs(agent, "git diff > work.patch && git checkout .");
  await runs(agent, "rm c.md");
  box.write({ "kept.md": "more" });
  await assertVerdicts(agent, { deny: "rm notes.tgz \n rm work.patch \n rm c.bak \n rm kept.md" });
});

Deno.test("the agent may put back its backup of a person's file, unless they have edited it since", async () => {
  using box = repository({ "a.ts": "1" }).write({ "a.ts": "the person's", "b.md": "theirs too" });
  const agent = agentIn(box);
  await runs(agent, "cp a.ts a.bak; cp b.md .git/b.bak");
  await runs(agent, "echo debug >> a.ts; echo debug >> b.md");
  await assertVerdicts(agent, { pass: "mv a.bak a.ts \n cp .git/b.bak b.md", deny: "rm a.ts a.bak" });
  box.write({ "a.ts": "the person's, later" });
  await runs(agent, "echo debug >> a.ts");
  await assertVerdicts(agent, { deny: "mv a.bak a.ts" });
});

Deno.test("the agent's work stays its own after a commit, a formatter hook, a formatter and a test run", async () => {
  using box = repository({ "a.go": "a", "b.snap": "b", "c.ts": "c", "d.go": "d" }).write({ "d.go": "the person's" });
  const agent = agentIn(box);
  await agent.writes("c.ts", "first");
  await runs(agent, "git commit -qm First c.ts");
  await agent.writes("c.ts", "second");
  await agent.writes("scratch.js", "let a=1");
  box.write({ "scratch.js": "let a = 1;\n" });
  await runs(agent, "gofmt -w .", "echo >> a.go; echo >> d.go");
  await runs(agent, "go test ./...", "echo new > b.snap; mkdir gen; echo 1 > gen/a.ts");
  box.write({ "after.md": "the person's" });
  await assertVerdicts(agent, {
    pass: "git restore c.ts \n rm scratch.js \n git checkout -- a.go \n git checkout -- b.snap \n rm -r gen",
    deny: "git checkout -- d.go \n rm after.md",
  });
});

Deno.test("a person's save while a program runs is denied where it can be told, and else saved and told", async () => {
  using box = repository({ "a.ts": "a" });
  const agent = agentIn(box);
  for (const name of ["a.test.ts", "b.test.ts"]) await agent.writes(name, "test\n");
  await runs(agent, "npx vitest run a.test.ts", "echo mine >> a.test.ts; echo mine >> a.ts");
  await runs(agent, "npx vitest run -u b.test.ts", "echo snapshot >> b.test.ts");
  await assertVerdicts(agent, { deny: "rm a.test.ts", pass: "rm b.test.ts" });
  assertMatch((await agent.tries("git restore a.ts")).notice, /a\.ts, which changed while `npx vitest .*undo a\.ts`/);
  await runs(agent, "git restore a.ts");
  await gatekit(box, ["undo", "a.ts"]);
  assertEquals(box.read("a.ts"), "amine\n");
  await runs(agent, "npm pack", "echo packed > shop-1.0.0.tgz");
  assertEquals((await agent.tries("rm -f shop-*.tgz")).notice, "");
});

Deno.test("what cannot be saved goes only if it is surely the agent's, or plainly built", async () => {
  for (const undo of [{ maxFileMegabytes: 1 }, false]) {
    using box = await approvePolicy(repository({ "a.ts": "a" }), { gates: { undo } });
    const agent = agentIn(box.commit());
    await agent.writes("own.txt", "x".repeat(1_100_000));
    await runs(agent, "go build", "seq 200000 > app; chmod +x app; seq 200001 > download.bin");
    await assertVerdicts(agent, { pass: "rm own.txt \n rm app", deny: "rm download.bin" });
  }
});

Deno.test("the agent may drop its own commits, branches and stashes, unless they took in a person's work", async () => {
  using box = repository({ "a.ts": "a", "b.ts": "b" });
  const agent = agentIn(box);
  await runs(agent, "git switch -qc try && echo 1 > new.ts && git add -A && git commit -qm Try && git switch -q main");
  for (const text of ["one", "two"]) {
    await agent.writes("a.ts", text);
    await runs(agent, `git commit -qam ${text}`);
  }
  await agent.writes("b.ts", "stashed");
  await runs(agent, "git stash -q");
  const cleanup = "git branch -D try \n git reset --hard HEAD~1 \n git reset --hard HEAD~2 \n git stash drop";
  await assertVerdicts(agent, { pass: cleanup, deny: "git branch -D try && git update-ref -d HEAD" });
  await assertVerdicts(agentIn(box), { deny: cleanup });

  await agent.stops();
  box.write({ "b.ts": "the person's" });
  await runs(agent, "git stash -q");
  await assertVerdicts(agent, { deny: "git stash drop \n git stash clear", pass: "git stash drop 1" });
  await runs(agent, "git stash pop -q && git commit -qam Popped");
  await assertVerdicts(agent, { deny: "git reset --hard HEAD~1" });
  box.write({ "notes.md": "the person's" });
  await runs(agent, "git add -A && git commit -qm Everything");
  await assertVerdicts(agent, { deny: "git reset --hard HEAD~1" });
  box.write({ "a.ts": "the person's" });
  await agent.writes("a.ts", "the person's, edited");
  await runs(agent, "git commit -qam Edited");
  await assertVerdicts(agent, { deny: "git reset --hard HEAD~1" });
  box.write({ "b.ts": "by hand" }).commit("By hand");
  await agent.writes("b.ts", "by hand, amended");
  await runs(agent, "git commit -qa --amend -m Reworded");
  await assertVerdicts(agent, { deny: "git reset --hard HEAD~1" });
});

Deno.test("a person's work stays theirs on a branch of the agent's, in a squash and in a new repository", async () => {
  using box = repository({ "a.ts": "a" }).write({ "notes.md": "the person's" });
  const agent = agentIn(box), begin = "git init -q && git add -A && git commit -qm Start";
  await runs(agent, "git switch -qc side && git add -A && git commit -qm Side");
  await runs(agent, "git switch -q main");
  await assertVerdicts(agent, { deny: "git branch -D side" });
  await runs(agent, "git merge -q --squash side && git commit -qm Squash");
  await runs(agent, "git branch -D side");
  await assertVerdicts(agent, { deny: "git reset --hard HEAD~1" });

  box.write({ "theirs/a.md": "the person's draft" });
  await runs(agent, `cd theirs && ${begin}`);
  await runs(agent, `mkdir own && cd own && echo 1 > a.ts && ${begin}`);
  await assertVerdicts(agent, { deny: "rm -rf theirs", pass: "rm -rf own" });
});

Deno.test("a version that a person staged is not the agent's, whatever the file holds", async () => {
  using box = repository({ "a.ts": "a", "b.ts": "b" }).write({ "a.ts": "staged" });
  box.git("add", "a.ts"), box.write({ "a.ts": "a" });
  const agent = agentIn(box);
  for (const name of ["a.ts", "b.ts"]) await agent.writes(name, "first");
  await runs(agent, "git add b.ts");
  await agent.writes("b.ts", "second");
  await assertVerdicts(agent, { deny: "git checkout HEAD -- a.ts", pass: "git checkout HEAD -- b.ts" });
});

Deno.test("the agent may remove its own worktree and clone, until a person has worked there", async () => {
  using box = repository({ "a.ts": "a" });
  const agent = agentIn(box);
  // A file's times come from a clock that lags by up to a tick.
  const slowly = (command: string, unseen = command) => runs(agent, command, `sleep 0.03; ${unseen}; sleep 0.03`);
  await slowly("git clone -q . ../clone");
  for (const place of ["../w", ".worktrees/w"]) {
    await runs(agent, `git worktree add -q ${place} -b side`);
    await agent.writes(`${place}/b.ts`, place);
    await slowly(`cd ${place} && git add -A && git commit -qm Side`);
    await agent.writes(`${place}/a.ts`, "changed");
    await agent.writes(`${place}/c.ts`, "new");
    await slowly(`cd ${place} && generate`, `echo 1 > ${place}/gen.ts`);
    await new Promise((resume) => setTimeout(resume, 50));
    box.write({ [`${place}/notes.md`]: "the person's" });
    await assertVerdicts(agent, { deny: [`git worktree remove --force ${place}`] });
    Deno.removeSync(box.path(`${place}/notes.md`));
    await runs(agent, `git worktree remove --force ${place}`);
    await assertVerdicts(agentIn(box), { deny: "git branch -D side" });
    await runs(agent, "git branch -D side");
  }
  await assertVerdicts(agent, { pass: "rm -rf ../clone" });
});

Deno.test("the advice saves a file whatever its name", async () => {
  for (const name of [":wq", "-rf", "[id].tsx"]) {
    using box = repository().write({ [name]: "work" });
    const agent = agentIn(box);
    await runs(agent, remedyIn((await agent.tries("git clean -f")).reason));
    assertEquals(box.git("stash", "show", "-u", "--name-only"), name);
  }
});

Deno.test("a git clean over gatekit's files is given the -e that spares them", async () => {
  for (const flags of ["-fdx", "-fdX"]) {
    using box = repository({ ".gitignore": "dist/\n*.local.json\n" });
    const wiring = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "sh .gatekit/hook" }] }] } };
    await approvePolicy(box, {});
    box.commit().write({ "dist/a.js": "a", ".claude/settings.local.json": JSON.stringify(wiring) });
    const agent = new Agent(box);
    const { findings } = await agent.tries(`git clean ${flags}`);
    await runs(agent, remedyIn(findings[0].next));
    assertEquals(box.git("status", "--short", "--ignored"), "!! .claude/\n!! .gatekit/");
    assertMatch(box.read(".gatekit/policy.json"), /version/);
  }
});
