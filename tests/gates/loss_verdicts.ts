import { lossGates } from "../../hooks/gates/loss/manifest.ts";
import { Agent, type Call } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A session in which only the gates that judge by loss are on. */
export function agentIn(sandbox: Sandbox) {
  return new Agent(sandbox, undefined, lossGates);
}

/** Checks the verdict on each call. A text holds one command a line. Nothing is run. */
export async function assertVerdicts(
  agent: Agent,
  table: Partial<Record<"deny" | "ask" | "pass", string | Call[]>>,
  fields = {},
) {
  const wrong = [];
  for (const [expected, calls] of Object.entries(table)) {
    for (const call of typeof calls === "string" ? calls.trim().split(/\n\s*/) : calls) {
      const { verdict, reason } = await agent.tries(call, fields);
      const failed = reason.includes("could not judge");
      if (verdict !== expected || failed) wrong.push(`${JSON.stringify(call)}: ${verdict}, not ${expected}. ${reason}`);
    }
  }
  assertEquals(wrong, []);
}
