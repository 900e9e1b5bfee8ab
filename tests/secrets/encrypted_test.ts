import { write } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { GITHUB, STRIPE } from "./fakes.ts";
import { agentWith, assertVerdicts } from "./verdicts.ts";

/** A filter that stores files as git-crypt does: a binary heading, and nothing readable after it. */
function setUpFilter(project) {
  project.git("config", "filter.git-crypt.clean", String.raw`printf '\0GITCRYPT\0'; git hash-object --stdin`);
}

function withSecrets() {
  return repository({ ".gitattributes": "vault/** filter=git-crypt\n.env filter=git-crypt\n" })
    .write({ ".env": `STRIPE_KEY=${STRIPE}\n`, "vault/ci.yml": `github: ${GITHUB}\n` });
}

Deno.test("a secret that git would encrypt may be written and committed, but not printed or copied", async () => {
  using project = withSecrets();
  setUpFilter(project);
  const agent = agentWith(project, "secret-read", "secret-write", "secret-commit");
  await assertVerdicts(agent, "pass", [
    write("vault/new.yml", `key: ${GITHUB}\n`),
    "git add -A && git commit -m keys",
    "git add .env",
    `echo ${GITHUB} > vault/token && git add vault && git commit -m token`,
    "cp .env vault/copy.txt && git add vault",
  ]);
  await assertVerdicts(agent, "deny", [write("new.yml", `key: ${GITHUB}\n`), "cat .env", "cp vault/ci.yml ci.yml"]);
  project.git("add", "-A");
  await assertVerdicts(agent, "pass", ["git commit -m keys"]);
  assertEquals((await gatekit(project, ["scan", "--staged"])).code, 0);
  project.git("config", "--remove-section", "filter.git-crypt");
  assertEquals((await gatekit(project, ["scan", "--staged"])).code, 0);
});

Deno.test("an attribute does not protect a secret where the filter is not set up, or was not at git add", async () => {
  using project = withSecrets();
  const agent = agentWith(project, "secret-write", "secret-commit");
  await assertVerdicts(agent, "deny", [write("vault/new.yml", `key: ${GITHUB}\n`), "git add vault", "git add .env"]);
  project.git("add", "vault");
  setUpFilter(project);
  await assertVerdicts(agent, "deny", ["git commit -m keys"]);
});
