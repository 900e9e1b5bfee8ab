import { lstat } from "../../lib/base/files.ts";
import { SESSION } from "../secrets/fakes.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit, hook, preToolUse } from "../support/process.ts";
import { folder, repository } from "../support/sandbox.ts";
import { copyOf, prompt, remove, rewinds, session } from "./support.ts";

const lines = (...words: string[]) => words.map((word) => `${word}\n`).join("");

Deno.test("changes and rewind show and take back what the real hook saw, and the person's later edits stay", async () => {
  using project = repository({ ".gitignore": ".env\n", "a.txt": lines("1", "2", "3", "4"), "b.txt": "b\n" });
  project.write({ ".env": `SESSION_SECRET=${SESSION}\n`, "notes.md": `the key is ${SESSION}\n` });
  const fields = { ...toolFields("./tidy"), tool_use_id: "t1" };
  await hook(project, preToolUse(project, "./tidy", fields));
  remove(
    project.write({
      "a.txt": lines("one", "2", "3", "4"),
      "b.txt": "B\n",
      "new/c.txt": "c\n",
      ".env": `SESSION_SECRET=${SESSION}\nA=b\n`,
    }),
    "notes.md",
  );
  const told = await hook(
    project,
    preToolUse(project, "./tidy", { ...fields, hook_event_name: "PostToolUse", tool_response: {} }),
  );
  assertMatch(told.context, /deleted notes\.md.* rewind \w{8}`/);
  project.write({ "a.txt": lines("one", "2", "3", "four"), "b.txt": "the person's\n" });

  const { stdout } = await gatekit(project, ["changes", "--diff"]);
  assertMatch(
    stdout,
    /Turn 1\n {2}\w{8} {2}\.\/tidy [^]*modified {2}a\.txt {2}unpredicted\n +@@ -1,4 \+1,4 @@\n +-1\n +\+one\n/,
  );
  assertMatch(stdout, /-the key is \[redacted\]/);
  assertEquals(stdout.includes(SESSION), false);

  const wrecked = copyOf(project), dry = await gatekit(project, ["rewind", "turn", "--dry-run"]);
  assertMatch(
    dry.stdout,
    /merge a\.txt[^]*leave b\.txt: someone has changed the same lines[^]*undo \w{8} b\.txt[^]*remove new\/c\.txt/,
  );
  assertEquals(copyOf(project), wrecked);
  const done = await gatekit(project, ["rewind", "turn", "--json"]),
    { restored, merged, removed, left, ids } = JSON.parse(done.stdout);
  assertEquals([done.code, restored, merged, removed, left[0].path], [
    1,
    [".env", "notes.md"],
    ["a.txt"],
    ["new/c.txt"],
    "b.txt",
  ]);
  assertEquals([project.read("a.txt"), project.read("b.txt"), lstat(project.path("new"))], [
    lines("1", "2", "3", "four"),
    "the person's\n",
    undefined,
  ]);
  await rewinds(project, ids[0]);
  assertEquals(copyOf(project), wrecked);
  assertEquals((await gatekit(project, ["rewind"])).code, 2);
});

Deno.test("rewind takes a session back after one of its turns, and leaves another session's and doubtful changes", async () => {
  using project = folder({ "a.txt": lines("1", "2", "3") });
  const agent = await session(project);
  await agent.writes("a.txt", lines("first", "2", "3"));
  await prompt(agent);
  await agent.writes("a.txt", lines("second", "2", "3"));
  await agent.tries("some-tool");
  project.write({ "maybe.txt": "after an interruption" });
  await prompt(agent);
  await (await session(project)).writes("a.txt", lines("second", "2", "other"));
  const doubt = "it may be someone else's change";
  assertEquals((await rewinds(project, "turn", agent.session)).files, { "a.txt": "merge", "maybe.txt": doubt });
  assertEquals((await rewinds(project, "turn", agent.session)).files["a.txt"], "unchanged");
  assertEquals(project.read("a.txt"), lines("first", "2", "other"));
  await rewinds(project, "session", agent.session);
  assertEquals([project.read("a.txt"), project.read("maybe.txt")], [lines("1", "2", "other"), "after an interruption"]);
});

Deno.test("rewind writes nothing through a symlink, outside the project or into the guards' wiring", async () => {
  using project = repository({ "docs/a.md": "a", "lib/b.md": "b", ".claude/settings.json": "{}" });
  const outside = `${project.home}/away`;
  project.write({ [`${outside}/b.md`]: "a stranger's", [`${outside}/c.md`]: "c" });
  const agent = await session(project);
  await agent.does(`rm ${outside}/c.md; some-tool`, () => {
    remove(project, "docs/a.md", "lib", ".claude/settings.json", `${outside}/c.md`);
    Deno.symlinkSync(outside, project.path("lib"));
  });
  remove(project, "docs");
  Deno.symlinkSync(outside, project.path("docs"));
  assertEquals((await rewinds(project, "turn")).files, {
    ".claude/settings.json": "it is part of gatekit's setup",
    [`${outside}/c.md`]: "it is outside the project",
    "docs/a.md": "a file or a symlink is in place of its folder",
    "lib/b.md": "restore",
  });
  assertEquals([[...Deno.readDirSync(outside)].length, project.read(`${outside}/b.md`), project.read("lib/b.md")], [
    1,
    "a stranger's",
    "b",
  ]);
});

Deno.test("rewind brings back line endings that git converts", async () => {
  using project = repository({ ".gitattributes": "*.bat text eol=crlf\n", "run.bat": "a\r\nb\r\n" });
  Deno.utimeSync(project.path("run.bat"), 1e9, 1e9);
  project.git("status");
  const agent = await session(project);
  await agent.does("some-tool", () => remove(project, "run.bat"));
  await rewinds(project, "turn");
  assertEquals(project.read("run.bat"), "a\r\nb\r\n");
});

Deno.test("rewind leaves commits, and its advice undoes them", async () => {
  using project = repository({ "a.txt": "a" });
  project.git("branch", "old");
  const state = () => [project.git("status", "-sb"), project.git("for-each-ref")], before = state();
  const agent = await session(project),
    command = "git commit -qam One; git branch -D old; git switch -qc topic; git commit -q --allow-empty -m Two";
  await agent.writes("a.txt", "b");
  await agent.does(command, () => project.run(["bash", "-c", command]));
  const { commits, advice } = JSON.parse((await gatekit(project, ["rewind", "turn", "--json"])).stdout);
  assertEquals([
    commits.map(({ subject }: { subject: string }) => subject).sort(),
    project.git("log", "-1", "--format=%s"),
  ], [["One", "Two"], "Two"]);
  for (const { command } of advice) assertEquals((await project.run(["bash", "-c", command])).code, 0);
  assertEquals(state(), before);
});

Deno.test("changes and rewind cover every worktree, wherever its session started", async () => {
  using project = repository({ "a.txt": "a" });
  const [inner, beside] = [project.path(".claude/worktrees/w1"), `${project.home}/code/w2`];
  for (const root of [inner, beside]) project.git("worktree", "add", "-q", root);
  const agent = await session(project), call = { ...toolFields("some-tool"), cwd: inner };
  await agent.send("PreToolUse", call);
  remove(project, `${inner}/a.txt`);
  await agent.send("PostToolUse", { ...call, tool_response: {} });
  const other = agentWith(Object.create(project, { root: { value: beside } }), "undo");
  await other.does("other-tool", () => project.write({ [`${beside}/a.txt`]: "b" }));

  assertMatch(
    (await gatekit(project, ["changes"])).stdout,
    new RegExp(`other-tool .* in ${beside}[^]*${agent.session}`),
  );
  assertEquals((await gatekit(project, ["rewind", "session", "--session", agent.session], { cwd: beside })).code, 0);
  assertEquals([inner, beside].map((root) => project.read(`${root}/a.txt`)), ["a", "b"]);
});

Deno.test("files that no commit holds any more are saved, even when the repository goes", async () => {
  using project = repository({ "a.txt": "first" }).write({ "b.txt": "in the last commit" }).commit();
  const agent = await session(project), command = "git reset -q HEAD~1";
  await agent.does(command, () => project.run(["bash", "-c", command]));
  assertMatch((await agent.does("some-tool", () => remove(project, "b.txt"))).notice, /deleted b\.txt/);
  assertMatch((await agent.does("some-tool", () => remove(project, ".git"))).notice, /git repository is gone/);
  await agent.does("some-tool", () => remove(project, "a.txt"));
  await rewinds(project, "turn");
  assertEquals([project.read("a.txt"), project.read("b.txt")], ["first", "in the last commit"]);
});

Deno.test("a file tool's change in a nested worktree is that tree's, and removing the worktree saves its work", async () => {
  using project = repository({ "a.txt": "a" });
  project.git("worktree", "add", "-q", "trees/w");
  const agent = await session(project), command = "git worktree remove --force trees/w";
  await agent.writes("trees/w/new.txt", "new");
  assertEquals((await rewinds(project, "turn")).files, { "new.txt": "remove" });
  project.write({ "trees/w/a.txt": "unsaved" });
  await agent.does(command, () => project.run(["bash", "-c", command]));
  assertEquals((await gatekit(project, ["undo", "trees/w/a.txt"])).code, 0);
  assertEquals(project.read("trees/w/a.txt"), "unsaved");
});

Deno.test("rewind brings back ignored documents and scripts, and the files of a nested repository with no remote", async () => {
  using project = repository({ ".gitignore": "*.xlsx\n*.js\n.env\nscratch/\n" });
  project.write({ "budget.xlsx": "sums", "scratch/try.js": "a try", "lib/.env": "A=1", "inner/a.txt": "committed" });
  for (const words of ["init -q", "add a.txt", "commit -qm One"]) project.git("-C", "inner", ...words.split(" "));
  const agent = await session(project), before = copyOf(project);
  const { notice } = await agent.does("some-tool", () => remove(project, "budget.xlsx", "scratch", "lib", "inner"));
  assertMatch(notice, /deleted inner\/a\.txt, lib\/\.env, with/);
  await rewinds(project, "turn");
  assertEquals(copyOf(project), before);
});

Deno.test("a SQLite database goes back with its log, or not at all", async () => {
  using project = repository({ ".gitignore": "*.db*\n" });
  const rows = (text: string) => `SQLite format 3\0${text}`;
  project.write({ "a.db": rows("1"), "a.db-wal": "\0 2", "b.db": rows("1"), "b.db-wal": "\0 2", "c.db": rows("1") });
  const agent = await session(project), before = copyOf(project);
  const { notice } = await agent.does("some-tool", () => {
    project.write({ "a.db": rows("1 2 3"), "b.db": rows("1 2 3"), "c.db": rows("1 3") });
    remove(project, "a.db-wal", "b.db-wal");
  });
  assertEquals(notice, "");
  project.write({ "b.db": rows("1 2 3 4"), "c.db-wal": "\0 4" });
  const torn = "another file of its database cannot go back with it";
  assertEquals((await rewinds(project, "turn")).files, {
    "a.db": "restore",
    "a.db-wal": "restore",
    "b.db": "someone has changed the same lines since",
    "b.db-wal": torn,
    "c.db": torn,
  });
  assertEquals(copyOf(project)["a.db-wal"], before["a.db-wal"]);
});

Deno.test("changes --diff prints a change of 200,000 lines", async () => {
  using project = repository();
  const agent = await session(project), names = Array.from({ length: 200 }, (_, at) => `${at}.txt`);
  await agent.does(
    "some-tool",
    () => project.write(Object.fromEntries(names.map((name) => [name, "a\n".repeat(1000)]))),
  );
  const { stdout, stderr } = await gatekit(project, ["changes", "--diff"]);
  assertEquals(stdout.match(/\+a$/gm)?.length, 200_000, stderr);
});
