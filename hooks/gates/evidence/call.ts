import type { EventContext, Finding, Outcome } from "../../../lib/engine/gate.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { GitCommand } from "../../../lib/shell/git/command_line.ts";
import { locationOf } from "../../../lib/shell/git/location.ts";
import { isNew } from "../../../lib/simulate/disk.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { resolvePush } from "../../../lib/simulate/git/push.ts";
import type { Content } from "../../../lib/contract/content.ts";
import { isExempt, judgeOutgoing, type Outgoing } from "../../../lib/contract/outgoing.ts";
import { runKeyOf } from "../../../lib/contract/check_status.ts";
import { neededFor } from "../../../lib/contract/affected.ts";
import { checksNamed } from "../../../lib/contract/packages.ts";
import type { Contract } from "../../../lib/contract/policy.ts";
import { treeAt, treeRootOf } from "../../../lib/contract/trees.ts";
import { isAct } from "./acts.ts";
import { earlierVerifies, type EarlierVerify, firstUnforeseeable } from "./earlier.ts";
import { foreseen, foreseenCommit, foreseenWorkingTree } from "./foreseen.ts";

type Act = Outgoing["act"];

/** Judges each commit or push of a call on the content that it would have by then. What cannot be told is refused. */
export async function* judgeCall(act: Act, context: EventContext): AsyncGenerator<Outcome> {
  const { project, policy, event, deadline } = context;
  if (!policy.require[act]?.length) return;
  const actions = await context.actions();
  const options = { home: project.home, deadline }, timeline = new Timeline(options);
  for (const [at, action] of actions.entries()) {
    const git = action.git as GitCommand | undefined;
    if (!git || !isAct(act, git)) continue;
    const earlier = actions.slice(0, at), location = locationOf(git);
    const follows = (names: RegExp) => earlier.some((one) => names.test(one.git?.name ?? ""));
    const isOurs = location !== undefined && location.commonDir === project.git?.commonDir;
    const mayBeOurs = git.adrift || follows(/^worktree$/);
    if (!isOurs && !mayBeOurs) continue;
    await timeline.play(actions, action);
    const updates = isOurs && git.name === "push" ? resolvePush(git, timeline.stateOf(location)) : [];
    const step = isOurs ? timeline.step(action) : undefined;
    // A repository that the call itself makes is not this project.
    if (!step && follows(/^(init|clone)$/) && (git.adrift || git.dir !== location?.root)) continue;
    const verifies = earlierVerifies(earlier, context);
    const blind = firstUnforeseeable(earlier, action, verifies);
    if (blind && (act === "commit" || !updates.length || updates.some(({ deleted }) => !deleted))) {
      yield unknown(act, `\`${blind.argv.slice(0, 4).join(" ").slice(0, 80)}\` comes first, and could change it`);
      continue;
    }
    const sent = updates.filter(({ deleted }) => !deleted);
    if (!step || step.opaque || action.env.GIT_INDEX_FILE || sent.some(({ known, commit }) => !known || !commit)) {
      yield unknown(act, "its folder, its paths or its refs cannot be worked out");
      continue;
    }
    const { state } = step;
    const tree = treeAt(project, state.repo.root);
    const wanted: { commit?: string; ref?: string; remote?: string; previous?: string }[] = act === "commit"
      ? [{ commit: state.graph.head }]
      : sent.filter(({ ref, commit }) => isNew(commit!) || !isExempt(state.repo, ref, commit!));
    const stateAt = async (verify: Action) => (await new Timeline(options).play(actions, verify)).stateOf(state.repo);
    for (
      const [{ commit, ref, remote, previous }] of Map.groupBy(wanted, (one) => `${one.commit} ${one.previous}`)
        .values()
    ) {
      const id = commit!, content = foreseenCommit(state, id);
      const promisedOf = (checks: string[], policy: Contract) =>
        promisedOn(content, checks, verifies, stateAt, { project, tree, policy });
      // An earlier push of the same call may not have gone through.
      const to = remote ? { remote, previous: previous && !isNew(previous) ? previous : undefined } : undefined;
      const outgoing = { act, content, ref, to, promisedOf, commit: isNew(id) ? undefined : id };
      const result = await judgeOutgoing(outgoing, policy, { project, tree, cwd: event.cwd });
      yield "fact" in result ? { ...result, only: GOES_AHEAD } : result;
    }
  }
}

function unknown(act: Act, why: string): Finding {
  return {
    cause: `The ${act} needs checks to pass, but gatekit cannot tell what it would contain: ${why}.`,
    next: `Run \`git ${act}\` in a call of its own, with its arguments spelled out.`,
    curable: true,
  };
}

/** The checks that an earlier `verify` runs on just the inputs that `content` has. */
async function promisedOn(
  content: Content,
  wanted: string[],
  verifies: EarlierVerify[],
  stateAt: (action: Action) => Promise<RepoState>,
  { project, tree, policy }: { project: Project; tree: Project; policy: Contract },
): Promise<string[]> {
  const promised = new Set<string>();
  for (const { action, act, checks, staged, rev } of verifies) {
    if (treeRootOf(project, action.cwd) !== tree.root) continue;
    const state = await stateAt(action), commit = rev && state.graph.resolve(rev);
    if (rev && !commit) continue;
    const checked = commit
      ? foreseenCommit(state, commit)
      : staged
      ? foreseen(state, state.index, "")
      : foreseenWorkingTree(state);
    // What `--for stop` runs depends on what the session turns out to have changed, so it promises nothing.
    const required = act && act !== "stop" ? await neededFor(act, tree, policy, checked) : [];
    const run = [...checks.flatMap((name) => checksNamed(policy, name)), ...required.map(({ check }) => check)];
    for (const name of wanted.filter((name) => run.includes(name))) {
      const check = policy.checks[name];
      if (await runKeyOf(check, policy, checked) === await runKeyOf(check, policy, content)) promised.add(name);
    }
  }
  return [...promised];
}
