import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../engine/context.ts";
import type { Gate } from "../engine/gate.ts";
import type { Decision } from "../engine/decision.ts";
import { processEvent } from "../engine/process_event.ts";
import { claude } from "../hosts/claude.ts";
import type { HookEvent } from "../hosts/event.ts";
import { toolCall } from "../hosts/tool_call.ts";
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

/** Judges a shell command as the hook would in a fresh session, and changes nothing. */
export async function evaluateCommand(
  project: Project,
  command: string,
  cwd: string,
  shell: "bash" | "powershell" = "bash",
): Promise<Decision> {
  const tool = await toolCall(shell === "bash" ? "Bash" : "PowerShell", { command });
  const event: HookEvent = { name: "PreToolUse", host: "cli", session: "", cwd, tool };
  return processEvent(event, { project, gates: await projectGates(project), can: claude.can });
}
