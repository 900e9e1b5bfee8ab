import type { Gate, LazyGate } from "../../engine/gate.ts";
import type { JudgedFinding } from "../../ledger/entry.ts";
import { settingOf } from "../../policy/modes.ts";
import { MODES } from "../../schema/mode.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { isOverridden } from "../report/describe.ts";
import type { Stance } from "./tally.ts";

/** A person's exception does not change what the gate held, and a host that cannot ask does not change what it asked. */
function stanceOf(finding: JudgedFinding, setMode: Stance): Stance {
  const { mode, changed } = finding;
  if (changed?.by === "host" && mode === "deny") return "ask";
  return isOverridden(finding) ? setMode : mode;
}

/** The strictest finding of each gate. `modeOf` gives the mode that a gate was set to. */
export function stances(
  findings: JudgedFinding[],
  modeOf: (id: string) => Stance,
): Map<string, { stance: Stance; cause: string }> {
  const rank = (stance: Stance) => MODES.findIndex((mode) => mode === stance);
  const byGate = new Map<string, { stance: Stance; cause: string }>();
  for (const finding of findings) {
    const stance = stanceOf(finding, modeOf(finding.gate));
    const known = byGate.get(finding.gate);
    if (!known || rank(stance) > rank(known.stance)) byGate.set(finding.gate, { stance, cause: finding.cause });
  }
  return byGate;
}

/** Gives the mode of a gate or rule under a policy. One that is off or unknown passes. */
export function modesUnder(standing: PolicyInForce, gates: readonly (Gate | LazyGate)[]): (id: string) => Stance {
  const modes = new Map([
    ...standing.policy.rules.map(({ id, mode = "deny" }) => [id, mode] as const),
    ...gates.map((gate) => [gate.id, settingOf(gate, standing).mode] as const),
  ]);
  return (id) => {
    const mode = modes.get(id) ?? "off";
    return mode === "off" ? "pass" : mode;
  };
}
