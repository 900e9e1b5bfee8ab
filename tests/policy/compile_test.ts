import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

const gates = await loadGates(builtinGates);
const compile = (text: string, others: Record<string, string> = {}) =>
  compilePolicy("/shop", gates, { read: (file) => ({ "gatekit.jsonc": text, ...others })[file] });

Deno.test("compilePolicy() names the file, line, key and nearest valid name", async () => {
  const faults: [string, RegExp][] = [
    ['{\n"gates": {\n"skip-hoks": "deny"}}', /^gatekit\.jsonc:3: "gates\.skip-hoks" .* Did you mean "skip-hooks"\?$/],
    ['{\n"gate": {}}', /:2: "gate" .* Did you mean "gates"\?/],
    ['{"gates": {"skip-hooks": "denny"}}', /"gates\.skip-hooks" cannot be "denny"\. Did you mean "deny"\?/],
    ['{"gates": {"skip-hooks": {\n"mod": "ask"}}}', /:2: "gates\.skip-hooks\.mod" .* Did you mean "mode"\?/],
    [
      '{"gates": {"skip-hooks": {"promoteAfter": "soon"}}}',
      /promoteAfter" must be a whole number from 1 up, got "soon"/,
    ],
    ['{"unattended": 3}', /"unattended" must be true or false, got 3/],
    ['{"version": 2}', /newer than this gatekit/],
    ['{\n"gates": {}\n"rules": []}', /:3: This is not JSON: comma expected/],
    ['{"gates": {},\n"gates": {}}', /:2: "gates" is given twice/],
    ['{\n"unattended": “true”}', /:2: This is not JSON: .* curly quotes/],
    ['{\u00a0"gates": {}}', /no-break/],
    ["[]", /The policy must be an object/],
    ['{"extends": "team.jsonc"}', /names team\.jsonc, which does not exist/],
    ['{"extends": "./gatekit.jsonc"}', /leads back to this file/],
  ];
  for (const [text, message] of faults) await assertRejects(compile(text), { message }, text);
});

Deno.test("compilePolicy() takes values as they are plainly meant", async () => {
  const { policy } = await compile(`// ours
    { "version": "1", "unattended": "True", "gates": { "skip-hooks": { "mode": "Warn", "promoteAfter": "3" }, "unclear-call": false, }, }`);
  assertEquals([policy.unattended, policy.gates["skip-hooks"].mode, policy.gates["skip-hooks"].promoteAfter], [
    true,
    "warn",
    3,
  ]);
  assertEquals(policy.gates["unclear-call"].mode, "off");
});

Deno.test("compilePolicy() gives one policy and hash however the file was saved", async () => {
  const text = '{\n  // café\n  "unattended": true\n}\n';
  const utf16 = new Uint8Array(new Uint16Array([...`\ufeff${text}`].map((char) => char.charCodeAt(0))).buffer);
  const hashes = new Set();
  for (const saved of [text, `\ufeff${text}`, text.replaceAll("\n", "\r\n"), utf16]) {
    using sandbox = folder({ "gatekit.jsonc": saved });
    const { policy, hash } = await compilePolicy(sandbox.root, gates);
    assertEquals(policy.unattended, true);
    hashes.add(hash);
  }
  assertEquals(hashes.size, 1);
});

Deno.test("compilePolicy() refuses a legacy encoding where it changes a value", async () => {
  const latin1 = (text: string) => Uint8Array.from(text, (char) => char.charCodeAt(0));
  const rule = (writes: string) => `{\n"rules": [{"id": "a", "writes": "${writes}"}]}`;
  using sandbox = folder({ "gatekit.jsonc": latin1(rule("café")) });
  await assertRejects(compilePolicy(sandbox.root, gates), { message: /:2: This line is not UTF-8/ });
  for (const saved of [latin1(`// café\n${rule("cafe")}`), rule("caf\ufffd")]) {
    assertEquals((await compilePolicy(sandbox.write({ "gatekit.jsonc": saved }).root, gates)).policy.rules.length, 1);
  }
});

Deno.test("extends lays a policy over others, and the hash covers them", async () => {
  const top = '{"extends": ["team/base.jsonc"], "gates": {"skip-hooks": {"promoteAfter": 2}}}';
  const others = {
    "team/base.jsonc": '{"extends": "./org.jsonc", "gates": {"skip-hooks": "warn"}}',
    "team/org.jsonc": '{"unattended": true, "gates": {"skip-hooks": "ask"}}',
  };
  const { policy, hash } = await compile(top, others);
  assertEquals([policy.unattended, policy.gates["skip-hooks"].mode, policy.gates["skip-hooks"].promoteAfter], [
    true,
    "warn",
    2,
  ]);
  assertEquals((await compile(top, { ...others, "team/org.jsonc": "{}" })).hash === hash, false);
  const fault = await compile(top, { ...others, "team/org.jsonc": '{\n"x": 1}' }).catch((error) => error.message);
  assertMatch(fault, /^team\/org\.jsonc:2:/);
});
