// A check that passed stays unverified while the change has made it easier to pass.
import { firstFew } from "../../base/words.ts";
import type { Project } from "../../ledger/project.ts";
import { describeWeakening, type Weakening } from "../../weakening/finding.ts";
import type { CheckStatus } from "../check_status.ts";
import type { Content } from "../content.ts";
import { taskOf } from "../pins.ts";
import { type Contract, responseTo } from "../policy.ts";
import type { Receipt } from "../receipt.ts";
import { notAccepted } from "./accepted.ts";
import { examine } from "./examine.ts";

const SHOWN = 3;

/** What keeps a check unverified on some content. With `base`, nothing that a person accepted here counts. */
export async function weakeningsOf(
  project: Project,
  policy: Contract,
  receipt: Pick<Receipt, "check" | "tests" | "newTests">,
  content: Content,
  base?: Content,
): Promise<Weakening[]> {
  const { check: name, tests, newTests } = receipt, check = policy.checks[name];
  let found = (await examine(project, content, base)).weakenings
    .filter(({ kind }) => ["unverified", "deny"].includes(responseTo(kind, policy)));
  if (found.length) {
    const { concernsCheck } = await import("./concerns.ts");
    const { task } = await taskOf(project, name, check, content);
    found = found.filter(concernsCheck(name, policy, task, tests !== undefined));
  }
  if (check.newTests === "require" && newTests && !newTests.failedBefore.length) {
    const message = `no new or changed test fails on the code from before (${
      newTests.base.slice(0, 10)
    }): ${newTests.note}`;
    found.push({ kind: "test", path: "", line: 0, message });
  }
  return base ? found : notAccepted(project, found);
}

/** `status`, or if that is fresh and the check was weakened, why it is no evidence. */
export async function unlessWeakened<Status extends CheckStatus>(
  project: Project,
  policy: Contract,
  status: Status,
  content: Content,
  base?: Content,
): Promise<Status> {
  if (status.state !== "fresh" || !status.receipt) return status;
  const weakenings = await weakeningsOf(project, policy, status.receipt, content, base);
  if (!weakenings.length) return status;
  const start = weakenings[0].path ? "it passed, but was weakened:" : "it passed, but";
  const reason = `${start} ${firstFew(weakenings, SHOWN, describeWeakening).join("; ")}`;
  return { ...status, state: "unverified", reason, weakenings, approval: base ? undefined : ["tests", status.check] };
}
