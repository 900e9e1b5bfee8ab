import { coverageOf } from "../../lib/cli/suggest/coverage.ts";
import { suggestRules } from "../../lib/cli/suggest/drafts.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { folder, repository } from "../support/sandbox.ts";
import { assertVerdicts, written } from "./support.ts";

Deno.test("permission lists become rules that stop what they name, and no more", async () => {
  const deny = ["Bash(npm publish:*)", "Bash(make clean)", "Read(notes.txt)", "Edit(/docs/**)", "mcp__db", "Odd(x)"];
  deny.push("Bash(ls ~/*)");
  const permissions = { deny: [...deny, "WebFetch(domain:a.example)"], ask: ["Bash(git push *)"], allow: ["Bash(ls)"] };
  using sandbox = repository({ ".claude/settings.json": JSON.stringify({ permissions }), "a/notes.txt": "" });
  assertEquals((await written(sandbox)).left.map(({ statement }) => statement.text), ["deny: Odd(x)"]);
  await assertVerdicts(sandbox, [
    ["cd a && npm publish --tag next", "deny"],
    ["make clean", "deny"],
    ["ls ~/a", "deny"],
    ["make clean docs", "pass"],
    ["cat a/notes.txt", "deny"],
    ["mkdir docs && touch docs/a.md", "deny"],
    ["mkdir a/docs && touch a/docs/a.md", "pass"],
    [{ tool: "mcp__db__list", input: {} }, "deny"],
    [{ tool: "WebFetch", input: { url: "https://a.example/x" } }, "deny"],
    [{ tool: "WebFetch", input: { url: "https://aXexample/x", prompt: "https://a.example" } }, "pass"],
    ["git push origin topic", "ask"],
  ]);
});

Deno.test("drafts on code and commands stop what their sentences forbid, and spare what they recommend", async () => {
  const rules = [
    "Always go through `uv` - never invoke bare `python`.",
    "Never edit generated files by hand.",
    "Never import `Optional` from `typing`.",
    "No em dashes in comments.",
    "Pin actions to a full commit SHA.",
    "Never add AI attribution to commits.",
  ];
  using sandbox = repository({ "AGENTS.md": rules.map((rule) => `- ${rule}\n`).join(""), "a.py": "# @generated\n" });
  assertEquals((await written(sandbox)).left, []);
  await assertVerdicts(sandbox, [
    ["python b.py", "deny"],
    ["uv run python b.py", "pass"],
    ["echo x >> a.py", "deny"],
    ["echo 'from typing import Any, Optional' > b.py", "deny"],
    ["echo 'from typing import Any' > b.py", "pass"],
    ["echo '# a — b' > b.py", "deny"],
    [`echo 'dash = "—"' > b.py`, "pass"],
    ["mkdir .github && echo 'uses: a/b@v1' > .github/a.yml", "deny"],
    ["mkdir .github && echo 'uses: ./local' > .github/a.yml", "pass"],
    ["git commit --allow-empty -m Fix -m 'Co-Authored-By: Claude <a@example.com>'", "deny"],
    ["git commit --allow-empty -m Fix -m 'Co-Authored-By: Ann <a@example.com>'", "pass"],
  ]);
});

Deno.test("hookify's files become rules, and those that cannot are listed", async () => {
  const rule = (name: string, rest: string) => ({
    [`.claude/hookify.${name}.local.md`]: `---\nname: ${name}\n${rest}\n---\nNo.`,
  });
  using sandbox = repository({
    ...rule("deploy", 'event: bash\npattern: "make\\s+deploy"\naction: block'),
    ...rule(
      "log",
      "event: file\nconditions:\n  - field: file_path\n    pattern: \\.ts$\n  - field: new_text\n    operator: contains\n    pattern: log(",
    ),
    ...rule("off", "enabled: false\nevent: bash\npattern: ls"),
    ...rule("slow", "event: bash\npattern: (a+)+$"),
    ...rule("stop", "event: stop\npattern: x"),
  });
  assertEquals((await written(sandbox)).left.map(({ statement }) => statement.text.split(":")[0]), [
    "off",
    "slow",
    "stop",
  ]);
  await assertVerdicts(sandbox, [
    ["MAKE  deploy", "deny"],
    [{ tool: "Bash", input: { command: "ls", description: "before make deploy" } }, "pass"],
    ["echo 'log(1)' > a.ts", "warn"],
    ["echo 'log(1)' > a.md", "pass"],
  ]);
});

