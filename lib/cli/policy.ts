import { builtinGates } from "../../hooks/catalog.ts";
import { GatekitError } from "../base/errors.ts";
import { namesIn } from "../base/files.ts";
import { ignoresCase } from "../base/path.ts";
import { loadGates } from "../engine/context.ts";
import type { Gate } from "../engine/gate.ts";
import type { Decision } from "../engine/decision.ts";
import { processEvent } from "../engine/process_event.ts";
import { claude } from "../hosts/claude.ts";
import type { HookEvent } from "../hosts/event.ts";
import { toolCall } from "../hosts/payload.ts";
import { readInstall } from "../ledger/install.ts";
import { personalProject, POLICY_FILE, type Project } from "../ledger/project.ts";
import { policyInForce } from "../policy/in_force.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import { recordApproval } from "../policy/record.ts";
import { requireUsableState } from "./state.ts";

/** Every gate that this project's hook runs. */
export async function projectGates(project: Project): Promise<Gate[]> {
  const builtin = await loadGates(builtinGates);
  const entry = readInstall(project)?.entry;
  if (!entry) return builtin;
  const own = await (await import("./wiring/entry_script.ts")).entryGates(project, entry);
  return [...builtin, ...own.filter(({ id }) => !builtin.some((gate) => gate.id === id))];
}

/** The folder with the user's personal policy. */
export function requirePersonal(project: Project): Project {
  const personal = personalProject(project);
  if (!personal) throw new GatekitError("The home folder is not known.", "Set HOME and run this again.");
  requireUsableState(personal);
  return personal;
}

/** The policy that this project's hook judges by. An approval that only `.gatekit/` holds is copied to git's folder. */
export async function projectPolicy(project: Project): Promise<PolicyInForce> {
  const inForce = await policyInForce(project, () => projectGates(project));
  if (!project.store.readOnly) recordApproval(project, inForce);
  return inForce;
}

/** The policy whose checks are run. Throws when the only one there is cannot be used. */
export async function policyToVerify(project: Project): Promise<PolicyInForce> {
  const inForce = await projectPolicy(project);
  if (inForce.file === "broken" && !inForce.approved) {
    throw new GatekitError(inForce.notices.join("\n"), "No check was run.");
  }
  // A policy that was adopted here must not give way to a later edit.
  if (inForce.save) await project.store.locked(inForce.save);
  return inForce;
}

/** A sentence for each file that was probably meant as the policy, and is not read. */
export function misnamedPolicies({ root }: Project): string[] {
  return namesIn(root)
    .filter((name) => /^\.?gatekit\.jsonc?(\.txt)?$/i.test(name))
    .filter((name) => (ignoresCase(root) ? name.toLowerCase() : name) !== POLICY_FILE)
    .map((name) => `${name} is not read. The policy must be named ${POLICY_FILE}.`);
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
  const own = (await projectGates(project)).slice(builtinGates.length);
  return processEvent(event, { project, gates: [...builtinGates, ...own], can: claude.can });
}
