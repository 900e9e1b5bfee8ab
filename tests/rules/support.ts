import { builtinGates } from "../../hooks/catalog.ts";
import { journalGates } from "../../hooks/gates/journal/manifest.ts";
import { ruleGates } from "../../hooks/gates/rules/manifest.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { PolicyError } from "../../lib/policy/problems.ts";
import { Agent, approvePolicy, type Call } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A session that only rules, pipelines and presets judge, with the journal kept. */
export function session(sandbox: Sandbox, id?: string) {
  return new Agent(sandbox, id, [...journalGates.filter(({ id }) => id === "undo"), ...ruleGates]);
}

/** Puts one rule into force, and starts a session. */
export async function underRule(sandbox: Sandbox, rule: object) {
  return session(await approvePolicy(sandbox, { rules: [{ id: "rule", ...rule }] }));
}

export const write = (path: string, content = "x\n") => ({ tool: "Write", input: { file_path: path, content } });

export const edit = (path: string, old_string: string, new_string: string) => ({
  tool: "Edit",
  input: { file_path: path, old_string, new_string },
});

/** Asserts which calls are objected to. A gate that fails to judge counts as neither. */
export async function assertJudges(agent: Agent, catches: Call[], spares: Call[]) {
  const wrong = [];
  for (const call of [...catches, ...spares]) {
    const { findings } = await agent.tries(call);
    const causes = findings.map(({ cause }) => cause);
    if (catches.includes(call) !== causes.length > 0 || /could not judge/.test(causes.join())) {
      wrong.push({ call, causes });
    }
  }
  assertEquals(wrong, []);
}

/** The faults of a policy, each as `line: message`. */
export async function faultsOf(policy: object | string) {
  const text = typeof policy === "string" ? policy : JSON.stringify(policy, null, 2);
  try {
    await compilePolicy("/project", await loadGates(builtinGates), { read: () => text });
    return [];
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    return error.problems.map(({ line, message }) => `${line}: ${message}`);
  }
}