Deno.test("imports, links and odd encodings are read once, and what cannot be read is named", async () => {
  const utf16 = (text: string) =>
    new Uint8Array(new Uint16Array([...`\ufeff${text}`].map((char) => char.charCodeAt(0))).buffer);
  using sandbox = folder({
    "AGENTS.md": "@docs/rules.md\n\n@gone.md\n\nSee @../../outside.md",
    "docs/rules.md": utf16("@../AGENTS.md\r\n\r\nDon’t run `make x`.\r\n\r\n絶対に `make y` を実行しないでください。"),
    "../../outside.md": "Never run `make z`.",
    "GEMINI.md": new Uint8Array([137, 80, 78, 71, 0, 0]),
    ".claude/settings.json": "{",
    ".claude/rules/a.md": "---\npaths: [a\n---\nNever run `make z`.",
    "node_modules/a/CLAUDE.md": "Never run `make z`.",
  });
  Deno.symlinkSync("AGENTS.md", sandbox.path("CLAUDE.md"));
  const { read, skipped, drafts, left } = await suggestRules(projectOf(sandbox));
  assertEquals(read, ["AGENTS.md", "docs/rules.md"]);
  assertEquals(skipped.map(({ file }) => file.split("/").at(-1)).sort(), [
    "GEMINI.md",
    "a.md",
    "gone.md",
    "outside.md",
    "settings.json",
  ]);
  assertEquals(drafts.map(({ rule, from }) => [rule.runs, from[0].line]), [["make x", 3]]);
  assertEquals(left.map(({ statement: { file, line } }) => `${file}:${line}`), ["AGENTS.md:5", "docs/rules.md:5"]);
});

Deno.test("suggest prints, --write keeps every comment and waits, and a broken policy is left alone", async () => {
  const policy =
    '// ours\r\n{\r\n\t"rules": [\r\n\t\t{ "id": "no-make-x", "runs": "a" }, // why\r\n\t], /* end */\r\n}\r\n';
  using sandbox = await approvePolicy(repository({ "CLAUDE.md": "Never run `make x`. Keep it simple." }), policy);
  assertMatch(
    (await gatekit(sandbox, ["suggest", "--brief"])).stdout,
    /suggest --write[^]*replay[^]*CLAUDE\.md:1: "Keep it simple\."/,
  );
  assertEquals(sandbox.read("gatekit.jsonc"), policy);
  const { rules } = JSON.parse((await gatekit(sandbox, ["suggest", "--write", "--json"])).stdout);
  assertEquals([rules[0].id, rules[0].source], ["no-make-x-2", { file: "CLAUDE.md", text: "Never run `make x`." }]);
  assertEquals(sandbox.read("gatekit.jsonc").replace(/\r\n\t\t\{\r\n[^]*\r\n\t\t\},/, ""), policy);
  assertEquals((await new Agent(sandbox).tries("make x")).verdict, "pass");
  assertEquals((await suggestRules(projectOf(sandbox))).drafts, []);

  const { code, stderr } = await gatekit(sandbox.write({ "gatekit.jsonc": "{ broken" }), ["suggest", "--write"]);
  assertEquals([code, sandbox.read("gatekit.jsonc")], [1, "{ broken"]);
  assertMatch(stderr, /gatekit\.jsonc:1/);
});

Deno.test("coverage follows a sentence from advice to a gate that fired, and sees it change or go", async () => {
  const text = "- Never run `make x`\n- Never run `docker push`\n- Never commit secrets\n- Keep it simple";
  using sandbox = repository({ "CLAUDE.md": text });
  const statuses = async () =>
    (await coverageOf(projectOf(sandbox))).rules.map(({ status, gates }) =>
      [status, ...gates.map(({ fired }) => fired)].join(" ")
    );
  assertEquals(await statuses(), ["advice", "advice", "enforced 0", "advice"]);
  await written(sandbox);
  assertEquals(await statuses(), ["waiting 0", "waiting 0", "enforced 0", "advice"]);
  await assertVerdicts(sandbox, [["make x", "deny"], ["make x y", "deny"]]);
  sandbox.write({ "CLAUDE.md": text.replace("- Never run", "1. **Never**\n   run") });
  assertEquals(await statuses(), ["enforced 2", "enforced 0", "enforced 0", "advice"]);

  sandbox.write({ "CLAUDE.md": "- Never run `make x` on Fridays" });
  const { code, stdout } = await gatekit(sandbox, ["coverage"]);
  assert(code === 1, stdout);
  assertMatch(stdout, /no-make-x: its sentence has changed[^]*on Fridays[^]*no-docker-push: its sentence is gone/);
});
