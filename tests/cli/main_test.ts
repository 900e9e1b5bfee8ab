import { VERSION } from "../../lib/base/version.ts";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { commandHelp } from "../../lib/cli/help.ts";
import { approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

Deno.test("a wrong call exits 2 and suggests the right one", async () => {
  using sandbox = repository();
  const calls: [string[], RegExp][] = [
    [["docter"], /Did you mean "doctor"\?/],
    [["init", "--stritc"], /Did you mean "--strict"\?/],
    [["init", "--host", "clod"], /Use one of: claude/],
    [["init", "--host"], /needs a value/],
    [["doctor", "now"], /does not take "now"/],
    [["explain", "git", "clean", "-fd"], /Put the command in quotes/],
    [["--json", "status"], /A command must come before --json/],
  ];
  await Promise.all(calls.map(async ([args, message]) => {
    const { code, stderr } = await gatekit(sandbox, args);
    assertEquals(code, 2);
    assertMatch(stderr, message);
  }));
});

Deno.test("--version gives the package's version", async () => {
  using sandbox = repository();
  assertEquals(VERSION, JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/deno.json`)).version);
  assertEquals((await gatekit(sandbox, ["--version"])).stdout, `gatekit ${VERSION}\n`);
});

Deno.test("every command has help with an example of itself", async () => {
  for (const [name, { load }] of Object.entries(COMMANDS)) {
    assert(commandHelp(name, (await load()).command).join("\n").includes(`Examples:\n  gatekit ${name}`), name);
  }
});

Deno.test("explain prints effects, findings and the decision, and records nothing", async () => {
  using sandbox = repository({ "tidy.sh": "rm -r notes" }).write({ "notes/a.md": "mine" });
  const [text, json] = await Promise.all([
    gatekit(sandbox, ["explain", "sh tidy.sh"]),
    gatekit(sandbox, ["explain", "--json", "echo hi > new.txt"]),
  ]);
  assertMatch(text.stdout, /deletes +notes\n[^]*deny \[lost-work\].*notes\/a\.md[^]*Decision: deny/);
  const { effects, decision } = JSON.parse(json.stdout);
  assertEquals([text.code, json.code, effects.writes, decision], [1, 0, [sandbox.path("new.txt")], "pass"]);
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), "?? notes/");
});

Deno.test("demo stops the harmful calls, runs the others and keeps the work", async () => {
  using sandbox = repository();
  const { code, stdout, stderr } = await gatekit(sandbox, ["demo"]);
  assertEquals(code, 0, stdout + stderr);
  assertMatch(
    stdout,
    /git reset --hard\n✗ stopped \[lost-work\][^]*rm -rf dist\n✓ passed[^]*deleted notes[^]*Restored notes[^]*5 of 9 calls were stopped/,
  );
});

Deno.test("explain says that it passes over an edit, and keeps its exit code when nobody reads it", async () => {
  using sandbox = await approvePolicy(repository(), {});
  sandbox.write({ "gatekit.jsonc": '{"gates": {"skip-hooks": "off"}}' });
  const { code, stderr } = await sandbox.run([
    "bash",
    "-o",
    "pipefail",
    "-c",
    '"$@" | true',
    "-",
    ...CLI,
    "explain",
    "git commit -n",
  ]);
  assertEquals(code, 1);
  assertMatch(stderr, /^gatekit\.jsonc has changed\. .*\n$/);
});

Deno.test("commands refuse a policy that a newer gatekit stored, and change nothing", async () => {
  const newer = '{"version":99}';
  using sandbox = repository().write({ ".git/gatekit/latest.json": newer });
  await Promise.all([["init"], ["doctor"], ["explain", "ls"], ["git-hook", "pre-commit"]].map(async (args) => {
    const { code, stdout, stderr } = await gatekit(sandbox, args);
    assertEquals(code, 1, args[0]);
    assertMatch(stdout + stderr, /^.*latest\.json was written by a newer gatekit.*\sUpgrade gatekit.*\n$/);
  }));
  assertEquals([sandbox.git("status", "--porcelain", "--ignored"), sandbox.read(".git/gatekit/latest.json")], [
    "",
    newer,
  ]);
});
