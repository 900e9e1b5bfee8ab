import { lstat } from "../../lib/base/files.ts";
import { restore } from "../../lib/undo/restore.ts";
import { listSaves } from "../../lib/undo/sweep.ts";
import { SESSION } from "../secrets/fakes.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { approvePolicy, projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { CLI, gatekit, hook, preToolUse } from "../support/process.ts";
import { folder, repository, type Sandbox, shop } from "../support/sandbox.ts";

const savesOf = (project: Sandbox) => listSaves(projectOf(project).store);
const savedPaths = (project: Sandbox) => savesOf(project).map(({ files }) => files.map(({ path }) => path));

Deno.test("undo saves what git does not hold, and no build output", async () => {
  using project = await shop();
  const agent = agentWith(project, "undo", "secret-write");
  const cases: [string, string[]][] = [
    ["rm -rf src/api dist", ["src/api/auth.ts", "src/api/routes.ts"]],
    ["git checkout -- src/cart.ts src/index.ts", ["src/cart.ts"]],
    ["git clean -fd tests", ["tests/checkout.test.ts"]],
    ["sed -i s/a/b/ .env", [".env"]],
    ["mv notes/todo.txt notes/ideas.md", ["notes/ideas.md"]],
    ["mv notes/todo.txt old.txt && rm old.txt", ["notes/todo.txt"]],
    ["rm ~/Documents/taxes.txt", [`${project.home}/Documents/taxes.txt`]],
    ["rm -rf dist node_modules debug.log README.md", []],
    ["echo x > dist/index.js", []],
    ["echo x >> src/cart.ts; echo x > new.txt; mv notes ideas", []],
    ["cp .env src/cart.ts", []],
  ];
  for (const [command, expected] of cases) {
    const before = new Set(savesOf(project).map(({ id }) => id));
    await agent.tries(command);
    const files = savesOf(project).filter(({ id }) => !before.has(id)).flatMap(({ files }) => files);
    assertEquals([command, files.map(({ path }) => path)], [command, expected]);
  }
  assertEquals((await project.run(["grep", "-rlE", `withTax|${SESSION}`, ".gatekit"])).stdout, "");
});

Deno.test("gatekit undo lists and restores what the real hook saved, and can be taken back", async () => {
  using project = folder({ "notes/run.sh": "echo hi\n", "notes/é x.bin": new Uint8Array([0, 255, 7]), "a.txt": "one" });
  Deno.chmodSync(project.path("notes/run.sh"), 0o751);
  Deno.symlinkSync("run.sh", project.path("notes/link"));
  await agentWith(project, "undo").does(
    "rm -r notes",
    () => Deno.removeSync(project.path("notes"), { recursive: true }),
  );
  const write = { tool: "Write", input: { file_path: project.path("a.txt"), content: "two" } };
  assertEquals((await hook(project, preToolUse(project, write))).stdout, "");
  project.write({ "a.txt": "two" });

  assertMatch((await gatekit(project, ["undo"])).stdout, /Write\n +a\.txt\n\w{8} .* rm -r notes\n/);
  assertEquals([project.read("a.txt"), lstat(project.path("notes"))], ["two", undefined]);
  const { saves } = JSON.parse((await gatekit(project, ["undo", "--json"])).stdout);
  await gatekit(project, ["undo", saves[1].id]);
  assertEquals(Deno.readFileSync(project.path("notes/é x.bin")), new Uint8Array([0, 255, 7]));
  assertEquals(lstat(project.path("notes/run.sh"))!.mode! & 0o777, 0o751);
  assertEquals(Deno.readLinkSync(project.path("notes/link")), "run.sh");

  assertMatch((await gatekit(project, ["undo", "../a.txt"], { cwd: "notes" })).stdout, /Restored a\.txt/);
  assertEquals(project.read("a.txt"), "one");
  await gatekit(project, ["undo", "latest"]);
  assertEquals(project.read("a.txt"), "two");
  const missing = await gatekit(project, ["undo", "b.txt"]);
  assertEquals([missing.code, missing.stderr.split("\n")[0]], [1, 'gatekit: Nothing is saved under "b.txt".']);
});

