import { parseJsonc } from "../../lib/base/jsonc.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const FILES = { "package.json": '{"scripts": {"test": "node --test"}}', "CLAUDE.md": "", "GEMINI.md": "" };
const requireIn = (text: string) => (parseJsonc(text).value as { require?: unknown }).require;

Deno.test("at a terminal, the first init asks which hosts, checks, git hooks and strictness", async () => {
  using sandbox = repository(FILES);
  await using terminal = await Terminal.open(sandbox, [...CLI, "init"], { env: { PATH: "/usr/bin:/bin" } });
  const answers: [RegExp, string[]][] = [
    [/Guard Claude Code\?/, []],
    [/Guard Gemini CLI\?/, ["n"]],
    [/npm (run )?test\n.*Must they pass/, []],
    [/git's hooks\?/, ["y"]],
    [/cannot start\?/, ["y"]],
  ];
  for (const [question, keys] of answers) {
    await terminal.shows(question);
    await terminal.press(...keys, "Enter");
  }
  const screen = await terminal.shows(/exit: \d/);
  assertMatch(screen, /npm run approve[^]*exit: 0/);
  assertNotMatch(screen, /\.gemini/);
  assertEquals(requireIn(sandbox.read("gatekit.jsonc")), { stop: ["test"], push: ["test"] });
  assertMatch(
    sandbox.read(".git/hooks/pre-push") + sandbox.read(".claude/settings.local.json"),
    /gatekit[^]*onFailure/,
  );
});

Deno.test("without a terminal, init asks nothing and only proposes the checks", async () => {
  using sandbox = repository(FILES);
  assertMatch((await gatekit(sandbox, ["init", "--host", "claude"])).stdout, /Proposed checks: test/);
  const policy = sandbox.read("gatekit.jsonc");
  assertEquals([requireIn(policy), requireIn(policy.replace('// "require"', '"require"'))], [undefined, {
    stop: ["test"],
    push: ["test"],
  }]);
});
