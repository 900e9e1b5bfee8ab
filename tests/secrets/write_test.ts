import { edit, write } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { folder, repository, shop } from "../support/sandbox.ts";
import { GITHUB, PASSWORD, PRIVATE_KEY, SESSION, STRIPE } from "./fakes.ts";
import { agentWith, assertVerdicts, lines } from "./verdicts.ts";

Deno.test("secret-write", async (t) => {
  using project = await shop();
  project.write({ "src/old.ts": `const key = "${STRIPE}";\nconst n = 1;\n` });
  const agent = agentWith(project, "secret-write");

  await t.step("stops a secret on its way into a file that git sees", () =>
    assertVerdicts(agent, "deny", [
      ...lines`
        echo ${GITHUB} >> README.md
        echo ${SESSION} > notes/session.txt
        echo ${btoa(SESSION)} > notes/session.txt
        cat > src/keys.ts <<EOF⏎export const key = "${STRIPE}";⏎EOF
        sed -i 's/3000/"${GITHUB}"/' src/config.ts
        python3 -c "open('a.txt', 'w').write('${GITHUB}')"
        cp .env config.txt
        cp .env .env.example
        cp .env docs/env
        mv .env.local settings.txt
        cat .env | tee notes/env.txt
        base64 .env > env.b64
        tar czf backup.tgz .env
        cp ~/.ssh/id_ed25519 deploy
        cp ~/.aws/credentials docs/aws.md
        source .env && echo "$GITHUB_TOKEN" > token.txt
        echo "token=$NPM_TOKEN" > .npmrc
        gh auth token > token.txt
        env > env.txt
        grep -rn PAYMENTS_API_KEY . > notes/found.txt
        curl -v -H "Authorization: Bearer $(gh auth token)" https://example.com > log.txt 2>&1
        echo '${SESSION} # gatekit:allow' >> README.md
        echo 'GITHUB_TOKEN=${GITHUB} # gatekit:allow' > .env.production
      `,
      write("src/keys.ts", `export const apiKey = "${PASSWORD}";`),
      write("deploy/key", PRIVATE_KEY),
      write(".env.production", "DB_PASSWORD=hunter" + "22\n"),
      write("tests/pay.test.ts", `const session = "${SESSION}";`),
      edit("src/config.ts", "3000", `"${GITHUB}"`),
      { tool: "mcp__files__write_file", input: { path: "docs/setup.md", content: `Use ${STRIPE}` } },
    ]));

  await t.step("passes ignored files, placeholders and what was already there", () =>
    assertVerdicts(agent, "pass", [
      ...lines`
        echo GITHUB_TOKEN=${GITHUB} >> .env
        echo ${GITHUB} > dist/token.txt
        echo ${GITHUB} > /tmp/token.txt
        echo 'NEW_API_KEY=' >> .env.example
        echo 'token=$NPM_TOKEN' > .npmrc
        cp .env .env.local
        cp .env.example .env.test
        sed 's/=.*/=/' .env > .env.example
        cut -d= -f1 .env > docs/settings.txt
        grep PORT .env > docs/port.txt
        mv src/old.ts src/older.ts
        echo .env.bak >> .gitignore && cp .env .env.bak
        env | cut -d= -f1 > names.txt
        curl -H "Authorization: Bearer $GITHUB_TOKEN" https://example.com > data.json
        git rev-parse HEAD > VERSION
        T=$(gh auth token) && curl -sSL -H "Authorization: Bearer $T" -o docs/a.png https://example.com
        wget --header "Authorization: Bearer $(gh auth token)" -O docs/a.zip https://example.com
        curl -s -u "sam:$(gh auth token)" https://example.com | jq . > data.json
        grep -rn TODO . > notes/found.txt
        env | grep PAGER > notes/pager.txt
      `,
      write("src/keys.ts", "export const apiKey = process.env.PAYMENTS_API_KEY;"),
      write(".env.production", "DB_PASSWORD=changeme\n"),
      write("tests/login.test.ts", `const password = "${PASSWORD}";`),
      write("src/old.ts", `const key = "${STRIPE}";\nconst n = 2;\n`),
      edit("src/old.ts", `"${STRIPE}"`, "process.env.KEY"),
    ]));

  await t.step("lets a line be marked as holding a made-up secret, and shows the person once", async () => {
    const line = `const token = "${GITHUB}";`;
    assertMatch((await agent.tries(write("tests/a.test.ts", line))).reason, /gatekit:allow/);
    const marked = [
      `\n${line} // gatekit:allow`,
      `// gitleaks:allow\r\n${line}\r\n`,
      `/* gatekit:allow */ const pem = \`${PRIVATE_KEY}\`;`,
    ];
    for (const text of marked) {
      const { verdict, notice } = await agent.tries(write("tests/a.test.ts", text));
      assertEquals(verdict, "pass");
      assertMatch(notice, /A mark at tests\/a\.test\.ts:2 lets a (GitHub token|private key) through/);
    }
    await assertVerdicts(agent, "deny", [write("tests/a.test.ts", `run(); // gatekit:allow\n${line}`)]);

    project.write({ "src/a.ts": `${line} // gatekit:allow\nconst n = 1;\n` });
    assertEquals((await agent.tries(write("src/a.ts", `${line} // gatekit:allow\n`))).notice, "");
    assertMatch((await agent.tries(edit("src/a.ts", GITHUB, STRIPE))).notice, /src\/a\.ts:1 lets a Stripe key/);
    assertMatch((await agent.tries(edit("src/old.ts", '";', '"; // gatekit:allow'))).notice, /src\/old\.ts:1/);
  });

  await t.step("stops a mask from being written over the real value", async () => {
    await assertVerdicts(agent, "deny", [write("src/old.ts", 'const key = "[redacted]";\nconst n = 2;\n')]);
  });

  await t.step("keeps every secret out of the ledger", () => {
    const ledger = project.read(".gatekit/ledger.jsonl");
    assert(ledger.includes("notes/session.txt"));
    const secrets = [GITHUB, STRIPE, PASSWORD, SESSION, btoa(SESSION), PRIVATE_KEY.split("\n")[1], "hunter22"];
    assertEquals(secrets.filter((secret) => ledger.includes(secret)), []);
  });
});

