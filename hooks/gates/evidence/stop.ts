import type { EventContext, Outcome } from "../../../lib/engine/gate.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import { adviseOn, commandFor, describeUnmet, type Reader } from "../../../lib/contract/advice.ts";
import { type CheckStatus, checkStatus } from "../../../lib/contract/check_status.ts";
import { type Content, workingContent } from "../../../lib/contract/content.ts";
import { inputTest } from "../../../lib/contract/inputs.ts";
import {
  changedByTree,
  notedByRelease,
  owedFor,
  stepsSince,
  type StopState,
  touchedSince,
} from "../../../lib/contract/owed.ts";
import { withPackages } from "../../../lib/contract/packages.ts";
import { currentPlan } from "../../../lib/contract/plan_approval.ts";
import { planStatuses } from "../../../lib/contract/plan_status.ts";
import { restorePins } from "../../../lib/contract/record.ts";
import { treeAt } from "../../../lib/contract/trees.ts";

/** Past this many, the advice is `verify --for stop` in place of their names. */
const MAX_NAMED = 3;

/** Judges an attempt to stop, or to finish a task, by what the session has changed since it last stopped. */
export async function* judgeStop(
  context: EventContext,
  state: StopState,
  cap: number,
): AsyncGenerator<Outcome<StopState>> {
  const { event, project, deadline } = context;
  const isMain = event.name === "Stop" || (event.name === "TaskCompleted" && !event.agent),
    journal = await context.journal();
  const steps = stepsSince(journal, event.session, state.since);
  // What a subagent does in a worktree of its own is not the main agent's until it is merged.
  const own = steps.filter(({ agent, tree }) =>
    isMain ? !agent || !tree || tree === context.tree().root : agent === event.agent?.id
  );
  const trees = changedByTree(journal, own), contentOf = (tree: Project) => workingContent(tree, deadline);
  const add = (paths: string[]) => trees.set(project.root, [...trees.get(project.root) ?? [], ...paths]);
  if (isMain && state.work?.length) add(notedByRelease(state, project.root, contentOf(project)));
  if (isMain && (await context.checkpoint().catch(() => undefined))?.tree.coarse === "paths") {
    const started = journal.sessions().find(({ session }) => session === event.session)?.started;
    add(touchedSince(state.since ?? started ?? Infinity, project.root, contentOf(project)));
  }
  const forgotten = isMain && Boolean(state.forgotten);
  if (forgotten) add([]);
  for (const [root, paths] of trees) {
    const tree = treeAt(project, root);
    yield* judgeTree(context, tree, contentOf(tree), forgotten && tree === project ? undefined : paths, cap);
  }
  // A stop goes through when the work is verified, or the person has been told that it is not.
  if (event.name === "Stop" && (steps.length || trees.size)) {
    const since = Math.max(Date.now(), steps.at(-1)?.time ?? 0);
    yield { state: { since }, commit: () => restorePins(project), only: ["pass", "warn"] };
  }
}

/** `paths` are those that were changed. Undefined when any may have been. */
async function* judgeTree(
  context: EventContext,
  tree: Project,
  content: Content,
  paths: string[] | undefined,
  cap: number,
): AsyncGenerator<Outcome<StopState>> {
  const { project, event } = context, reader = { project, tree, cwd: event.cwd };
  const policy = await withPackages(tree, context.policy, content);
  const owed = paths ? await owedFor(tree, policy, content, paths) : policy.require.stop ?? [];
  const statuses = await Promise.all(owed.map((one) => checkStatus(tree, policy, one, content)));
  const unmet = statuses.filter(({ state }) => state !== "fresh");
  if (event.name === "Stop" && (paths?.some(inputTest({ run: "" }, policy)) ?? true)) {
    unmet.push(...yield* judgePlan(context, reader, content));
  }
  if (!unmet.length) return;
  const names = unmet.length > MAX_NAMED && event.name === "Stop" ? ["--for", "stop"] : unmet.map(({ check }) => check);
  yield {
    cause: `The work of this session is unverified. ${describeUnmet(unmet)}`,
    next: adviseOn(unmet, ["verify", ...names], reader),
    cap,
    progress: unmet.map(({ check, state, fingerprint, task }) => [check, state, fingerprint, task]).join(),
  };
}

/** Yields what only a person can settle about the plan, and returns the criteria that `verify` has yet to prove. */
async function* judgePlan(
  { policy }: EventContext,
  reader: Reader,
  content: Content,
): AsyncGenerator<Outcome<StopState>, CheckStatus[]> {
  const plan = await currentPlan(reader.tree);
  if (!plan) return [];
  if (plan.state !== "approved") {
    const approve = commandFor(reader, ["approve", plan.state === "edited" ? plan.file : "close"]);
    const cause = `The task is unverified: its plan ${plan.file} was ${plan.state}, which withdrew the approval.`;
    yield { cause, next: `Put the plan back as it was, or ask the user to run ${approve}.`, cap: 1 };
    return [];
  }
  const unmet = (await planStatuses(reader.tree, policy, plan, content)).filter(({ state }) => state !== "fresh");
  for (const { criterion, approval } of unmet.filter(({ criterion }) => !criterion.run)) {
    const approve = commandFor(reader, ["approve", ...approval!]);
    yield {
      notice: `The task of ${plan.file} waits for you to sign off "${criterion.text}": ${approve}.`,
      only: ["pass", "warn"],
    };
  }
  return unmet.filter(({ criterion }) => criterion.run);
}
