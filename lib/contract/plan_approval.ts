import { readText } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { resolvePath } from "../base/path.ts";
import { currentBranch } from "../git/refs.ts";
import type { Project } from "../ledger/project.ts";
import type { Criterion } from "./criteria.ts";
import { recall, remember } from "./record.ts";
import type { Contract } from "./policy.ts";

/** A plan as a person approved it. */
export interface ApprovedPlan {
  /** Its path from the root. */
  file: string;
  hash: string;
  criteria: Criterion[];
  /** By a criterion's number: the fingerprint of the content on which a person signed it off. */
  signed: Record<number, string>;
  /** A person ended the task. */
  closed?: boolean;
}

/** The plan of the task in hand. Its approval holds only while it is `approved`. */
export type CurrentPlan = ApprovedPlan & { state: "approved" | "edited" | "deleted" };

/** A plan's text and hash as it is on disk. How line ends are spelled makes no difference. */
export async function readPlan(project: Project, file: string): Promise<{ text: string; hash: string } | undefined> {
  const text = readText(resolvePath(project.root, file))?.replace(/\r\n?/g, "\n");
  return text === undefined ? undefined : { text, hash: await sha256(text) };
}

function branchOf({ git }: Project): string {
  return (git && currentBranch(git)) ?? "HEAD";
}

/** The latest plan that concerns this tree: it has that very file, or the plan was approved here and is edited or gone. */
export async function currentPlan(project: Project): Promise<CurrentPlan | undefined> {
  for (const { slot, value: plan } of recall<ApprovedPlan & { root: string }>(project, "plans", "plan")) {
    const onDisk = await readPlan(project, plan.file);
    const state = !onDisk ? "deleted" : onDisk.hash === plan.hash ? "approved" : "edited";
    const isOwn = slot === branchOf(project) || (state === "edited" && plan.root === project.root);
    if (isOwn || state === "approved") return plan.closed ? undefined : { ...plan, state };
  }
}

/** Makes a plan the one of this branch. The caller holds the store's lock. */
export function keepPlan(project: Project, { file, hash, criteria, signed, closed }: ApprovedPlan): void {
  remember(project, "plans", "plan", branchOf(project), { file, hash, criteria, signed, closed, root: project.root });
}

/** The name of the check that a criterion's command becomes. */
export function criterionCheck({ file }: ApprovedPlan, { number }: Criterion): string {
  return `${file}#${number}`;
}

/** The policy with a check for each command of a plan. */
export function withCriteria<Whole extends Contract>(policy: Whole, plan: ApprovedPlan): Whole {
  const checks = plan.criteria.flatMap((criterion) =>
    criterion.run ? [[criterionCheck(plan, criterion), { run: criterion.run }]] : []
  );
  return { ...policy, checks: { ...policy.checks, ...Object.fromEntries(checks) } };
}
