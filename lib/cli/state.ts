import { readInstall } from "../ledger/install.ts";
import type { Project } from "../ledger/project.ts";
import { Store } from "../ledger/store.ts";
import { POLICY_FORMAT } from "../policy/in_force.ts";
import { recordedPolicy } from "../policy/record.ts";

/** Throws for state that a newer gatekit wrote. The hook has to judge on without it, but a command would mislead. */
export function requireUsableState(project: Project): void {
  const untouched = { ...project, store: new Store(project.store.dir, { readOnly: true }) };
  readInstall(untouched);
  untouched.store.read("policy.json", POLICY_FORMAT);
  recordedPolicy(untouched);
}
