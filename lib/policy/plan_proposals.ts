import { GatekitError, ignoring } from "../base/errors.ts";
import { isWithin, relativeTo, resolvePath } from "../base/path.ts";
import type { Proposal, ProposalContext } from "./proposal.ts";
import { workingContent } from "../contract/content.ts";
import { describeGaps, pinTasks } from "../contract/pins.ts";
import type { Contract } from "../contract/policy.ts";
import { resolveTask } from "../contract/task.ts";
import { readCriteria } from "../contract/criteria.ts";
import {
  type ApprovedPlan,
  type CurrentPlan,
  currentPlan,
  keepPlan,
  readPlan,
  withCriteria,
} from "../contract/plan_approval.ts";
import { planStatuses, wholeFingerprint } from "../contract/plan_status.ts";

/** A plan that was edited, and criteria that only lack a person's word. */
export async function waitingOnPlan(context: ProposalContext): Promise<Proposal[]> {
  const { project, inForce: { policy } } = context;
  const plan = await currentPlan(project);
  if (!plan) return [];
  if (plan.state === "deleted") return [closing(plan, context)];
  if (plan.state === "edited") {
    return [await binding(plan.file, context).catch(ignoring(GatekitError)) ?? closing(plan, context)];
  }
  const statuses = await planStatuses(project, policy, plan, workingContent(project));
  const unsigned = statuses.filter(({ approval }) => approval?.[0] === "criterion");
  return Promise.all(unsigned.map(({ criterion }) => signing(plan, `${criterion.number}`, context)));
}

/** `FILE.md`, `criterion NUMBER` and `close`. */
export async function namedOfPlan(words: string[], context: ProposalContext): Promise<Proposal | undefined> {
  const { project, cwd } = context;
  if (words.length === 1 && /\.(md|markdown)$/i.test(words[0])) {
    const path = resolvePath(cwd, words[0]);
    if (!isWithin(project.root, path)) {
      throw new GatekitError(`${path} is outside the project.`, "Copy the plan into it.");
    }
    return binding(relativeTo(project.root, path), context);
  }
  if (words[0] !== "criterion" && words[0] !== "close") return undefined;
  const plan = await currentPlan(project);
  if (plan && words[0] === "close") return closing(plan, context);
  if (plan?.state !== "approved") {
    throw new GatekitError("No plan is approved here.", "Approve one by its file's name.");
  }
  return signing(plan, words[1], context);
}

async function binding(file: string, { project, cwd, inForce: { policy } }: ProposalContext): Promise<Proposal> {
  const onDisk = await readPlan(project, file);
  if (!onDisk) throw new GatekitError(`${file} does not exist.`, "Name the plan's Markdown file.");
  const plan: ApprovedPlan = { file, hash: onDisk.hash, criteria: readCriteria(onDisk.text, file), signed: {} };
  const criteria: Contract = withCriteria({ ...policy, checks: {} }, plan), content = workingContent(project);
  const gaps = await Array.fromAsync(
    Object.entries(criteria.checks),
    async ([name, check]) => describeGaps(name, await resolveTask(check, content)),
  );
  return {
    subject: [relativeTo(cwd, resolvePath(project.root, file))],
    title: `Approve the plan ${file}`,
    details: [
      ...plan.criteria.flatMap(({ number, text, run }) => [
        `${number}. ${text}`,
        run ? `   runs: ${run}` : "   signed off by a person",
      ]),
      ...gaps.flat(),
    ],
    hash: plan.hash,
    async grant() {
      keepPlan(project, plan);
      await pinTasks(project, criteria);
    },
  };
}

async function signing(
  plan: CurrentPlan,
  number: string | undefined,
  { project, inForce }: ProposalContext,
): Promise<Proposal> {
  const manual = plan.criteria.filter(({ run }) => !run);
  const criterion = manual.find((one) => `${one.number}` === number);
  if (!criterion) {
    const next = manual.length
      ? `Name one of: ${manual.map((one) => one.number).join(", ")}.`
      : "Commands prove them all.";
    throw new GatekitError(`${plan.file} has no criterion ${number ?? "named"} for a person to sign off.`, next);
  }
  const fingerprint = await wholeFingerprint(inForce.policy, workingContent(project));
  return {
    subject: ["criterion", number!],
    title: `Sign off criterion ${number} of ${plan.file}`,
    details: [criterion.text, "This holds for the files as they are now."],
    hash: `${plan.hash}:${number}:${fingerprint}`,
    async grant() {
      // Several can be granted in one go.
      const { signed } = await currentPlan(project) ?? plan;
      keepPlan(project, { ...plan, signed: { ...signed, [criterion.number]: fingerprint } });
    },
  };
}

function closing(plan: CurrentPlan, { project }: ProposalContext): Proposal {
  return {
    subject: ["close"],
    title: `Close the plan ${plan.file}`,
    details: ["Its criteria are no longer asked for."],
    hash: `${plan.hash}:close`,
    grant: () => keepPlan(project, { ...plan, closed: true }),
  };
}
