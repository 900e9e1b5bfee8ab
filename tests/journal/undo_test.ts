import { lstat } from "../../lib/base/files.ts";
import { targetsFor } from "../../lib/journal/saves.ts";
import { LINK } from "../../lib/journal/step.ts";
import { SESSION } from "../secrets/fakes.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { CLI, gatekit, hook, preToolUse } from "../support/process.ts";
import { folder, shop } from "../support/sandbox.ts";
import { journalOf, prompt, remove, saves } from "./support.ts";

Deno.test("undo saves what git does not hold, and no build output", async () => {
  using project = await shop();
  const agent = agentWith(project, "undo", "secret-write");
  const cases: [string, string[]][] = [
    ["rm -rf src/api dist", ["src/api/auth.ts", "src/api/routes.ts"]],
    ["git checkout -- src/cart.ts src/index.ts", ["src/cart.ts"]],
    ["git clean -fd tests", ["tests/checkout.test.ts"]],
    ["sed -i s/a/b/ .env", [".env"]],
    ["mv notes/todo.txt notes/ideas.md", ["notes/ideas.md"]],
    ["rm ~/Documents/taxes.txt", [`${project.home}/Documents/taxes.txt`]],
    ["rm -rf dist node_modules debug.log README.md", []],
    ["echo x > dist/index.js", []],
    ["echo x >> src/cart.ts; echo x > new.txt; mv notes ideas", []],
    ["cp .env src/cart.ts", []],
  ];
  for (const [command, expected] of cases) {
    await agent.tries(command);
    const files = (await saves(project)).flatMap(({ files }) => files);
    await agent.stops();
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
  const listed = JSON.parse((await gatekit(project, ["undo", "--json"])).stdout);
  await gatekit(project, ["undo", listed.saves[1].id]);
  assertEquals(Deno.readFileSync(project.path("notes/é x.bin")), new Uint8Array([0, 255, 7]));
  assertEquals(lstat(project.path("notes/run.sh"))!.mode! & 0o777, 0o751);
  assertEquals(Deno.readLinkSync(project.path("notes/link")), "run.sh");

  assertMatch(
    (await gatekit(project, ["undo", "../a.txt"], { cwd: "notes" })).stdout,
    /Restored a\.txt as it was [\d.]+s ago/,
  );
  assertEquals(project.read("a.txt"), "one");
  await gatekit(project, ["undo", "latest"]);
  assertEquals(project.read("a.txt"), "two");
  const missing = await gatekit(project, ["undo", "b.txt"]);
  assertEquals([missing.code, missing.stderr.split("\n")[0]], [1, 'gatekit: Nothing is saved under "b.txt".']);
});

Deno.test("undo changes nothing when a record would send a file astray, or content is damaged", async () => {
  using project = folder({ "a.txt": "one" });
  await agentWith(project, "undo").writes("a.txt", "two");
  const [file] = (await saves(project))[0].files, outside = `${project.home}/out.txt`;
  const plan = (files: typeof file[], named: string[] = []) =>
    targetsFor(journalOf(project), project.root, files, named);
  Deno.symlinkSync(project.home, project.path("away"));
  for (
    const path of [
      "../out.txt",
      outside,
      "away/out.txt",
      ".git/config",
      ".gatekit/policy.json",
      ".claude/settings.json",
      ".",
    ]
  ) {
    await assertRejects(() => plan([file, { ...file, path }]), /Cannot restore/);
  }
  const link = { ...file, path: "new", version: { ...file.version, mode: LINK } };
  await assertRejects(() => plan([link, { ...file, path: "new/out.txt" }]), /not a folder/);
  project.write({ [`.gatekit/journal/content/${file.version.id}`]: "bad" });
  await assertRejects(() => plan([file]), /content is damaged/);
});

Deno.test("undo restores a file outside the project by its path, and what a call moved and then deleted", async () => {
  using project = folder({ "a.txt": "a" });
  const outside = `${project.home}/taxes/2025.txt`, agent = agentWith(project.write({ [outside]: "owed" }), "undo");
  await agent.does("rm -r ~/taxes", () => remove(project, `${project.home}/taxes`));
  await agent.does("mv a.txt b.txt && rm b.txt", () => remove(project, "a.txt"));
  assertEquals((await gatekit(project, ["undo", outside, "a.txt"])).code, 0);
  assertEquals([project.read(outside), project.read("a.txt")], ["owed", "a"]);
});

Deno.test("undo keeps to its limits of age and number, and says what it cannot save", async () => {
  using project = folder({ a: "a", b: "bb", c: "ccc" });
  await approvePolicy(project, { gates: { undo: { maxFiles: 2, keep: "1h" } } });
  const agent = agentWith(project, "undo");
  const { context, notice } = await agent.tries("rm a b c");
  for (const text of [context, notice]) assertMatch(text, /cannot bring back: c\./);
  remove(project, "a", "b", "c");
  await agent.stops();
  assertEquals((await saves(project))[0].files.map(({ path }) => path), ["a", "b"]);

  for (const path of [".gatekit/journal/log.jsonl", ".gatekit/journal/state.json"]) {
    project.write({ [path]: project.read(path).replace(/"(time|swept)":\d+/g, '"$1":1') });
  }
  // The prompt also saves the policy file, for which there was no room.
  await prompt(agent);
  assertEquals(await saves(project), []);
  assertEquals([...Deno.readDirSync(project.path(".gatekit/journal/content"))].length, 1);
});

Deno.test("gatekit undo leaves every file whole when it is killed, and finishes when run again", async () => {
  const names = Array.from({ length: 40 }, (_, at) => `data/${at + 10}.txt`);
  const versions = (word: string) => Object.fromEntries(names.map((name) => [name, `${word} ${name}\n`.repeat(2000)]));
  const [old, current] = [versions("old"), versions("new")];
  using project = folder(old);
  await agentWith(project, "undo").does("rm -r data", () => project.write(current));
  const [{ id }] = await saves(project);

  const options = { args: [...CLI.slice(1), "undo", id], cwd: project.root, clearEnv: true, env: project.env };
  using watcher = Deno.watchFs(project.path("data"));
  const child = new Deno.Command(CLI[0], { ...options, stdout: "null" }).spawn();
  const killed = (async () => {
    for await (const { kind } of watcher) if (kind === "rename") return Deno.kill(child.pid, "SIGKILL");
  })();
  await Promise.race([killed, child.status]);
  await child.status;
  assertEquals(names.filter((name) => ![old[name], current[name]].includes(project.read(name))), []);

  assertEquals((await gatekit(project, ["undo", id])).code, 0);
  assertEquals(names.filter((name) => project.read(name) !== old[name]), []);
  assertEquals([...Deno.readDirSync(project.path("data"))].length, names.length);
  await gatekit(project, ["undo", "latest"]);
  assertEquals(names.filter((name) => project.read(name) !== current[name]), []);
});
