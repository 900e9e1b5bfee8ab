import type { Project } from "../ledger/project.ts";
import type { Content } from "./content.ts";
import type { Contract } from "./policy.ts";

/**
 * The policy in which each check with `packages` has become one check for each package of `content`. A package that
 * had the check in `base`, by default where the branch forked, keeps it.
 */
export async function withPackages<Whole extends Contract>(
  project: Project,
  policy: Whole,
  content: Content,
  base?: Content,
): Promise<Whole> {
  if (!Object.values(policy.checks).some(({ packages }) => packages)) return policy;
  return (await import("./workspace/expand.ts")).expand(project, policy, content, base);
}

/** The checks that a name stands for in such a policy. */
export function checksNamed({ groups = {} }: Contract, name: string): string[] {
  return Object.hasOwn(groups, name) ? groups[name] : [name];
}
