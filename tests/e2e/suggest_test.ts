import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { againstModel, bash, claudeProgram, DUMMY_KEY, runClaude } from "./support/claude.ts";
import { Terminal } from "./support/terminal.ts";

const FILES = { "CLAUDE.md": "- Do not edit `vendor/`.\n- Keep functions short.\n", "vendor/lib.js": "theirs\n" };

Deno.test("in Claude Code, a sentence of CLAUDE.md stops a call once the dialog has approved it", async () => {
  using sandbox = repository(FILES);
  assertMatch((await gatekit(sandbox, ["init", "--host", "claude"])).stdout, /Found 2 written rules in CLAUDE\.md/);
  sandbox.write({
    [`${sandbox.home}/.claude.json`]: JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY] },
      projects: { [sandbox.root]: { hasTrustDialogAccepted: true } },
    }),
  });
  const turns = [
    bash(".gatekit/gatekit suggest --write"),
    bash("echo before >> vendor/lib.js"),
    bash(".gatekit/gatekit request policy"),
    bash("echo after >> vendor/lib.js"),
    "The turn is over.",
  ];
  const claude = [await claudeProgram(), "Go.", "--permission-mode", "default", "--allowedTools", "Bash"];
  const session = againstModel(sandbox, { turns }, claude);
  await using terminal = await Terminal.open(sandbox, session.words, { env: session.env });
  assertMatch(await terminal.shows(/Do you want to proceed/), /Put gatekit\.jsonc into force[^]*vendor/);
  await terminal.press("Enter");
  await terminal.shows(/The turn is over/);
  await terminal.press("/exit", "Enter");
  await terminal.shows(/exit: \d/);

  assertEquals(sandbox.read("vendor/lib.js"), "theirs\nbefore\n");
  const results = session.heard().flatMap(({ result }) => result ?? []);
  assertMatch(results.at(-1)!.text, /no-edit-vendor[^]*CLAUDE\.md says: Do not edit `vendor\/`/);
  assertMatch((await gatekit(sandbox, ["coverage"])).stdout, /no-edit-vendor \(deny\), fired once/);
});

Deno.test("Claude Code loads the plugin's skill, whose command prints the brief", async () => {
  using sandbox = repository(FILES);
  const args = ["--plugin-dir", CHECKOUT];
  const { allText } = await runClaude(sandbox, { prompt: "/gatekit:draft-rules", args, turns: ["Done."] });
  const command = /^deno run .* suggest --brief$/m.exec(allText)![0];
  assertNotMatch(command, /CLAUDE_PLUGIN_ROOT/);
  const { results } = await runClaude(sandbox, { args, turns: [bash(command), "Done."] });
  assertMatch(results[0].text, /request policy[^]*CLAUDE\.md:2: "Keep functions short\."/);
});
