import { GatekitError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { suggest } from "../base/suggest.ts";
import { counted } from "../base/words.ts";
import type { Project } from "../ledger/project.ts";
import type { Policy } from "./policy.ts";
import type { Proposal, ProposalContext, ProposalSource } from "./proposal.ts";
import { checkNamed } from "../contract/check_named.ts";
import { keepBaseline } from "../contract/baseline.ts";
import { type Content, workingContent } from "../contract/content.ts";
import { describeChanges, describeGaps, pinTask, taskOf } from "../contract/pins.ts";
import { checksNamed, withPackages } from "../contract/packages.ts";
import { currentPlan, withCriteria } from "../contract/plan_approval.ts";
import { withWeakenings } from "./weakening_proposals.ts";
import { namedOfPlan, waitingOnPlan } from "./plan_proposals.ts";
import { readReceipts, type Receipt, saveReceipt } from "../contract/receipt.ts";
import { recordedStatus } from "../contract/check_status.ts";

const NOTHING_WAITS: Record<string, string> = {
  task: "has the task that was approved",
  tests: "has no run that fell short of its baseline, or was weakened",
  failures: "has no run whose failures it could name",
};

/** A changed task, fewer tests, known failures, a plan, and a criterion that a person signs off. */
export const contractProposals: ProposalSource = {
  async waiting(context) {
    const { project } = context, policy = await policyOf(context);
    const proposals: Proposal[] = [];
    let content: Content | undefined;
    for (const name of Object.keys(policy.checks)) {
      const task = await changedTask(project, policy, name, content ??= workingContent(project));
      const receipt = task ? undefined : await waivable(project, policy, name, content);
      // A failure in a suite that has passed is there to be fixed. It can still be approved by name.
      const isOffered = receipt && (receipt.waiver!.kind === "tests" || !receipt.waiver!.baseline.hasPassed);
      const offered = task ?? (isOffered ? await waiving(project, receipt) : undefined);
      const proposal = await withWeakenings(project, policy, name, content, offered);
      if (proposal) proposals.push(proposal);
    }
    return [...proposals, ...await waitingOnPlan(context)];
  },

  async named(words, context) {
    const [kind, name, ...tests] = words;
    if (!Object.hasOwn(NOTHING_WAITS, kind)) return namedOfPlan(words, context);
    const { project } = context, policy = await policyOf(context), content = workingContent(project);
    if (!name) throw new GatekitError(`"${kind}" needs the name of a check.`, suggest("", Object.keys(policy.checks)));
    const found: Proposal[] = [];
    for (const check of checksNamed(policy, name)) {
      checkNamed(policy, check);
      const receipt = kind === "task" ? undefined : await waivable(project, policy, check, content);
      const proposal = kind === "task"
        ? await changedTask(project, policy, check, content)
        : receipt?.waiver?.kind === kind && await waiving(project, receipt, tests);
      const whole = (proposal || kind === "tests") &&
        await withWeakenings(project, policy, check, content, proposal || undefined);
      if (whole) found.push(whole);
    }
    if (found.length === 1) return found[0];
    if (found.length) {
      const checks = found.map(({ subject }) => subject[1]).join(", ");
      throw new GatekitError(`"${name}" waits in ${found.length} packages.`, `Name one at a time: ${checks}.`);
    }
    throw new GatekitError(`The check "${name}" ${NOTHING_WAITS[kind]}.`, "`gatekit status` shows what waits.");
  },
};

async function policyOf({ project, inForce }: ProposalContext): Promise<Policy> {
  const plan = await currentPlan(project);
  const policy = plan?.state === "approved" ? withCriteria(inForce.policy, plan) : inForce.policy;
  return Object.keys(policy.checks).length ? withPackages(project, policy, workingContent(project)) : policy;
}

async function changedTask(
  project: Project,
  policy: Policy,
  name: string,
  content: Content,
): Promise<Proposal | undefined> {
  const check = policy.checks[name];
  const { task, changedFrom } = await taskOf(project, name, check, content);
  if (!changedFrom) return undefined;
  return {
    subject: ["task", name],
    title: `Accept the changed task of the check "${name}"`,
    details: [...describeChanges(changedFrom, task), ...describeGaps(name, task)],
    hash: await sha256(`${name}\0${task.hash}`),
    grant: () => pinTask(project, name, check, content, task),
  };
}

/** The receipt that a person could turn into a pass: that of the files on disk, or of a later run on stored content. */
async function waivable(
  project: Project,
  policy: Policy,
  name: string,
  content: Content,
): Promise<Receipt | undefined> {
  const { receipts } = await readReceipts(project.store, name);
  if (!receipts.some(({ waiver }) => waiver)) return undefined;
  const { receipt } = await recordedStatus(project, policy, { check: name }, content);
  return [receipt, receipts[0].content === content.label ? undefined : receipts[0]].find((one) => one?.waiver);
}

async function waiving(project: Project, receipt: Receipt, chosen: string[] = []): Promise<Proposal> {
  const { check, definition, waiver } = receipt;
  const { kind, objections, baseline } = waiver!;
  const failures = baseline.known?.names ?? [];
  const stranger = chosen.find((name) => !failures.includes(name));
  if (stranger) {
    throw new GatekitError(`"${stranger}" is not a failing test of "${check}".`, suggest(stranger, failures));
  }
  const names = chosen.length ? failures.filter((name) => chosen.includes(name)) : failures;
  const what = kind === "tests" ? "the lower test baseline" : counted(names.length, "known failure");
  return {
    subject: [kind, check, ...chosen],
    title: `Accept ${what} of the check "${check}"`,
    details: [...kind === "failures" ? names : [], ...objections.map((clause) => `In ${receipt.content}, ${clause}.`)],
    hash: await sha256(JSON.stringify([check, receipt.fingerprint, waiver, names])),
    async grant() {
      keepBaseline(project, check, definition, { ...baseline, known: baseline.known && { ...baseline.known, names } });
      if (names.length < failures.length) return;
      await saveReceipt(project.store, {
        ...receipt,
        verdict: "pass",
        reason: `a person accepted ${what}`,
        waiver: undefined,
      });
    },
  };
}
