import { lstat } from "../../../lib/base/files.ts";
import type { Change, EventContext, Outcome } from "../../../lib/engine/gate.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import type { Policy } from "../../../lib/policy/policy.ts";
import { adviseOn, commandFor, describeUnmet } from "../../../lib/contract/advice.ts";
import { type Content, workingContent } from "../../../lib/contract/content.ts";
import { type PinnedTask, refreshPin, taskOf } from "../../../lib/contract/pins.ts";
import { currentPlan } from "../../../lib/contract/plan_approval.ts";
import { planStatuses } from "../../../lib/contract/plan_status.ts";
import type { Check } from "../../../lib/contract/policy.ts";
import { restorePins } from "../../../lib/contract/record.ts";
import { type CheckStatus, checkStatus, runKeyOf } from "../../../lib/contract/check_status.ts";
import { changedInputs } from "./changes.ts";
import { type PendingWork, treeAt, type Work } from "./work.ts";

/** Stands for the whole tree among the checks, for a plan. No check has this name. */
const EVERYTHING = "#";

function checkOf(policy: Policy, name: string): Check {
  return name === EVERYTHING ? { run: "" } : policy.checks[name];
}

/** Takes the tree as it is now for the start of the session's work. */
export async function clearPendingWork(
  context: EventContext,
  content: Content = workingContent(context.project, context.deadline),
): Promise<Change<PendingWork>> {
  const { project, policy } = context;
  const names = [
    ...policy.require.stop?.map(({ check }) => check) ?? [],
    ...await currentPlan(project) ? [EVERYTHING] : [],
  ];
  const checks: Record<string, string> = {}, tasks = new Map<string, PinnedTask>();
  for (const name of names) {
    const check = checkOf(policy, name), found = await taskOf(project, name, check, content);
    tasks.set(name, found);
    checks[name] = await runKeyOf(check, policy, content, found.task);
  }
  const settled = { root: project.root, commit: content.commit, checks };
  const commit = () => {
    restorePins(project);
    for (const [name, found] of tasks) refreshPin(project, name, checkOf(policy, name), found);
  };
  return { state: { work: [], settled }, commit };
}

/** Judges an attempt to stop by the pending work. */
export async function* judgeStop(
  context: EventContext,
  pending: PendingWork,
  cap: number,
): AsyncGenerator<Outcome<PendingWork>> {
  const { event, project, deadline } = context;
  const isMain = event.name === "Stop";
  // What a subagent does in a worktree of its own is not the main agent's until it is merged.
  const own = pending.work.filter(({ agent, root }) =>
    isMain ? !agent || root === project.root || root === context.tree().root : agent === event.agent?.id
  );
  const forgotten = isMain && Boolean(pending.forgotten);
  if (forgotten) own.push({ root: project.root, agent: "", files: {}, spans: [] });
  if (!own.length) return;
  const home = workingContent(project, deadline);
  for (const [root, work] of Map.groupBy(own, ({ root }) => root)) {
    if (!lstat(root)) continue;
    const tree = treeAt(project, root), isHome = tree === project;
    const content = isHome ? home : workingContent(tree, deadline);
    const settled = pending.settled?.root === root ? pending.settled : undefined;
    yield* judgeTree(context, { tree, content, work, settled, forgotten: forgotten && isHome }, cap);
  }
  // A stop goes through when the work is verified, or the person has been told that it is not.
  if (isMain) yield { ...await clearPendingWork(context, home), only: ["pass", "warn"] };
}

interface Worked {
  tree: Project;
  content: Content;
  work: Work[];
  settled: PendingWork["settled"];
  forgotten: boolean;
}

async function* judgeTree(
  context: EventContext,
  { tree, content, work, settled, forgotten }: Worked,
  cap: number,
): AsyncGenerator<Outcome<PendingWork>> {
  const { policy, project, event } = context;
  const reader = { project, tree, cwd: event.cwd };
  const hasChanged = async (name: string) => {
    if (forgotten) return true;
    const check = checkOf(policy, name), { task } = await taskOf(tree, name, check, content);
    return settled?.checks[name] !== await runKeyOf(check, policy, content, task) &&
      await changedInputs(work, check, task, policy, content, settled);
  };

  const unmet: CheckStatus[] = [];
  for (const requirement of policy.require.stop ?? []) {
    const status = await checkStatus(tree, policy, requirement, content);
    if (status.state !== "fresh" && await hasChanged(requirement.check)) unmet.push(status);
  }
  const plan = event.name === "Stop" ? await currentPlan(tree) : undefined;
  if (plan && await hasChanged(EVERYTHING)) {
    if (plan.state !== "approved") {
      const approve = commandFor(reader, ["approve", plan.state === "edited" ? plan.file : "close"]);
      const cause = `The task is unverified: its plan ${plan.file} was ${plan.state}, which withdrew the approval.`;
      yield { cause, next: `Put the plan back as it was, or ask the user to run ${approve}.`, cap: 1 };
    }
    const criteria = plan.state === "approved" ? await planStatuses(tree, policy, plan, content) : [];
    for (const { criterion, ...status } of criteria.filter(({ state }) => state !== "fresh")) {
      if (criterion.run) unmet.push(status);
      else {
        const approve = commandFor(reader, ["approve", ...status.approval!]);
        yield {
          notice: `The task of ${plan.file} waits for you to sign off "${criterion.text}": ${approve}.`,
          only: ["pass", "warn"],
        };
      }
    }
  }
  if (!unmet.length) return;
  yield {
    cause: `The work of this session is unverified. ${describeUnmet(unmet)}`,
    next: adviseOn(unmet, ["verify", ...unmet.map(({ check }) => check)], reader),
    cap,
    progress: unmet.map(({ check, state, fingerprint, task }) => [check, state, fingerprint, task]).join(),
  };
}
