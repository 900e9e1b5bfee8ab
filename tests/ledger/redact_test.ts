import { conceal, redact } from "../../lib/ledger/redact.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT } from "../support/sandbox.ts";
import { AWS, GITHUB, PASSWORD, PRIVATE_KEY, STRIPE, WEB_TOKEN } from "../secrets/fakes.ts";

const WEAK = "hunter" + "22";

Deno.test("redact() takes out the secret and nothing else", () => {
  const places: [template: string, secret: string][] = [
    ...[GITHUB, STRIPE, AWS, WEB_TOKEN].map((token): [string, string] => ["echo § > out.txt", token]),
    ...[
      "PORT=3000\nDB_PASSWORD=§\nDEBUG=1",
      "echo 'SESSION_SECRET=§' >> .env",
      "PGPASSWORD=§ psql -h db",
      'const apiKey = "§";',
      '{"password": "§", "user": "sam"}',
      "password: §",
      "mysql -u root -p§ shop",
      "docker login -u sam -p § registry",
      "sshpass -p § ssh host",
      "redis-cli -a § ping",
      "tool --password § --verbose",
      "tool --password=§ --verbose",
      "curl -u sam:§ https://example.com",
      'curl -H "Authorization: Bearer §" https://example.com',
      "curl -H 'X-Api-Key: §' https://example.com",
      "curl 'https://example.com/?page=2&access_token=§&all=1'",
      "git clone https://sam:§@example.com/shop.git",
      "machine example.com login sam password §",
    ].map((template): [string, string] => [template, WEAK]),
    ["MAILER=§", PASSWORD],
  ];
  for (const [template, secret] of places) {
    assertEquals(redact(template.replace("§", secret)), template.replace("§", "[redacted]"));
  }
  assertEquals(redact(PRIVATE_KEY), PRIVATE_KEY.replace(/\n[^]*\n/, "[redacted]"));
});

Deno.test("redact() leaves ordinary commands, code and prose as they are", () => {
  const recorded = ["verdicts", "effects"].flatMap((name) =>
    Deno.readTextFileSync(`${CHECKOUT}/tests/cases/${name}.jsonl`).trim().split("\n")
  ).map((line) => JSON.parse(line)).map(({ command, input }) => command ?? input.command ?? JSON.stringify(input));
  const ordinary = [
    ...recorded,
    "mkdir -p src/auth && cp -p a b && docker run -p 8080:80 web && mysql -p shop",
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://example.com',
    'GITHUB_TOKEN="$(gh auth token)" make release',
    "docker login --password-stdin --username sam",
    "printenv | sed 's/KEY=.*/KEY=x/'",
    "git commit -m 'auth: refresh the token before it expires'",
    "git commit -m 'Explain why --password is not needed'",
    "The token: expired. Bearer authentication needs a password reset.",
    "const token = await readToken(); login(user, password=args.password)",
    "interface Login { password: string; maxTokens: 4096 }",
    "git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "SHA=4b825dc642cb6eb9a060e54bf8d69288fbee4904 TOKEN_FILE=/run/token make",
    "echo token > tokens-2024.txt",
    "cat secrets>backup1.txt",
    "git show secret:config2.json",
    "pip install sk-learn-compatible-estimators",
  ];
  assertEquals(ordinary.map(redact).filter((text, at) => text !== ordinary[at]), []);
});

Deno.test("redact() also takes out what conceal() was given", () => {
  conceal("correct horse battery");
  assertEquals(redact("echo correct horse battery"), "echo [redacted]");
});
