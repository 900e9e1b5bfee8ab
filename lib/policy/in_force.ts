import { lstat } from "../base/files.ts";
import { isRecord } from "../base/json.ts";
import { VERSION } from "../base/version.ts";
import { personalProject, type Project } from "../ledger/project.ts";
import type { Format } from "../ledger/store.ts";
import type { LoadGates } from "./draft.ts";
import type { PolicyInForce, StoredPolicy } from "./policy.ts";
import { sourcesAreCurrent } from "./sources.ts";

/** How a policy is stored, in `.gatekit/` and in git's common directory alike. */
export const POLICY_FORMAT: Format<StoredPolicy> = {
  version: 1,
  accepts: ({ sources, hash, policy, replacedOn }) =>
    isRecord(sources) && typeof hash === "string" && isRecord(policy?.gates) && Array.isArray(replacedOn),
};

/** Finds the policy in force, and changes nothing. Usually that is one stored document and one comparison of text. */
export async function policyInForce(project: Project, loadGates: LoadGates): Promise<PolicyInForce> {
  const own = await ownPolicy(project, loadGates);
  const personal = personalProject(project, true);
  const applies = personal && personal.root !== project.root && lstat(personal.store.dir);
  return applies ? (await import("./personal.ts")).overPersonal(own, personal) : own;
}

async function ownPolicy(project: Project, loadGates: LoadGates): Promise<PolicyInForce> {
  let stored: StoredPolicy | undefined;
  let trouble: unknown;
  try {
    stored = project.store.read("policy.json", POLICY_FORMAT);
    if (stored?.compiledBy === VERSION && sourcesAreCurrent(project.root, stored.sources)) {
      return { ...stored, file: "current", notices: [] };
    }
  } catch (error) {
    // A policy file that cannot be read is reported with the draft.
    if (!stored) trouble = error;
  }
  return (await import("./reconcile.ts")).reconcile(project, loadGates, stored, trouble);
}
