import type { Gate, LazyGate } from "../engine/gate.ts";
import type { JudgedFinding } from "../ledger/entry.ts";
import { MODES, type Policy, type StoredPolicy } from "../policy/policy.ts";
import { settingOf } from "../policy/policy.ts";
import type { Stance } from "./tally.ts";

type Standing = Pick<StoredPolicy, "policy" | "approved">;

/** A person's exception does not change what the gate held, and a host that cannot ask does not change what it asked. */
function stanceOf({ mode, changed }: JudgedFinding, setMode: Stance): Stance {
  if (changed?.by === "host" && mode === "deny") return "ask";
  return changed && ["approval", "pause", "switch"].includes(changed.by) ? setMode : mode;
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
export function modesUnder(standing: Standing, gates: readonly (Gate | LazyGate)[]): (id: string) => Stance {
  const modes = new Map([
    ...standing.policy.rules.map(({ id, mode = "deny" }) => [id, mode] as const),
    ...gates.map((gate) => [gate.id, settingOf(gate, standing).mode] as const),
  ]);
  return (id) => {
    const mode = modes.get(id) ?? "off";
    return mode === "off" ? "pass" : mode;
  };
}

/** Whether two values of plain data differ. */
export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

/** The gates that may judge differently under the draft. `readers` names the parts of a policy that a gate reads. */
export function changedGates<Entry extends Gate | LazyGate>(
  gates: readonly Entry[],
  [before, draft]: [Standing, Standing],
  readers: Record<string, (keyof Policy)[]>,
): Entry[] {
  const partsOf = (gate: Entry, standing: Standing) => {
    const { mode, promoteAfter, options, rules } = settingOf(gate, standing);
    const parts = (readers[gate.id] ?? []).map((key) => standing.policy[key]);
    return [mode, promoteAfter, options, rules, standing.policy.unattended, parts];
  };
  return gates.filter((gate) => differs(partsOf(gate, before), partsOf(gate, draft)));
}
