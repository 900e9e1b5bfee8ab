import { explain } from "../base/errors.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import { mergePolicy } from "./merge.ts";
import { POLICY_FORMAT } from "./in_force.ts";
import { DEFAULT_POLICY, type PolicyInForce } from "./policy.ts";
import { sourcesAreCurrent } from "./sources.ts";

/** Lays a project's policy over the user's personal one. A project's policy that nobody approved goes beneath it. */
export function overPersonal(own: PolicyInForce, folder: Project): PolicyInForce {
  const notices = [...own.notices];
  const approve = `\`${cliCommand(folder, ["approve", "--user"], "")}\``;
  let result = { ...own, notices };
  try {
    const stored = folder.store.read("policy.json", POLICY_FORMAT);
    notices.push(
      ...folder.store.problems.map((problem) => `${problem} Your personal policy is off until you run ${approve}.`),
    );
    if (!stored) return result;
    const [project, personal] = [own.policy, { ...DEFAULT_POLICY, ...stored.policy }];
    const merged = own.approved ? mergePolicy(personal, project) : mergePolicy(project, personal);
    const policy = { ...merged, unattended: project.unattended || personal.unattended };
    result = { ...result, policy, layers: { project, personal } };
    if (!sourcesAreCurrent(folder.root, stored.sources)) {
      notices.push(`Your personal policy has changed. The approved one stays in force until you run ${approve}.`);
    }
  } catch (error) {
    notices.push(`Your personal policy: ${explain(error)}`);
  }
  return result;
}
