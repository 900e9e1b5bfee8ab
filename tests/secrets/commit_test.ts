import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository, shop } from "../support/sandbox.ts";
import { GITHUB, SESSION, STRIPE } from "./fakes.ts";
import { agentWith, assertVerdicts, lines, remedyIn } from "./verdicts.ts";

Deno.test("secret-commit judges what git would really take", async (t) => {
  using project = await shop();
  const agent = agentWith(project, "secret-commit");

  await t.step("follows files that the same call makes or stops ignoring", async () => {
    await assertVerdicts(
      agent,
      "deny",
      lines`
      git add .env
      git add -f .env.local
      git add -Af
      git stage -f .env
      cd src && git add -f ../.env
      git -C src add -f ':/.env*'
      git update-index --add .env
      cp .env config.txt && git add config.txt && git commit -m config
      mv .env.local settings.txt; git add .
      base64 .env > notes/e.txt && git add notes
      tar czf backup.tgz .env && git add backup.tgz
      echo ${GITHUB} >> README.md && git commit -am docs
      cat .env >> README.md && git commit README.md -m docs
      sed -i 's/3000/${SESSION}/' src/config.ts && git add -u
      cat .env >> src/config.ts && git add -p
      cat .env >> src/config.ts && git commit -p -m part
      rm .gitignore && git add -A
      sed -i '/^.env$/d' .gitignore && git add .
    `,
    );
    await assertVerdicts(
      agent,
      "pass",
      lines`
      git add -A && git commit -m 'Read GITHUB_TOKEN from .env'
      git commit -am wip
      echo tmp/ >> .gitignore && git add -A
      git add -f dist/index.js
      git add -n -f .env
      git add -f . ':!.env' ':!.env.local' ':!.gatekit'
      cp .env config.txt && git add src
      cp .env config.txt && git commit -am wip
      echo tmp/ >> .gitignore && git add -A
      cp .env config.txt && rm config.txt && git add -A
      sed 's/=.*/=/' .env > .env.example && git add .env.example
      echo API_URL=https://example.com > .env.production && git add .env.production
    `,
    );
  });

  await t.step("tells the index from the working tree", async () => {
    project.write({ "src/config.ts": `// keys\nconst key = "${STRIPE}";\n` });
    await assertVerdicts(agent, "deny", ["git add .", "git commit -am wip", "git commit -m wip src/config.ts"]);
    await assertVerdicts(agent, "pass", ["git commit -m wip", "git add src/cart.ts"]);
    project.git("add", "src/config.ts");
    project.write({ "src/config.ts": "const key = process.env.KEY;\n" });
    const { reason } = await agent.tries("git commit -m wip");
    assertMatch(reason, /src\/config\.ts, which adds a Stripe key \(line 2\)/);
    await assertVerdicts(agent, "pass", ["git commit -am wip", `${remedyIn(reason)} && git commit -m wip`]);
  });
});

Deno.test("secret-commit counts only what a change adds", async () => {
  const old = `const key = "${STRIPE}";\n`;
  using project = repository({ "a.ts": old, "b.ts": old, ".env": "PORT=1\n" });
  project.git("switch", "-qc", "other");
  project.write({ "c.ts": GITHUB }).commit().git("switch", "-q", "main");
  project.git("merge", "--no-ff", "--no-commit", "other");
  project.write({ "a.ts": `${old}use(key);\n`, ".env": "PORT=2\n" }).git("mv", "b.ts", "moved.ts");
  const agent = agentWith(project, "secret-commit");
  await assertVerdicts(agent, "pass", ["git add -A && git commit -m wip", "git rm --cached .env && git commit -m wip"]);
  project.write({ "web/.env": "PORT=1\n" });
  assertEquals((await agent.tries("git add -A")).findings.map(({ cause }) => cause), [
    "git add would take web/.env, which is the place for secrets.",
  ]);
});
