import { lstat } from "../../lib/base/files.ts";
import { defineGate } from "../../lib/engine/gate.ts";
import { evaluate } from "../../mod.ts";
import { FileList } from "../../lib/journal/file_list.ts";
import { identify } from "../../lib/journal/identify.ts";
import { DEFAULT_LIMITS } from "../../lib/journal/limits.ts";
import { Look } from "../../lib/journal/look.ts";
import { wroteFile } from "../../lib/journal/written.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { Agent, approvePolicy, projectOf, toolFields } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { folder, repository } from "../support/sandbox.ts";
import { copyOf, history, journalOf, prompt, remove, rewinds, session } from "./support.ts";

const IGNORES = { ".gitignore": ".env\n*.db\ndist/\nnode_modules/\n" };

Deno.test("a checkpoint holds what no commit or build brings back, and only that", async () => {
  using project = repository({ ...IGNORES, "clean.txt": "clean", "edited.txt": "old" });
  project.write({
    "edited.txt": "unsaved",
    "notes/a.md": "note",
    ".env": "KEY=hunter2",
    "app.db": "rows",
    "staged.txt": "staged",
  });
  project.write({ "dist/out.js": "built", "node_modules/x/index.js": "x" }).git("add", "staged.txt");
  const agent = await session(project);
  assertEquals([...Deno.readDirSync(project.path(".gatekit/journal/content"))].length, 5);
  assertEquals((await project.run(["grep", "-rlE", "hunter2|unsaved", ".gatekit"])).stdout, "");

  await agent.does("some-tool", () => remove(project, "clean.txt", "notes", ".env", "dist", "node_modules"));
  assertEquals(history(project), ["agent: .env? clean.txt? notes? notes/a.md?"]);
});

Deno.test("a call that only reads takes no checkpoint, a file tool looks at its own path, and evaluate stores nothing", async () => {
  using project = folder({ "a.txt": "a" });
  const agent = agentWith(project, "undo");
  for (
    const call of ["cat a.txt", "git status", { tool: "Read", input: { file_path: "a.txt" } }, {
      tool: "TodoWrite",
      input: {},
    }]
  ) {
    await agent.does(call);
  }
  await evaluate("some-tool", { cwd: project.root });
  assertEquals(lstat(project.path(".gatekit/journal")), undefined);

  await prompt(agent);
  project.write({ "a.txt": "the person's" });
  await agent.writes("src/b.txt", "b");
  assertEquals(history(project), ["agent: src src/b.txt"]);
  await agent.stops();
  assertEquals(history(project).at(-1), "person: a.txt?");
});

Deno.test("a change that keeps a file's size and time is seen, and a touch is none", async () => {
  using project = repository({ "a.txt": "one", "b.txt": "two" });
  const agent = await session(project), { mtime } = lstat(project.path("a.txt"))!;
  await agent.does("some-tool", () => {
    project.write({ "a.txt": "eno", "b.txt": "two" });
    Deno.utimeSync(project.path("a.txt"), mtime!, mtime!);
  });
  assertEquals(history(project), ["agent: a.txt?"]);
});

Deno.test("what an ignore rule lets in was there before, and is not removed by a rewind", async () => {
  using project = repository({ ".gitignore": "dist/\n*.bin\n" }).write({ "dist/a.js": "a", "big.bin": "b" });
  const agent = await session(project), before = copyOf(project);
  await agent.does("some-tool", () => project.write({ ".gitignore": "" }));
  assertEquals(history(project), ["agent: .gitignore?"]);
  await agent.does("some-tool", () => remove(project, "dist"));
  await rewinds(project, "session");
  assertEquals(copyOf(project), before);
});

Deno.test("observed() gives the call's changes with their text, marked where nothing predicted them", async () => {
  using project = repository({ "a.txt": "a\n", "old.txt": "moves\n", "b.bin": "\0\0\0" });
  const seen: unknown[] = [];
  const reader = defineGate({
    id: "reader",
    description: "Notes what was observed.",
    on: "PostToolUse",
    mode: "warn",
    async *check({ observed }) {
      for (const { path, before, after, predicted, movedFrom } of await observed()) {
        const [name, from] = [path, movedFrom].map((one) => one?.slice(project.root.length + 1));
        seen.push([name, await before?.text(), await after?.text(), predicted, from]);
      }
      yield* [];
    },
  });
  const agent = new Agent(project, "s1", [reader as never, ...agentWith(project, "undo").gates]);
  await agent.does("echo c > c.txt; some-tool", async () => {
    project.write({ "a.txt": "A\n", "b.bin": "\0\0\0\0" });
    await agent.tries("another-tool", { agent_id: "sub", agent_type: "x" });
    project.write({ "c.txt": "c\n" });
    await agent.send("SubagentStop", { agent_id: "sub", agent_type: "x" });
  });
  await agent.does("some-tool", () => Deno.renameSync(project.path("old.txt"), project.path("new.txt")));
  assertEquals(seen, [
    ["a.txt", "a\n", "A\n", false, undefined],
    ["b.bin", undefined, undefined, false, undefined],
    ["c.txt", undefined, "c\n", true, undefined],
    ["new.txt", "moves\n", "moves\n", false, "old.txt"],
    ["old.txt", "moves\n", undefined, false, undefined],
  ]);
  const wrote = (session: string, path: string) =>
    wroteFile(projectOf(project).store, project.root, session, project.path(path));
  assertEquals([wrote("s1", "c.txt"), wrote("s2", "c.txt"), wrote("s1", "old.txt")], [true, false, false]);
});

