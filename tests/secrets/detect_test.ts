import * as fc from "fast-check";
import { hasSecretShape } from "../../lib/secrets/screen.ts";
import { findSecrets } from "../../lib/secrets/detect.ts";
import { redact } from "../../lib/ledger/redact.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";
import { AWS, GITHUB, PASSWORD, PRIVATE_KEY, random, SESSION, STRIPE, tokenOfEachFormat, WEB_TOKEN } from "./fakes.ts";

const hex = (text: string) => new TextEncoder().encode(text).toHex();

const SECRETS = [
  ...[GITHUB, STRIPE, AWS, WEB_TOKEN, PRIVATE_KEY, JSON.stringify({ key: PRIVATE_KEY })],
  ...["npm_", "hf_", "glpat-", "xoxb-1-", "sk-ant-api03-", "sk-proj-", "AIza", "github_pat_"].map((prefix) =>
    `use("${prefix}${random(40)}")`
  ),
  "gh" + `p_${"FAKE".repeat(9)}`,
  "AK" + `IA${SESSION}`,
  `postgres://shop:${PASSWORD}@db:5432/shop`,
  "mysql://shop:" + "Summer2024@db.acme.io/shop",
  `const apiKey = "${PASSWORD}";`,
  `const apiKey: string = '${PASSWORD}';`,
  `{"client_secret": "${PASSWORD}"}`,
  `{\\"password\\":\\"${PASSWORD}\\"}`,
  `  password: ${PASSWORD}`,
  `export DB_PASSWORD=${PASSWORD}`,
  `'secret' => '${PASSWORD}',`,
  `<password>${PASSWORD}</password>`,
  `token := "${hex(random(16))}"`,
  `curl -H "Authorization: Bearer ${PASSWORD}"`,
  btoa(GITHUB),
  btoa(`deploy:${STRIPE}`),
  btoa(PRIVATE_KEY).replace(/.{76}/g, "$&\n"),
  hex(GITHUB),
  JSON.stringify(`Log in:\n${GITHUB}`),
  `use("acme_sk_${random(32)}")`,
  `const clientSecret = "${random(32, 7).toLowerCase()}";`,
];

const LOOKALIKES = [
  "gh" + `p_${"x".repeat(36)}`,
  "AK" + "IAIOSFODNN7EXAMPLE",
  "gh" + "p_abcdefghijklmnopqrstuvwxyz0123456789",
  "gh" + "p_A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8",
  "sk_" + `live_${"ab1".repeat(8)}`,
  "dapi" + "0123456789abcdef".repeat(2),
  "rubygems_mirror_for_the_continuous_integration_jobs",
  "io.jsonwebtoken:jjwt-jackson-0.12.6",
  `toolu_${random(24)} pk_live_${random(24)}`,
  `${random(80)}/AIza${random(35)}`,
  "sk-your-api-key-goes-here-1234",
  "sk-learn-compatible-estimators-for-2024",
  "npm_config_registry npm_lifecycle_event hf_hubDownloadOptions",
  `STRIPE_PUBLISHABLE_KEY=pk_live_${random(24)}`,
  `publicKey = "${PASSWORD}"`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${random(48)} sam@laptop`,
  `"integrity": "sha512-${random(86)}=="`,
  `"js-tokens": "${random(40)}"`,
  `commit = "${hex(random(20))}"`,
  `cacheKey = "${PASSWORD}"`,
  `token_id = "${PASSWORD}"`,
  "const token = await getAccessTokenFromKeychain2(user);",
  "password = process.env.DATABASE_PASSWORD_V2",
  'const TOKEN = "AuthenticationTokenProvider"',
  'secret: "my-super-secret-test-value-123"',
  'token = "abcdefghijklmnopqrstuvwxyz0123456789"',
  "API_KEY=${PAYMENTS_API_KEY}",
  "token: ${{ secrets.GITHUB_TOKEN }}",
  "postgres://postgres:postgres@localhost/shop",
  "https://user:password@db.acme.io",
  "redis://:${REDIS_PASSWORD}@cache.acme.io",
  PRIVATE_KEY.replace(/\n[^]*\n/, "\n...\n"),
  PRIVATE_KEY.replaceAll("PRIVATE", "PUBLIC"),
  btoa("An ordinary sentence that is long enough to decode."),
];

Deno.test("findSecrets() finds each kind of secret, and the quick test lets it look", () => {
  assertEquals(SECRETS.filter((text) => findSecrets(text).length !== 1), []);
  assertEquals(SECRETS.filter((text) => !hasSecretShape(text)), []);
});

Deno.test("a token of each format is screened in, found in a test too, and redacted whole", () => {
  const isMissed = (token: string) => {
    const text = `use("${token}")`;
    return !hasSecretShape(text) || findSecrets(text, { sample: !token.startsWith("eyJ") })[0]?.value !== token ||
      redact(text) !== 'use("[redacted]")';
  };
  assertEquals(tokenOfEachFormat().filter(isMissed), []);
});

Deno.test("findSecrets() passes placeholders, hashes, public keys and code", () => {
  assertEquals(LOOKALIKES.filter((text) => findSecrets(text).length), []);
});

Deno.test("findSecrets() takes only what cannot be made up from a test or a document", () => {
  const found = (text: string) => findSecrets(text, { sample: true }).length;
  assertEquals([`password = "${PASSWORD}"`, WEB_TOKEN, "gh" + `p_${"abcdef".repeat(6)}`, GITHUB].map(found), [
    0,
    0,
    0,
    1,
  ]);
});

Deno.test("findSecrets() finds a known value wherever it stands in plain text, base64 or hex", () => {
  const known = [{ what: "the session secret", value: SESSION, at: 0 }];
  const around = fc.stringMatching(/^[ -~]{0,30}$/);
  fc.assert(
    fc.property(around, around, fc.constantFrom(String, btoa, hex), (before, after, encode) => {
      const text = encode(before + SESSION + after), [secret] = findSecrets(text, { known });
      assert(secret.known);
      assertEquals(text.slice(secret.at, secret.at + secret.value.length), secret.value);
    }),
    fuzzing(100),
  );
});
