import { builtinGates } from "../../hooks/catalog.ts";
import { Agent, type Call } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A session in which only these gates run. */
export function agentWith(sandbox: Sandbox, ...ids: string[]) {
  return new Agent(sandbox, crypto.randomUUID(), builtinGates.filter(({ id }) => ids.includes(id)));
}

/** The calls of a table with one command a line. `⏎` is a line break. */
export function lines(table: TemplateStringsArray, ...values: string[]) {
  return String.raw(table, ...values).trim().split("\n").map((line) => line.trim().replaceAll("⏎", "\n"));
}

/** Checks that each call gets this verdict, and lists all that do not. A gate that fails counts as wrong. */
export async function assertVerdicts(agent: Agent, expected: string, calls: Call[]) {
  const wrong = [];
  for (const call of calls) {
    const { verdict, reason, notice } = await agent.tries(call);
    if (verdict !== expected || /The gate could not/.test(reason + notice)) wrong.push([call, reason || notice]);
  }
  assertEquals(wrong, []);
}

/** The first command that a message offers. */
export function remedyIn(message: string) {
  return /`([^`]+)`/.exec(message)![1];
}
