import type { Project } from "../ledger/project.ts";
import type { Content } from "./content.ts";
import { fingerprintOf } from "./inputs.ts";
import type { Criterion } from "./criteria.ts";
import { type ApprovedPlan, criterionCheck, withCriteria } from "./plan_approval.ts";
import { type CheckStatus, checkStatus } from "./check_status.ts";
import type { Contract } from "./policy.ts";

/** Stands for every file of some content. */
export function wholeFingerprint(policy: Contract, content: Content): Promise<string> {
  return fingerprintOf({ run: "" }, policy, content);
}

/** The status of each criterion of a plan. The task passes when all are `fresh`. */
export async function planStatuses(
  project: Project,
  policy: Contract,
  plan: ApprovedPlan,
  content: Content,
): Promise<(CheckStatus & { criterion: Criterion })[]> {
  const extended = withCriteria(policy, plan);
  const fingerprint = await wholeFingerprint(policy, content);
  return Promise.all(plan.criteria.map(async (criterion) => {
    const check = criterionCheck(plan, criterion), signed = plan.signed[criterion.number];
    if (criterion.run) return { ...await checkStatus(project, extended, check, content), criterion };
    const subject = { check, criterion, fingerprint, task: "" };
    if (signed === fingerprint) return { ...subject, state: "fresh", reason: "a person signed it off" };
    const approval = ["criterion", `${criterion.number}`];
    return signed
      ? { ...subject, state: "stale", reason: "files have changed since a person signed it off", approval }
      : { ...subject, state: "missing", reason: "a person has to sign it off", approval };
  }));
}
