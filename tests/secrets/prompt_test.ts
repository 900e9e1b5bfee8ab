import { approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { GITHUB, SESSION } from "./fakes.ts";
import { agentWith } from "./verdicts.ts";

Deno.test("secret-prompt", async (t) => {
  using project = repository({
    ".gitignore": ".env\n",
    ".env.example": "SESSION_SECRET=\n",
    "web/.env.ci": "PORT=1\n",
  });
  project.write({ ".env": `SESSION_SECRET=${SESSION}\n`, "my notes.md": GITHUB, [`${project.home}/.npmrc`]: GITHUB });
  const agent = agentWith(project, "secret-prompt");
  const says = (prompt: string) => agent.send("UserPromptSubmit", { prompt });

  await t.step("warns the person and the model of an attached file with secrets", async () => {
    for (const mention of ["@.env", "(@./.env).", "@.env#L1-2", '@"my notes.md"', "@my\\ notes.md", "@~/.npmrc"]) {
      const { verdict, notice, context } = await says(`Why does ${mention} not load?`);
      assertEquals([mention, verdict], [mention, "warn"]);
      assertMatch(notice, /The prompt attaches .*, which holds .*consider replacing it/);
      assertNotMatch(notice + context, new RegExp(`${SESSION}|${GITHUB}`));
    }
  });

  await t.step("says nothing of other mentions", async () => {
    assertEquals((await says("See .env, sam@.env, @.env.example, @web/.env.ci, @web, @sam, @ and @std/fs")).answer, {});
  });

  await t.step("holds the prompt back in deny mode", async () => {
    await approvePolicy(project, { gates: { "secret-prompt": "deny" } });
    assertMatch((await says("Fix @.env")).reason, /without the @/);
  });
});