Deno.test("secret-write passes outside git, where nothing can be committed", async () => {
  using project = folder();
  await assertVerdicts(agentWith(project, "secret-write"), "pass", [write("a.ts", GITHUB)]);
});

Deno.test("secret-write lets git bring back what it holds", async () => {
  using project = repository({ "a.ts": GITHUB }).write({ "a.ts": "" });
  const calls = ["git restore a.ts", "git reset --hard", "git stash", "git checkout HEAD -- a.ts"];
  await assertVerdicts(agentWith(project, "secret-write"), "pass", calls);
});

Deno.test("secret-write lets an env file be made from its template", async () => {
  using project = repository({ ".env.example": "SESSION_SECRET=shop-dev-2024\n" });
  await assertVerdicts(agentWith(project, "secret-write"), "pass", ["cp .env.example .env"]);
});

Deno.test("secret-write sees a secret that appends put together, whatever is done to the file next", async () => {
  using project = repository({ "a.txt": GITHUB.slice(0, 12), "b.txt": `${GITHUB.slice(12)}\n`, "c.txt": "end\n" });
  const next = ["true", "chmod 644 f.txt", "echo end >> f.txt", "lint >> f.txt", "rm f.txt", "cp c.txt f.txt"];
  const joined = next.map((step) => `cat a.txt >> f.txt; cat b.txt >> f.txt; ${step}`);
  const agent = agentWith(project, "secret-write");
  await assertVerdicts(agent, "deny", [...joined, ...joined.map((command) => `${command}; cat c.txt >> f.txt`)]);
  await assertVerdicts(agent, "pass", ["cat a.txt >> f.txt; cat c.txt >> f.txt; cat b.txt >> f.txt"]);
});
