import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../engine/context.ts";
import type { Gate } from "../engine/gate.ts";
import type { Project } from "../ledger/project.ts";
import { type PolicyInForce, policyInForce } from "../policy/in_force.ts";
import { recordApproval } from "../policy/record.ts";

/** Every gate that this project's hook runs. */
export function projectGates(_project: Project): Promise<Gate[]> {
  return loadGates(builtinGates);
}

/** The policy that this project's hook judges by. An approval that only `.gatekit/` holds is copied to git's folder. */
export async function projectPolicy(project: Project): Promise<PolicyInForce> {
  const inForce = await policyInForce(project, () => projectGates(project));
  if (!project.store.readOnly) recordApproval(project, inForce);
  return inForce;
}