Deno.test("whose change it is", async (t) => {
  using project = repository({ "a.txt": "a" });
  const agent = await session(project), last = () => history(project).at(-1);
  let count = 0;
  const change = (path = "a.txt") => project.write({ [path]: `version ${++count}` });

  await t.step("between calls, the person's", async () => {
    change();
    await agent.does("some-tool");
    assertEquals(last(), "person: a.txt?");
  });
  await t.step("a call's whose after-event never comes, or that has no id", async () => {
    await agent.tries("some-tool");
    change("b.txt");
    await agent.stops();
    assertEquals(last(), "agent: b.txt?");
    await agent.send("PreToolUse", toolFields("some-tool"));
    change("c.txt");
    await agent.send("PostToolUse", { ...toolFields("some-tool"), tool_response: {} });
    change();
    await agent.stops();
    assertEquals(history(project).slice(-2), ["agent: c.txt?", "person: a.txt?"]);
  });
  await t.step("not known after an interruption, a refused call, or while two sessions run programs", async () => {
    await agent.tries("some-tool");
    change("d.txt");
    await prompt(agent);
    assertEquals(last(), "unknown: d.txt?");
    await agent.tries("refused-tool");
    await agent.does("some-tool");
    change("e.txt");
    await agent.stops();
    assertEquals(last(), "unknown: e.txt?");
    const other = await session(project);
    await other.does("slow-tool", () => agent.does("some-tool", () => change("f.txt")));
    assertEquals(last(), "unknown: f.txt?");
    await other.does("slow-tool", () => agent.writes("g.txt", "g"));
    assertEquals([last(), journalOf(project).steps().at(-1)!.session], ["agent: g.txt", agent.session]);
  });
  await t.step("a formatter's when only the layout changes, or when the project has such a hook", async () => {
    await agent.writes("x.js", "let a='x'");
    project.write({ "x.js": 'let a = "x";\n' });
    await agent.does("some-tool");
    assertEquals(last(), "agent formatter: x.js?");
    for (const expected of ["person: x.js?", "agent formatter: x.js?"]) {
      await agent.writes("x.js", "let b");
      project.write({ "x.js": "const b" });
      await agent.stops();
      assertEquals(last(), expected);
      const hooks = { PostToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: "eslint --fix" }] }] };
      project.write({ [`${project.home}/.claude/settings.json`]: JSON.stringify({ hooks }) });
    }
  });
  await t.step("a background job's within its turn, and afterwards only in the files that it wrote", async () => {
    await prompt(agent);
    await agent.does({ tool: "Bash", input: { command: "some-server", run_in_background: true } });
    change("served.txt");
    await agent.stops();
    change("served.txt"), change();
    await prompt(agent);
    assertEquals(history(project).slice(-3).sort(), [
      "agent background: served.txt?",
      "agent background: served.txt?",
      "unknown background: a.txt?",
    ]);
  });
});

Deno.test("ownership() follows a file through commits, moves, copies and stashes", async () => {
  using project = repository({ "a.txt": "a", "b.txt": "b", "c.txt": "c" });
  project.write({ "a.txt": "the person's a", "c.txt": "the person's c", "notes.md": "notes", "ideas.md": "ideas" });
  const agent = await session(project);
  const runs = (command: string) => agent.does(command, () => project.run(["bash", "-c", command]));
  const whose = async (path: string, id = agent.session) => {
    const { own, sure, held } = await journalOf(project).ownership(id, project.path(path));
    return !held ? "not held" : !own ? "not own" : sure ? "own" : "probably own";
  };
  await agent.writes("a.txt", "the person's a, and more");
  assertEquals(await whose("a.txt"), "not own");
  await runs("git commit -qm more a.txt");
  await agent.writes("a.txt", "again");
  await agent.does("some-tool", () => project.write({ "b.txt": "B" }));
  await runs("mv notes.md moved.md; cp ideas.md copy.md; echo x >> copy.md");
  await runs("git stash -q");
  await runs("git stash pop -q");
  const paths = ["a.txt", "b.txt", "c.txt", "moved.md", "copy.md"];
  assertEquals(await Promise.all(paths.map((path) => whose(path))), [
    "own",
    "probably own",
    "not own",
    "not own",
    "own",
  ]);
  assertEquals(await whose("a.txt", "another session"), "not own");
  await runs("rm ideas.md");
  assertEquals(await whose("copy.md"), "not own");
  await agent.does("slow-tool", async () => {
    project.write({ "early.txt": "found by another session" });
    await session(project);
  });
  await agent.tries("refused-tool");
  project.write({ "saved.txt": "by the person" });
  await agent.does("some-tool");
  assertEquals([await whose("early.txt"), await whose("saved.txt")], ["probably own", "not own"]);
  project.write({ "a.txt": "not looked at yet" });
  assertEquals(await whose("a.txt"), "not held");
});

