import { assertEquals, assertMatch } from "../support/assert.ts";
import { hook, preToolUse } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { assertJudges, edit, underRule, write } from "./support.ts";

const FILES = {
  ".gitignore": "dist/\n",
  "src/gen/api.ts": "old\n",
  "src/app.ts": "app\n",
  "dist/app.js": "built\n",
  "draft/gen/api.ts": "new\n",
  "private/plan.txt": "merger\n",
  "AGENTS.md": "rules\n",
  "gen.sh": "echo new > src/gen/api.ts\n",
};

Deno.test("a rule's `writes` holds however the path is reached", async () => {
  using project = repository(FILES);
  Deno.symlinkSync("src/gen", project.path("shortcut"));
  await assertJudges(await underRule(project, { writes: "src/gen/**", except: { runs: "sh gen.sh" } }), [
    write(project.path("src/gen/new.ts")),
    edit("src/gen/api.ts", "old", "new"),
    { tool: "mcp__files__write_file", input: { path: "src/gen/api.ts", content: "" } },
    "echo x >> src/gen/api.ts",
    "cd src/gen && sed -i s/old/new/ api.ts",
    "echo x | tee shortcut/api.ts",
    "ln -s src/gen/api.ts link && echo x > link",
    "cp src/app.ts src/gen/",
    "cp -r draft/gen src",
    "cp -r draft/. src",
    "mv src/gen/api.ts src/",
    "mv src lib",
    "rm -rf src",
    "rm -rf src/gen",
    "rm -rf ../shop",
    "find . -name '*.ts' -delete",
    "touch src/gen/new.ts",
    'echo x > "src/gen/$NAME.ts"',
  ], [
    { tool: "Read", input: { file_path: "src/gen/api.ts" } },
    write("src/generic.ts"),
    write("other/src/gen/api.ts"),
    "cp src/gen/api.ts src/copy.ts",
    "cp -r private src",
    "rm shortcut",
    "rm -rf dist draft",
    "mkdir -p src && touch src",
    "echo 'src/gen/api.ts' > list.txt",
    "./gen.sh",
  ]);
});

Deno.test("a rule's paths may be links, lie outside the project, or be in another worktree", async () => {
  using project = repository(FILES);
  Deno.symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  project.git("worktree", "add", "-q", "trees/fix");
  const agent = await underRule(project, { writes: ["CLAUDE.md", "~/.profile", "/src/gen", "*.js"] });
  await assertJudges(agent, [
    "echo x >> CLAUDE.md",
    "echo x >> AGENTS.md",
    "echo x >> ~/.profile",
    "cd trees/fix && rm src/gen/api.ts",
    "rm dist/app.js",
  ], ["echo x > ~/notes.js", "rm -rf dist"]);
  const inTree = await agent.tries("rm src/gen/api.ts", { cwd: project.path("trees/fix") });
  assertMatch(inTree.reason, /^\[rule\] This deletes src\/gen\/api.ts\./);
});

Deno.test("`reads`, `creates` and `deletes` each hold for their own kind of access", async () => {
  using project = repository(FILES);
  await assertJudges(await underRule(project, { reads: "private" }), [
    { tool: "Read", input: { file_path: "private/plan.txt" } },
    "head private/*",
    "grep -r merger .",
  ], ["grep -r old .", "ls private", "echo x > private/new.txt"]);
  await assertJudges(await underRule(project, { creates: "src" }), ["touch src/new.ts", "cp -r private src"], [
    "echo x > src/app.ts",
    "rm src/app.ts",
  ]);
  await assertJudges(await underRule(project, { deletes: "src/gen" }), ["mv src/gen/api.ts .", "rm -r src"], [
    "echo x > src/gen/api.ts",
  ]);
  await assertJudges(await underRule(project, { runs: "sed", writes: "src" }), ["sed -i s/a/b/ src/app.ts"], [
    "sed -i s/a/b/ AGENTS.md; echo x > src/app.ts",
  ]);
});

Deno.test("a place that the hook cannot look at is judged by its path", async () => {
  using project = repository(FILES);
  Deno.symlinkSync("loop", project.path("loop"));
  await underRule(project, { reads: ["private", "/proc/version"] });
  const { reason } = await hook(project, preToolUse(project, "cat loop /proc/cpuinfo /proc/version"));
  assertEquals(reason.match(/^\[rules?\] [^.]*/gm), ["[rule] This reads /proc/version"]);
});

Deno.test("a move to other commits passes, and text from history is not added", async () => {
  using project = repository(FILES);
  project.git("switch", "-qc", "topic");
  project.write({ "src/gen/api.ts": "eval(1)\n" }).commit().git("switch", "-q", "main");
  const restore = ["git checkout topic -- src", "git checkout topic src/gen/api.ts", "git restore -s topic ."];
  const move = ["git switch topic", "git checkout topic", "git checkout -b fix topic", "git merge topic"];
  await assertJudges(await underRule(project, { writes: "src/gen" }), restore, move);
  await assertJudges(await underRule(project, { adds: "eval" }), [], [...restore, ...move]);
});
