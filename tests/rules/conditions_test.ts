import { approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { assertJudges, edit, faultsOf, session, underRule, write } from "./support.ts";

/** A repository whose main branch is on its remote. */
function cloned(files: Record<string, string>): Sandbox {
  const project = repository(files);
  project.git("remote", "add", "origin", "../origin.git");
  project.git("update-ref", "refs/remotes/origin/main", "HEAD");
  return project;
}

Deno.test("`pushes` is about the branch that is updated, whichever is checked out", async () => {
  using project = cloned({ "package.json": '{"scripts": {"ship": "git push origin main"}}' });
  project.git("branch", "topic");
  const agent = await underRule(project, { pushes: ["main", "release/*"] });
  await assertJudges(agent, [
    "git push",
    "git push origin HEAD",
    "git switch topic && git push origin HEAD:main",
    "git push origin +topic:refs/heads/release/1",
    "git push --all",
    "git push origin :main",
    'git push -u origin "$(git branch --show-current)"',
    "npm run ship",
    "git clone ../origin.git copy && cd copy && git push origin main",
  ], [
    "git push origin topic",
    "git push origin main:topic",
    "git switch -c fix && git push -u origin HEAD",
    "git push --dry-run",
    "git push --tags",
    "git pull origin main",
  ]);
  assertMatch((await agent.tries("git push origin topic:main")).reason, /, which pushes to main\./);
  await assertJudges(await underRule(project, { runs: "git push --force", pushes: "main" }), ["git push -f"], [
    "git push",
    "git push -f origin topic",
  ]);
});

Deno.test("`removes` sees a match go, however it goes, and not one that moves", async () => {
  using project = repository({ "src/a.ts": "let a;\n// KEEP this\n", "src/b.ts": "let b;\n" });
  const agent = await underRule(project, { writes: "src", removes: "KEEP" });
  await assertJudges(agent, [
    edit("src/a.ts", "// KEEP this\n", ""),
    write("src/a.ts"),
    "sed -i /KEEP/d src/a.ts",
    "rm -r src",
    "git rm src/a.ts",
    "mv src/b.ts src/a.ts",
  ], [
    edit("src/a.ts", "this", "that"),
    "echo x >> src/a.ts",
    "mv src/a.ts src/c.ts",
    "git mv src lib",
    "rm src/b.ts",
    "generate > src/a.ts",
  ]);
  assertMatch((await agent.tries("rm src/a.ts")).reason, /This removes "KEEP" from src\/a.ts:2\./);
});

Deno.test("`says` finds a message however it is passed", async () => {
  using project = repository({ "bad.txt": "Fix\n\nBy a robot\n", "good.txt": "Fix\n" });
  await assertJudges(await underRule(project, { says: "robot" }), [
    "git commit -am Fix -m 'By a robot'",
    "git commit --message=robot",
    "git commit -F bad.txt",
    "git commit -F - < bad.txt",
    "cat bad.txt | git commit --file=-",
    "git commit -F <(echo robot)",
    "echo robot > good.txt && git commit -F good.txt",
    "git commit -m \"$(cat <<'EOF'\nFix\n\nBy a robot\nEOF\n)\"",
    'git commit -m "$TICKET by a robot"',
    "git commit -m Fix --trailer 'Helped-by: robot'",
    "git tag -a v1 -m robot",
    "gh pr create --title robot --body x",
    "gh pr -R a/b create -t x -F bad.txt",
    "gh issue comment 3 --body-file - <<EOF\nrobot\nEOF",
    "gh pr review 3 -c -b robot",
    "gh api repos/a/b/issues -f title=x -F body=@bad.txt",
    'echo \'{"body": "robot"}\' | gh api repos/a/b/issues --input -',
    "glab mr create -t x -d robot",
  ], [
    "git commit -F good.txt robot.ts",
    "git commit -F good.txt && echo robot > good.txt",
    "git commit -m Fix --author 'robot <r@example.com>'",
    "gh pr list --search robot",
    "gh pr create -t x -b y --head robot",
    "echo robot",
  ]);
});

Deno.test("demands on a message hold only for what is known of it", async () => {
  using project = repository();
  await assertJudges(await underRule(project, { runs: "gh pr", require: { sections: ["Summary", "Test plan"] } }), [
    "gh pr create -t x -b '## Summary\nx'",
    "gh pr create -t x",
  ], [
    "gh pr create -t x -b '## Summary\nx\n## Test plan\ny'",
    'gh pr create -t x -b "$(describe)"',
    "gh pr create --fill",
    "gh pr edit 3 --title x",
    "gh pr view",
  ]);
  const signed = await underRule(project, {
    runs: "git commit",
    require: { text: "^Signed-off-by:", subject: "^\\w+: " },
  });
  await assertJudges(signed, ["git commit -m 'a: b'", "git commit -sm b -m 'a: b'", 'git commit -m "b\n\n$(more)"'], [
    "git commit -sm 'a: b'",
    'git commit -m "$MESSAGE"',
    "git commit --amend --no-edit",
    "git commit --fixup HEAD -m b",
  ]);
});

Deno.test("`directory`, `env`, `piped` and `typed` are about the command itself", async () => {
  using project = repository({
    "package.json": '{"scripts": {"setup": "npm install"}}',
    "web/a.ts": "",
    "setup.sh": "npm install\n",
    "Makefile": "npm:\n\tnpm install\n",
  });
  const judges = async (rule: object, catches: string[], spares: string[]) =>
    assertJudges(await underRule(project, rule), catches, spares);
  await judges({ runs: "npm ci", directory: "." }, ["npm ci", "(cd web); npm ci"], [
    "cd web && npm ci",
    "npm ci --prefix web",
  ]);
  await judges({ runs: "pytest", except: { directory: "web" } }, ["pytest", "cd / && pytest"], ["cd web; pytest"]);
  await judges({ env: "HUSKY=0" }, ["HUSKY=0 git commit", "export HUSKY=0; git push"], [
    "HUSKY=1 git push",
    "echo HUSKY=0",
  ]);
  await judges({ runs: "jest", except: { env: "CI" } }, ["jest", "CI=1 ls; jest"], ["CI=1 jest", "env CI=true jest"]);
  await judges({ runs: "jest", piped: true }, ["jest | cat", "sudo jest 2>&1 | tee x"], [
    "jest",
    "ls | jest",
    "jest > x",
  ]);
  await judges(
    { runs: "npm run", piped: ["tail", "head"] },
    ["npm run setup | grep a | tail", "npm run x 2>&1 | head"],
    [
      "npm run setup | tee x; tail x",
    ],
  );
  const typed = [
    "npm i",
    "sudo npm install",
    "bash -c 'cd web && npm install'",
    "/usr/bin/env npm i",
    "sh <<E\nnpm i\nE",
  ];
  const scripted = ["pnpm run setup", "npm run setup", "sh setup.sh", "cat setup.sh | sh", ". ./setup.sh", "make npm"];
  await judges({ runs: "npm install", typed: true, directory: "**" }, typed, [...scripted, "cd $(mktemp -d) && npm i"]);
  await judges({ runs: "npm install", typed: false }, scripted, typed);
});

Deno.test("`byHand` spares generators, installers and deletes, and `commits` spares writing", async () => {
  using project = repository({ "gen/a.ts": "1\n", "package.json": '{"scripts": {"gen": "echo 2 > gen/a.ts"}}' });
  await assertJudges(await underRule(project, { writes: ["gen", "package-lock.json"], byHand: true }), [
    edit("gen/a.ts", "1", "2"),
    "sed -i s/1/2/ gen/a.ts",
    "echo 2 > package-lock.json",
    "python3 -c \"open('gen/a.ts', 'w').write('2')\"",
  ], ["npm run gen", "npm install left-pad", "protoc a.proto > gen/a.ts", "rm -rf gen", "git checkout HEAD~0 -- gen"]);
  await assertJudges(await underRule(project, { commits: "gen" }), ["echo 2 > gen/a.ts && git commit -am x"], [
    "echo 2 > gen/a.ts && git commit -m x",
    "git rm -r gen && git commit -m x",
  ]);
});

Deno.test("`field` narrows `input` to some of its keys", async () => {
  using project = repository();
  const described = { tool: "Bash", input: { command: "ls", description: "Look before the deploy" } };
  await assertJudges(await underRule(project, { input: "deploy", field: "command" }), ["deploy"], [described]);
});

Deno.test("`agent` and `worktree` tell who calls, and from where", async () => {
  using project = repository({ "a.ts": "" });
  const agent = await underRule(project, { group: "write", agent: "review*" });
  const by = async (type?: string) =>
    (await agent.tries(write("a.ts"), type ? { agent_id: "1", agent_type: type } : {})).verdict;
  assertEquals([await by("Reviewer"), await by("builder"), await by()], ["deny", "pass", "pass"]);

  project.git("worktree", "add", "-q", "trees/w1");
  await assertJudges(await underRule(project, { runs: "git commit", worktree: "main" }), ["git commit"], [
    "git -C trees/w1 commit",
  ]);
  await assertJudges(await underRule(project, { writes: "a.ts", worktree: "!main" }), [write("trees/w1/a.ts")], [
    write("a.ts"),
  ]);
});

Deno.test("`after` forbids a call only once another has been made", async () => {
  using project = repository();
  const agent = await underRule(project, { runs: "git commit --amend", after: "git push" });
  await assertJudges(agent, ["git push; git commit --amend"], ["git commit --amend && git push", "git commit --amend"]);
  await agent.does("git push | tail");
  await assertJudges(agent, ["git commit --amend"], ["git commit"]);
  await assertJudges(session(project), [], ["git commit --amend"]);
});

Deno.test("`require.companion` is due at the commit and the stop, for each new file", async () => {
  using project = repository({ "src/old.tsx": "1" });
  const agent = await underRule(project, { creates: "src", require: { companion: "{dir}/{name}.stories.{ext}" } });
  await agent.writes("src/old.tsx", "2");
  assertEquals((await agent.stops()).verdict, "pass");
  await agent.does("scaffold", () => project.write({ "src/[id].tsx": "1", "src/i.stories.tsx": "3" }));
  assertMatch((await agent.stops()).reason, /src\/\[id\].tsx needs src\/\[id\].stories.tsx, which does not exist/);
  await assertJudges(agent, ["git add -A && git commit -m x"], [
    "git commit -am x",
    "touch 'src/[id].stories.tsx' && git add -A && git commit -m x",
  ]);
  await agent.writes("src/[id].stories.tsx", "1");
  assertEquals((await agent.stops()).verdict, "pass");
});

Deno.test("`had` selects files by their old text", async () => {
  using project = repository({ "gen.go": "// DO NOT EDIT\na\n", "own.go": "a\n" });
  const agent = await underRule(project, { writes: "*.go", had: "DO NOT EDIT" });
  await assertJudges(agent, ["sed -i s/a/b/ gen.go", "echo b > gen.go", "rm gen.go"], [
    "echo '// DO NOT EDIT' >> own.go",
    "echo '// DO NOT EDIT' > new.go",
  ]);
});

Deno.test("`require.after` with `before` is owed anew by each change", async () => {
  using project = repository({ "api/a.proto": "1", "b.txt": "1" });
  const require = { after: "sort -u list", before: ["commit", "stop"] };
  const agent = await underRule(project.write({ list: "" }), { writes: "*.proto", require });
  await agent.writes("b.txt", "2");
  assertEquals((await agent.stops()).verdict, "pass");
  await assertJudges(agent, ["sort -u list && echo 2 > api/a.proto && git commit -am x"], [
    "echo 2 > api/a.proto && sort -u list && git commit -am x",
    "git commit -am x",
  ]);
  for (const text of ["2", "3"]) {
    await agent.writes("api/a.proto", text);
    await agent.does("sort -u list || true", () => {});
    await assertJudges(agent, ["git commit -am x"], ["git push", "sort -u list && git commit -am x"]);
    assertMatch((await agent.stops()).reason, /api\/a.proto has changed, and `sort -u list` has not succeeded since/);
    await agent.does("sort -u list", () => {});
    assertEquals((await agent.stops()).verdict, "pass");
  }
});

Deno.test("`require.change` before a push is about all that the branch changes", async () => {
  using project = cloned({ "src/a.ts": "1", "CHANGELOG.md": "1", "README.md": "1" });
  project.git("switch", "-qc", "topic");
  const agent = await underRule(project, { writes: "src", require: { change: "CHANGELOG.md", before: "push" } });
  await assertJudges(agent, ["echo 2 > src/a.ts && git commit -am x && git push"], [
    "echo 2 > src/a.ts && git commit -am x",
    "echo 2 > README.md && git commit -am x && git push",
  ]);
  await agent.writes("src/a.ts", "2");
  project.git("commit", "-qam", "x");
  await agent.writes("CHANGELOG.md", "2");
  await assertJudges(agent, ["git push origin topic"], ["git commit -am x && git push origin topic"]);
  assertEquals((await agent.stops()).verdict, "pass");
  project.git("commit", "-qam", "x");
  project.git("update-ref", "refs/remotes/origin/topic", "HEAD");
  await assertJudges(agent, [], ["echo 3 > src/a.ts && git commit -am x && git push origin topic"]);
});

Deno.test("`require.change` follows the journal, and its own notes when that is off", async () => {
  const rules = [{ id: "rule", writes: "schema.sql", require: { change: "migrations" } }];
  using project = await approvePolicy(repository({ "schema.sql": "1" }), { rules });
  project.git("switch", "-qc", "other");
  project.write({ "schema.sql": "2" });
  project.git("commit", "-qam", "x");
  const agent = session(project);
  await agent.does("git switch main", () => project.git("switch", "-q", "main"));
  assertEquals((await agent.stops()).verdict, "pass");
  await agent.does("alter-table", () => project.write({ "schema.sql": "3" }));
  await agent.does("save", () => project.git("commit", "-qam", "x"));
  assertEquals((await agent.stops()).verdict, "deny");

  const unjournaled = session(await approvePolicy(project, { rules, gates: { undo: "off" } }));
  await unjournaled.writes("schema.sql", "4");
  assertEquals((await unjournaled.stops()).verdict, "deny");
});

Deno.test("conditions that cannot go together are refused with the reason", async () => {
  const cases: [object, RegExp][] = [
    [{ pushes: "main", runs: "npm publish" }, /"pushes" holds only for git push/],
    [{ says: "x", writes: "src" }, /"says" is about a command/],
    [{ creates: "src", removes: "x" }, /"removes" is about a file that is written or deleted/],
    [{ runs: "npm test", require: { text: "x" } }, /a command with a message/],
    [{ writes: "src", require: { subject: "x" } }, /a command with a message/],
    [{ runs: "ls", env: "=1" }, /must be NAME or NAME=value/],
    [{ runs: "ls", scan: true }, /"scan" sees only changed files/],
    [{ writes: "src", require: { companion: "{stem}.test.ts" } }, /can hold only \{dir\}/],
    [{ agent: "reviewer" }, /it selects nothing/],
    [{ runs: "ls", source: { file: "CLAUDE.md" } }, /text/],
  ];
  for (const [rule, why] of cases) assertMatch((await faultsOf({ rules: [{ id: "a", ...rule }] })).join(), why);
  assertMatch((await faultsOf({ gates: { "package-manager": { use: "pnmp" } } })).join(), /"use" has "pnmp"/);
});

Deno.test("`require.checks` holds a command until they have passed on the files as they are", async () => {
  const rules = [{ id: "rule", runs: "gh pr create", require: { checks: "test" }, message: "Test first." }];
  using project = await approvePolicy(repository({ "a.ts": "1" }), { rules, checks: { test: { run: "true" } } });
  const agent = session(project);
  assertMatch((await agent.tries("gh pr create")).reason, /Test first\. .*verify test`[^`]*$/);
  await gatekit(project, ["verify"]);
  await assertJudges(agent, [], ["gh pr create"]);
  project.write({ "a.ts": "2" });
  await assertJudges(agent, ["gh pr create"], ["gh pr view"]);
});

