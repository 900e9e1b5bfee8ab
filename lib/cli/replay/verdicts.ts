import type { Gate, LazyGate } from "../../engine/gate.ts";
import type { JudgedFinding } from "../../ledger/entry.ts";
import { settingOf } from "../../policy/modes.ts";
import { MODES } from "../../schema/mode.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { isOverridden } from "../report/describe.ts";
import type { GateVerdict } from "./verdict_counts.ts";

/** A person's exception does not change what the gate held, and a host that cannot ask does not change what it asked. */
function verdictOf(finding: JudgedFinding, setMode: GateVerdict): GateVerdict {
  const { mode, changed } = finding;
  if (changed?.by === "host" && mode === "deny") return "ask";
  return isOverridden(finding) ? setMode : mode;
}

/** The strictest finding of each gate. `modeOf` gives the mode that a gate was set to. */
export function verdictsByGate(
  findings: JudgedFinding[],
  modeOf: (id: string) => GateVerdict,
): Map<string, { verdict: GateVerdict; cause: string }> {
  const rank = (verdict: GateVerdict) => MODES.findIndex((mode) => mode === verdict);
  const byGate = new Map<string, { verdict: GateVerdict; cause: string }>();
  for (const finding of findings) {
    const verdict = verdictOf(finding, modeOf(finding.gate));
    const known = byGate.get(finding.gate);
    if (!known || rank(verdict) > rank(known.verdict)) byGate.set(finding.gate, { verdict, cause: finding.cause });
  }
  return byGate;
}

/** Gives the mode of a gate or rule under a policy. One that is off or unknown passes. */
export function modesUnder(standing: PolicyInForce, gates: readonly (Gate | LazyGate)[]): (id: string) => GateVerdict {
  const modes = new Map([
    ...standing.policy.rules.map(({ id, mode = "deny" }) => [id, mode] as const),
    ...gates.map((gate) => [gate.id, settingOf(gate, standing).mode] as const),
  ]);
  return (id) => {
    const mode = modes.get(id) ?? "off";
    return mode === "off" ? "pass" : mode;
  };
}