Deno.test("the journal knows what a session made in git, and who is in the middle of a turn", async () => {
  using project = repository({ "a.txt": "a" });
  const agent = await session(project);
  project.git("branch", "persons");
  const command = "git switch -qc try/one; git commit -q --allow-empty -m Try; git stash -q; git worktree add -q ../w";
  await agent.writes("a.txt", "b");
  await agent.does(command, () => project.run(["bash", "-c", command]));
  await agent.writes("tax.ts", "half");
  assertEquals(journalOf(project).made(agent.session), {
    commits: new Set([project.git("rev-parse", "HEAD")]),
    branches: new Set(["try/one", "w"]),
    stashes: new Set([project.git("rev-parse", "stash")]),
    worktrees: new Set([`${project.home}/code/w`]),
  });
  const busy = () => journalOf(project).busySessions("b").map(({ session, files }) => [session, files]);
  assertEquals(busy(), [[agent.session, [project.path("tax.ts")]]]);
  await agent.stops();
  assertEquals(busy(), []);
});

Deno.test("a loss is told at once with its remedy, and an ordinary edit is not", async () => {
  const code = "export function total(items) {\n  return items.reduce(add, 0)\n}\n";
  using project = repository({ "cart.js": code, "clean.js": code, ...IGNORES });
  const unsaved = `${code}// tax is added after the discount, never before it\n`;
  project.write({
    "cart.js": unsaved,
    "notes.md": "Call the bank about the refund.",
    "app.db": "SQLite format 3\0 rows",
  });
  const agent = await session(project);
  await agent.writes("own.js", "scratch work of the agent");
  const ordinary = await agent.does("some-codemod", () => {
    project.write({
      "cart.js": unsaved.replaceAll("total", "sum").replaceAll("  ", "\t"),
      "app.db": "SQLite format 3\0 more rows",
    });
    Deno.renameSync(project.path("notes.md"), project.path("todo.md"));
    remove(project, "own.js", "clean.js");
  });
  assertEquals([ordinary.notice, ordinary.context], ["", ""]);

  const before = copyOf(project);
  const { notice, context } = await agent.does(
    "node tidy.mjs",
    () => remove(project.write({ "cart.js": code }), "todo.md"),
  );
  for (const text of [notice, context]) {
    assertMatch(text, /`node tidy.mjs` deleted todo.md and replaced cart.js.* rewind \w{8}`/);
  }
  assertEquals((await agent.stops()).notice, "");
  await rewinds(project, /rewind (\w+)/.exec(notice)![1]);
  assertEquals(copyOf(project), before);
});

Deno.test("a file that a program writes anew at each run is a loss once, and again only after the person's edit", async () => {
  using project = repository().write({ "result.txt": "what the person wrote" });
  const agent = await session(project);
  const isTold = async (text: string) =>
    !!(await agent.does("some-tool", () => project.write({ "result.txt": text }))).notice;
  assertEquals([await isTold("one two three four"), await isTold("five six seven eight")], [true, false]);
  project.write({ "result.txt": "the person is at it again" });
  assertEquals(await isTold("nine ten eleven twelve"), true);
});

Deno.test("what a program stashes is no loss, but what it leaves out of the stash is, and so is a stash that it drops", async () => {
  using project = repository({ "a.txt": "committed" });
  const work = { "a.txt": "an afternoon of unsaved work", "notes.md": "Call the bank." };
  const agent = await session(project.write(work));
  const runs = async (script: string) =>
    (await agent.does("some-tool", () => project.run(["sh", "-c", script]))).notice;
  assertEquals([await runs("git stash -u"), await runs("git stash pop")], ["", ""]);
  assertMatch(await runs("git stash; git clean -f"), /`some-tool` deleted notes\.md, with/);
  assertMatch(await runs("git stash drop"), /dropped 1 stash entry/);
  await agent.writes("a.txt", "the agent's");
  assertEquals([await runs("git stash"), await runs("git stash drop")], ["", ""]);

  project.write(work).git("stash");
  const [, remedy] = /dropped 1 stash entry.*`(git stash store \w+)`/.exec(await runs("git stash clear"))!;
  await project.run(["sh", "-c", `${remedy}; git stash pop`]);
  assertEquals(project.read("a.txt"), work["a.txt"]);
});

Deno.test("what cannot be saved is said once, and one file's versions do not evict another's only copy", async () => {
  const filled = (kilobytes: number, byte: number) => new Uint8Array(kilobytes * 1024).fill(byte);
  using project = folder({ huge: filled(1100, 1), large: filled(200, 0), "note.md": "the only copy" });
  await approvePolicy(project, { gates: { undo: { maxMegabytes: 1, maxFileMegabytes: 1 } } });
  const agent = await session(project);
  const { context, notice } = await agent.tries("some-tool");
  for (const text of [context, notice]) assertMatch(text, /cannot bring back: huge\./);
  assertEquals((await agent.does("some-tool")).notice, "");
  await agent.writes("note.md", "gone");
  for (let byte = 1; byte <= 12; byte++) {
    await agent.does("some-tool", () => project.write({ large: filled(200, byte) }));
  }
  const { stdout } = await project.run(["du", "-sk", "--apparent-size", ".gatekit/journal/content"]);
  assert(parseInt(stdout) <= 1024, stdout);
  await agent.does("some-tool", () => remove(project, "huge"));
  assertEquals((await rewinds(project, "session")).files, {
    huge: "the journal has no copy of what it was",
    large: "restore",
    "note.md": "restore",
  });
  assertEquals([project.read("note.md"), Deno.readFileSync(project.path("large"))], ["the only copy", filled(200, 0)]);
});

Deno.test("a tree that is slow to look at is looked at for each turn, and that is said", async () => {
  using project = await approvePolicy(folder({ "a.txt": "a" }), { gates: { undo: { maxLookTime: "0.000001ms" } } });
  const agent = agentWith(project, "undo");
  await agent.send("SessionStart");
  assertMatch((await prompt(agent)).notice, /looks at each prompt and stop/);
  assertEquals((await agent.does("some-tool", () => remove(project, "a.txt"))).notice, "");
  assertEquals(history(project), []);
  await agent.stops();
  assertEquals((await rewinds(project, "turn")).files, { "a.txt": "restore" });
});

Deno.test("unsaved work is saved even when finding it took all of a look's time", async () => {
  using project = repository().write({ "notes.md": "unsaved" });
  const { root, store } = projectOf(project),
    look = new Look(root, new FileList(store, { recent: [], lookedAt: 0 }), 0, {});
  await look.atPaths(["notes.md"], true);
  const fresh = await identify(look, { store, limits: DEFAULT_LIMITS, digits: 40, atRisk: [], retries: false });
  assertEquals([...fresh.values()].map((bytes) => new TextDecoder().decode(bytes)), ["unsaved"]);
});

Deno.test("damaged files of the journal are told of, and deny nothing", async () => {
  using project = folder(Object.fromEntries(Array.from({ length: 110 }, (_, at) => [`f${at}`, `text ${at}`])));
  const agent = await session(project);
  await agent.does("some-tool", () => project.write({ f1: "one" }));
  for (const name of ["list-", "state.json"]) {
    const file = [...Deno.readDirSync(project.path(".gatekit/journal"))].find((one) => one.name.startsWith(name))!;
    project.write({ [`.gatekit/journal/${file.name}`]: "torn" });
    const { verdict, notice } = await agent.tries("some-tool");
    assertEquals([verdict, /was damaged/.test(notice)], ["pass", true]);
    await agent.stops();
  }
  Deno.writeTextFileSync(project.path(".gatekit/journal/log.jsonl"), '\n{"version":1,"by":"ag', { append: true });
  await agent.does("some-tool", () => project.write({ f2: "two" }));
  assertEquals(history(project), ["agent: f1?", "agent: f2?"]);
  assertEquals((await rewinds(project, "session")).files, { f1: "restore", f2: "restore" });
});

Deno.test("work that the person has committed meanwhile is no loss, and a name that is not UTF-8 is said to be unsaved", async () => {
  using project = repository({ "a.txt": "first" }).write({ "a.txt": "the person's work, unsaved at first" });
  const agent = await session(project);
  project.commit().git("branch", "old", "HEAD~1");
  assertEquals((await agent.does("some-tool", () => project.git("switch", "-q", "old"))).notice, "");
  if (Deno.build.os !== "linux") return;
  await project.run(["bash", "-c", "echo x > $'caf\\xe9.txt'"]);
  assertMatch((await agent.tries("some-tool")).notice, /cannot bring back: caf.\.txt/);
});