Deno.test("restore() changes nothing when a record would send a file astray, or content is damaged", async () => {
  using project = repository({ "a.txt": "one" });
  await agentWith(project, "undo").writes("a.txt", "two");
  const [file] = savesOf(project)[0].files, outside = `${project.home}/out.txt`;
  Deno.symlinkSync(project.home, project.path("away"));
  const astray = [
    "../out.txt",
    outside,
    "away/out.txt",
    ".git/config",
    ".gatekit/policy.json",
    ".claude/settings.json",
    ".",
  ];
  for (const path of astray) {
    await assertRejects(() => restore(projectOf(project), [file, { ...file, path }], []), /Cannot restore/);
  }
  const throughLink = [{ ...file, path: "new", symlink: true }, { ...file, path: "new/out.txt" }];
  await assertRejects(() => restore(projectOf(project), throughLink, []), /not a folder/);
  assertEquals([project.read("a.txt"), lstat(outside)], ["two", undefined]);

  await restore(projectOf(project), [{ ...file, path: outside }], [outside]);
  assertEquals(project.read(outside), "one");
  project.write({ [`.gatekit/undo/content/${file.hash}`]: "bad" });
  await assertRejects(() => restore(projectOf(project), [file], []), /content is damaged/);
});

Deno.test("undo keeps to its budget of size and age, and says what it cannot save", async () => {
  const filled = (kilobytes: number, byte: number) => new Uint8Array(kilobytes * 1024).fill(byte);
  using project = folder({ a: filled(400, 1), b: filled(400, 2), c: filled(400, 3), huge: filled(600, 4), d: "d" });
  await approvePolicy(project, { gates: { undo: { maxMegabytes: 1, keep: "1h" } } });
  const agent = agentWith(project, "undo");
  for (const name of ["a", "b", "c"]) await agent.tries(`rm ${name}`);
  assert(savesOf(project).length < 3 && !savedPaths(project).flat().includes("a"));
  assertEquals([...Deno.readDirSync(project.path(".gatekit/undo/content"))].length, savesOf(project).length);

  for (const { name } of [...Deno.readDirSync(project.path(".gatekit/undo/saves")), { name: "../usage.json" }]) {
    const path = `.gatekit/undo/saves/${name}`;
    project.write({ [path]: project.read(path).replace(/"(time|swept)":\d+/, '"$1":1') });
  }
  const { context, notice } = await agent.tries("rm huge d");
  for (const text of [context, notice]) assertMatch(text, /cannot bring back: huge\./);
  assertEquals(savedPaths(project), [["d"]]);
});

Deno.test("gatekit undo leaves every file whole when it is killed, and finishes when run again", async () => {
  const names = Array.from({ length: 40 }, (_, at) => `data/${at + 10}.txt`);
  const versions = (word: string) => Object.fromEntries(names.map((name) => [name, `${word} ${name}\n`.repeat(2000)]));
  const [old, current] = [versions("old"), versions("new")];
  using project = folder(old);
  await agentWith(project, "undo").does("rm -r data", () => project.write(current));
  const [{ id }] = savesOf(project);

  const options = { args: [...CLI.slice(1), "undo", id], cwd: project.root, clearEnv: true, env: project.env };
  using watcher = Deno.watchFs(project.path("data"));
  const child = new Deno.Command(CLI[0], { ...options, stdout: "null" }).spawn();
  const killed = (async () => {
    for await (const { kind } of watcher) if (kind === "rename") return Deno.kill(child.pid, "SIGKILL");
  })();
  await Promise.race([killed, child.status]);
  await child.status;
  assertEquals(names.filter((name) => ![old[name], current[name]].includes(project.read(name))), []);
  assertEquals(savesOf(project)[0].files.length, names.length);

  assertEquals((await gatekit(project, ["undo", id])).code, 0);
  assertEquals(names.filter((name) => project.read(name) !== old[name]), []);
  assertEquals([...Deno.readDirSync(project.path("data"))].length, names.length);
});
