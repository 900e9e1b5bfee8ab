import { builtinGates } from "../../hooks/catalog.ts";
import { GatekitError } from "../base/errors.ts";
import { loadGates } from "../engine/context.ts";
import type { Gate } from "../engine/gate.ts";
import type { Decision } from "../engine/decision.ts";
import { processEvent } from "../engine/process_event.ts";
import { claude } from "../hosts/claude.ts";
import type { HookEvent } from "../hosts/event.ts";
import { toolCall } from "../hosts/payload.ts";
import { readInstall } from "../ledger/install.ts";
import { personalProject, type Project } from "../ledger/project.ts";
import { type PolicyInForce, policyInForce } from "../policy/in_force.ts";
import { recordApproval } from "../policy/record.ts";

/** Every gate that this project's hook runs. */
export async function projectGates(project: Project): Promise<Gate[]> {
  const builtin = await loadGates(builtinGates);
  const entry = readInstall(project)?.entry;
  if (!entry) return builtin;
  const own = await (await import("./entry_script.ts")).entryGates(project, entry);
  return [...builtin, ...own.filter(({ id }) => !builtin.some((gate) => gate.id === id))];
}

/** The folder with the user's personal policy. */
export function requirePersonal(project: Project): Project {
  const personal = personalProject(project);
  if (!personal) throw new GatekitError("The home folder is not known.", "Set HOME and run this again.");
  return personal;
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