Deno.test("a rule's examples can show every condition", async () => {
  const commit = "git commit -m x";
  const rules = [
    {
      pushes: "main",
      catches: [{ command: "git push", branch: "main" }, "git push origin HEAD:main"],
      spares: "git push",
    },
    { removes: "KEEP", catches: { write: "new.ts", was: "// KEEP", text: "" }, spares: { write: "new.ts", was: "a" } },
    { runs: "rm", agent: "!main", catches: { command: "rm a", agent: "reviewer" }, spares: "rm a" },
    { runs: commit, worktree: "main", catches: commit, spares: { command: commit, worktree: "w1" } },
    { runs: "rm", typed: false, catches: { command: "rm a", typed: false }, spares: "rm a" },
    { runs: "rm", typed: true, catches: "rm a", spares: { command: "rm a", typed: false } },
    { runs: "rm", after: "git push", catches: { command: "rm a", after: "git push" }, spares: "rm a" },
    { runs: "rm", directory: "web", catches: "cd web && rm a", spares: "rm a" },
    { commits: "dist", catches: `mkdir dist && touch dist/a && git add -f dist && ${commit}`, spares: "touch dist/a" },
    {
      creates: "*.tsx",
      require: { companion: "{dir}/{name}.test.tsx" },
      catches: { write: "web/A.tsx" },
      spares: "touch A.tsx A.test.tsx",
    },
    {
      writes: "src",
      require: { change: "NEWS", before: "push" },
      catches: { write: "src/a.ts" },
      spares: "touch src/a.ts NEWS",
    },
    { writes: "src", require: { change: "NEWS" }, catches: "touch src/a.ts", spares: { write: "src/a.ts" } },
  ].map((rule, at) => ({ id: `rule-${at}`, source: { file: "CLAUDE.md", text: "Never." }, ...rule }));
  using project = repository({ "gatekit.jsonc": JSON.stringify({ rules }) });
  assertMatch((await gatekit(project, ["test"])).stdout, /12 rules, 25 examples, 0 failures/);
});
