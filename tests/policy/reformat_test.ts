import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const policy = (command: string) => `//ours\n{"rules":[{"id":"a","runs":"${command}"}]}`;
const reformatted = (command: string) =>
  `// ours\n{\n\t"rules": [\n\t\t{ "id": "a", "runs": "${command}" },\n\t],\n}\n`;

async function outcome(sandbox: Sandbox) {
  const { verdict, notice } = await new Agent(sandbox).tries("make x");
  return [verdict, /has changed/.test(notice)];
}

Deno.test("reformatting the policy needs no approval, but a space inside a text does", async () => {
  using sandbox = await approvePolicy(repository(), policy("make x"));
  assertEquals(await outcome(sandbox.write({ "gatekit.jsonc": reformatted("make x") })), ["deny", false]);
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertEquals(await outcome(sandbox), ["deny", false]);
  assertEquals(await outcome(sandbox.write({ "gatekit.jsonc": reformatted("makex") })), ["deny", true]);
});

Deno.test("a replaced policy returns reformatted with its branch, but not by an edit", async () => {
  using sandbox = await approvePolicy(repository(), policy("make y"));
  sandbox.write({ "gatekit.jsonc": reformatted("make y") }).commit().git("switch", "-qc", "topic");
  (await approvePolicy(sandbox, policy("make x"))).commit();
  assertEquals(await outcome(sandbox.write({ "gatekit.jsonc": reformatted("make y") })), ["deny", true]);
  sandbox.git("switch", "-qf", "main");
  assertEquals(await outcome(sandbox), ["pass", false]);
});
