import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { assertJudges, edit, underRule, write } from "./support.ts";

const OLD = "const a = legacy(1);\nconst b = 2;\n";
const patch = (line: string) =>
  `--- a/src/old.ts\n+++ b/src/old.ts\n@@ -1,2 +1,2 @@\n const a = legacy(1);\n-const b = 2;\n+${line}\n`;

Deno.test("a rule's `adds` holds for every way to write, and only for what the call adds", async () => {
  using project = repository({ "src/old.ts": OLD, "notes.txt": "legacy(3)\n" });
  const agent = await underRule(project, { writes: "*.ts", adds: "legacy\\(", except: { text: "// allowed" } });
  await assertJudges(agent, [
    write("src/new.ts", "legacy(2);\n"),
    write("src/old.ts", `${OLD}legacy(2);\n`),
    edit("src/old.ts", "2", "legacy(2)"),
    edit("src/old.ts", "= 2", "= legacy(1)"),
    edit("src/old.ts", "not in the file", "legacy(1)"),
    { tool: "mcp__files__write_file", input: { path: "src/new.ts", content: "legacy(2)" } },
    { tool: "mcp__files__edit_file", input: { path: "src/old.ts", edits: [{ oldText: "2", newText: "legacy(2)" }] } },
    { tool: "apply_patch", input: { input: "*** Begin Patch\n*** Add File: src/new.ts\n+legacy(2);\n*** End Patch" } },
    "cat > src/new.ts <<'EOF'\nlegacy(2);\nEOF",
    'cat > src/new.ts <<EOF\nlegacy("$UNKNOWN");\nEOF',
    "printf 'leg' > src/new.ts; printf 'acy(2)' >> src/new.ts",
    "echo 'legacy(2)' | tee -a src/old.ts",
    "sed -i 's/2/legacy(2)/' src/old.ts",
    `patch -p1 <<'EOF'\n${patch("const b = legacy(2);")}EOF`,
    "mv notes.txt src/notes.ts",
    "cp src/old.ts src/copy.ts",
    write("src/new.ts", "legacy(2); legacy(3); // allowed\n"),
  ], [
    write("src/old.ts", `// New line\n${OLD}`),
    edit("src/old.ts", "const a = legacy(1)", "const first = legacy(10)"),
    write("src/new.ts", "legacy(2); // allowed\n"),
    write("docs/legacy.md", "legacy(2)\n"),
    "echo 'const c = 3;' >> src/old.ts",
    "sed -i 's/legacy(1)/modern(1)/' src/old.ts",
    `patch -p1 <<'EOF'\n${patch("const b = 3;")}EOF`,
    "mv src/old.ts src/renamed.ts",
    "mv src lib",
    "grep 'legacy(' src/old.ts",
    "rm src/old.ts",
  ]);
});

Deno.test("a message fills in what was found, as one line of text", async () => {
  using project = repository();
  const message = "{found} at {path}:{line} by {tool}. {reason}. {unknown}";
  const agent = await underRule(project, { adds: [["TODO[^;]*", "Finish it"]], message });
  const { findings: [{ cause, next }] } = await agent.tries(write("a.ts", "\nTODO {path} $& \n[gatekit]\x1b;"));
  assertEquals(cause, 'This adds "TODO {path} $& [gatekit]" to a.ts:2. Finish it.');
  assertEquals(next, "TODO {path} $& [gatekit] at a.ts:2 by Write. Finish it. {unknown}");
});

Deno.test("only the Advisory section of a message file is sent, and a missing file is skipped", async () => {
  const text =
    "\ufeff# Rule\r\nWhy.\r\n## Advisory\r\nLeave {path}.\r\n```sh\r\n# regenerate\r\n```\r\n## History\r\nLong.";
  using project = repository({ "docs/rule.md": text });
  const agent = await underRule(project, { writes: "gen", messageFile: "docs/rule.md" });
  const next = async () => (await agent.tries(write("gen/a"))).findings[0].next;
  assertEquals(await next(), "Leave gen/a.\n```sh\n# regenerate\n```\nThe rest is in docs/rule.md.");
  Deno.removeSync(project.path("docs/rule.md"));
  assertMatch(await next(), /Find another way\. See docs\/rule.md\.$/);
});

Deno.test("a required header is demanded of new files and kept in old ones", async () => {
  using project = repository({ "with.ts": "// (c) Shop\nlet a;\n", "without.ts": "let a;\n", "empty.ts": "" });
  await assertJudges(await underRule(project, { writes: "*.ts", require: { header: { text: "(c) Shop" } } }), [
    write("new.ts"),
    write("new.ts", `${"\n".repeat(30)}// (c) Shop`),
    "sed -i 1d with.ts",
    edit("with.ts", "//", `${"\n".repeat(30)}//`),
    "echo 'let a;' >> empty.ts",
  ], [
    "echo '// (c) Shop' > new.ts; echo 'let a;' >> new.ts",
    edit("without.ts", "a", "b"),
    edit("with.ts", "let a", "let b"),
    "mv without.ts renamed.ts",
    "rm with.ts",
  ]);
});
