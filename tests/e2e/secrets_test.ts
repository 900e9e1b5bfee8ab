import { GITHUB, SESSION } from "../secrets/fakes.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";

Deno.test("Claude Code's model sees masks in place of the secrets in Bash and Read output", async () => {
  // Only among a redactor's samples may a token be read.
  using project = repository({ ".gitignore": ".env\n", "tests/redact_test.ts": `connect("${GITHUB}");\n` });
  project.write({ ".env": `SESSION_SECRET=${SESSION}\n` }).git("config", "shop.session", SESSION);
  const turns = [bash("git config --list --local"), {
    tool: "Read",
    input: { file_path: project.path("tests/redact_test.ts") },
  }];
  const heardOf = (text: string) => [SESSION, GITHUB].filter((secret) => text.includes(secret));
  assertEquals(heardOf((await runClaude(project, { turns })).allText), [SESSION, GITHUB]);

  assertEquals((await gatekit(project, ["init", "--host", "claude"])).code, 0);
  const { results, allText } = await runClaude(project, { turns });
  assertMatch(results[0].text, /shop\.session=\[redacted\]/);
  assertMatch(results[1].text, /connect\("\[redacted\]"\)/);
  assertEquals(heardOf(allText), []);
});
