// Says of each written rule whether a gate holds it.
import type { Project } from "../../ledger/project.ts";
import { readLedger } from "../../ledger/read.ts";
import { readDraft } from "../../policy/draft.ts";
import { settingOf } from "../../policy/modes.ts";
import type { Mode } from "../../schema/mode.ts";
import { projectGates, projectPolicy } from "../policy.ts";
import { GateStats } from "../report/gate_stats.ts";
import type { Statement } from "./statement.ts";
import { type Survey, survey } from "./survey.ts";

/** A written rule, and what holds it. */
export interface CoveredRule {
  statement: Statement;
  /** `waiting` has a rule in the policy file that nobody has approved yet. */
  status: "enforced" | "waiting" | "advice";
  /** `fired` counts the calls in the ledger on which the gate had a finding. */
  gates: { id: string; mode: Mode; fired: number }[];
}

/** The rule files beside the policy in force. */
export interface Coverage extends Omit<Survey, "stated"> {
  rules: CoveredRule[];
  notices: string[];
}

/** Reads the rule files, the policy and the ledger, and changes nothing. */
export async function coverageOf(project: Project): Promise<Coverage> {
  const [inForce, gates] = [await projectPolicy(project), await projectGates(project)];
  const own = (inForce.layers?.project ?? inForce.policy).rules;
  const draft = inForce.file === "pending" ? await readDraft(project, () => Promise.resolve(gates), false) : undefined;
  // An id has no space, so these cannot be taken for the rules in force.
  const waiting = (draft?.compiled?.policy.rules ?? []).map((rule) => ({ ...rule, id: ` ${rule.id}` }));
  const { stated, stale, ...files } = await survey(project, [...own, ...waiting]);

  const stats = new GateStats();
  for (const entry of readLedger(project.store, { holding: '"findings"' })) stats.add(entry, undefined);
  const fired = new Map(
    stats.results().map(({ gate, stopped, warned, recorded, overrides }) =>
      [gate, stopped + warned + recorded + overrides.approval + overrides.pause + overrides.switch] as const
    ),
  );
  const shown = ({ id, mode = "deny" }: { id: string; mode?: Mode }) => ({
    id: id.trim(),
    mode,
    fired: fired.get(id.trim()) ?? 0,
  });
  const holds = ({ mode }: { mode: Mode }) => mode !== "off" && mode !== "observe";

  const rules = stated.map(({ statement, reading, citedBy }): CoveredRule => {
    const builtIn = gates.filter(({ id }) => "gate" in reading && reading.gate === id)
      .map((gate) => ({ id: gate.id, mode: settingOf(gate, inForce).mode }));
    const current = [...own.filter(({ id }) => citedBy.includes(id)), ...builtIn].map(shown);
    const next = waiting.filter(({ id }) => citedBy.includes(id)).map(shown);
    if (current.some(holds)) return { statement, status: "enforced", gates: current };
    return next.some(holds)
      ? { statement, status: "waiting", gates: next }
      : { statement, status: "advice", gates: current };
  });
  return { ...files, rules, stale: stale.filter(({ rule }) => rule === rule.trim()), notices: inForce.notices };
}
