import { suggestRules } from "../../lib/cli/suggest/drafts.ts";
import { writeRules } from "../../lib/cli/suggest/write_rules.ts";
import { Agent, approvePolicy, type Call, projectOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

export async function written(sandbox: Sandbox) {
  const found = await suggestRules(projectOf(sandbox));
  await writeRules(projectOf(sandbox), found.drafts.map(({ rule }) => rule));
  return found;
}

export async function assertVerdicts(sandbox: Sandbox, table: [Call, string][]) {
  const agent = new Agent(await approvePolicy(sandbox, sandbox.read("gatekit.jsonc")));
  for (const [call, verdict] of table) assertEquals((await agent.tries(call)).verdict, verdict, JSON.stringify(call));
}
