import type { Project } from "../ledger/project.ts";
import type { GateInfo } from "./gate_info.ts";
import { DEFAULT_POLICY, POLICY_FORMAT, type StoredPolicy } from "./policy.ts";
import { sourcesAreCurrent } from "./sources.ts";

/** The policy that holds now, and how it stands to the file. */
export interface PolicyInForce extends StoredPolicy {
  /** Whether the file on disk is this policy, an edit that waits for approval, or an edit that cannot be used. */
  file: "current" | "pending" | "broken";
  /** What the person should be told, once a session. */
  notices: string[];
  /** `.gatekit/` does not hold this policy yet, and should. */
  unsaved: boolean;
}

/** Loads the definition of every gate. It is called only when a policy has to be compiled. */
export type LoadGates = () => Promise<readonly GateInfo[]>;

/** Finds the policy in force, and changes nothing. Usually that is one stored document and one comparison of text. */
export async function policyInForce(project: Project, loadGates: LoadGates): Promise<PolicyInForce> {
  let stored: StoredPolicy | undefined;
  let trouble: unknown;
  try {
    stored = project.store.read("policy.json", POLICY_FORMAT);
    // A policy stored by an earlier gatekit lacks the keys that came later.
    if (stored) stored.policy = { ...DEFAULT_POLICY, ...stored.policy };
    if (stored && sourcesAreCurrent(project.root, stored.sources)) {
      return { ...stored, file: "current", notices: [], unsaved: false };
    }
  } catch (error) {
    // A policy file that cannot be read is reported by the compiler.
    if (!stored) trouble = error;
  }
  return (await import("./reconcile.ts")).reconcile(project, loadGates, stored, trouble);
}
