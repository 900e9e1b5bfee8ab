// Checks that a rule or a pipeline asks for by name, on the files as they are.
import type { Deadline } from "../base/errors.ts";
import type { Project } from "../ledger/project.ts";
import { neededFor } from "./affected.ts";
import { adviseOn, describeUnmet } from "./advice.ts";
import { type CheckStatus, checkStatus } from "./check_status.ts";
import { workingContent } from "./content.ts";
import { checksNamed, withPackages } from "./packages.ts";
import type { Contract } from "./policy.ts";
import { publishedBase } from "./remote.ts";

/** Where a demand is made. A gate's context is one. */
export interface Occasion {
  project: Project;
  policy: Contract;
  tree(): Project;
  deadline?: Deadline;
  event: { cwd: string };
}

/** The named checks that are no evidence. A check in every package is needed in those that the branch affects. */
export async function unmetChecks(
  { policy: written, tree, deadline }: Occasion,
  names: string[],
): Promise<CheckStatus[]> {
  const content = workingContent(tree(), deadline), { repo, commit } = content;
  const policy = await withPackages(tree(), written, content);
  const all = names.flatMap((name) => checksNamed(policy, name)).map((check) => ({ check }));
  const base = policy.groups && repo && commit ? publishedBase(repo, commit) : undefined;
  // The branch as a whole is judged as one commit on top of its base would be.
  const needed = await neededFor("commit", tree(), policy, { ...content, commit: base }, { required: all });
  const statuses = await Promise.all(needed.map((one) => checkStatus(tree(), policy, one, content)));
  return statuses.filter(({ state }) => state !== "fresh");
}

/** Why a call must wait for these checks, and how to run them. Undefined when they have passed. */
export async function unmetDemand(
  occasion: Occasion,
  names: string[],
): Promise<{ cause: string; next: string; curable: boolean } | undefined> {
  const unmet = await unmetChecks(occasion, names), { project, tree, event: { cwd } } = occasion;
  if (!unmet.length) return undefined;
  const next = adviseOn(unmet, ["verify", ...unmet.map(({ check }) => check)], { project, tree: tree(), cwd });
  return { cause: describeUnmet(unmet), next, curable: true };
}
