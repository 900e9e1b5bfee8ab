import { journalGates } from "../../hooks/gates/journal/manifest.ts";
import { lossGates } from "../../hooks/gates/loss/manifest.ts";
import { Agent, type Call } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A session in which only the gates that judge by loss are on, and the journal. */
export function agentIn(sandbox: Sandbox) {
  return new Agent(sandbox, undefined, [...lossGates, ...journalGates.filter(({ id }) => id === "undo")]);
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

/** Runs a command between its two events. `unseen` is what a program in it does, as shell text that gatekit is not shown. */
export function runs(agent: Agent, command: string, unseen = command) {
  return agent.does(command, async () => {
    const { code, stderr } = await agent.sandbox.run(["bash", "-c", unseen]);
    if (code) throw new Error(`${unseen}: ${stderr}`);
  });
}

/** A text of `count` lines that share no word with another's. */
export function linesOf(word: string, count: number) {
  return Array.from({ length: count }, (_, at) => `${word}${at} ${word}_${at}\n`).join("");
}
