// A commit or a stash that the agent made is not yet its work: it may have taken in a person's unsaved files.
import { lstat } from "../../../lib/base/files.ts";
import type { Commit } from "../../../lib/git/history.ts";
import { shortName } from "../../../lib/git/refs.ts";
import { diffTrees } from "../../../lib/git/trees.ts";
import { onDisk } from "../../../lib/journal/on_disk.ts";
import { fileOnly, type Step } from "../../../lib/journal/step.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import type { HistoryLoss } from "./history_loss.ts";
import type { LoggedChange, OwnWork } from "./own_work.ts";

/** As a base, it counts nothing as committed. */
const NO_COMMIT = "refs/none";
/** These put someone's commits into the files without their authors. */
const BRINGS_IN = /\bgit .*(--squash|\bcherry-pick .*(-n|--no-commit))\b/;

/** Whether all that would be lost is commits or a stash of this session's making, with only its own work in them. */
export async function isOwnHistory(loss: HistoryLoss, state: RepoState, own: OwnWork): Promise<boolean> {
  if (loss.kind === "stash") {
    const step = own.journal.steps().find(({ git }) => git?.stashes?.made.includes(loss.id));
    const paths = state.stashed(loss.id).map(({ path }) => path);
    return !!step && own.isOwn(step) &&
      await tookOnlyOwnWork(step, paths, state.graph.parentsOf(loss.id)[0], state, own);
  }
  if (loss.kind !== "commits") return false;
  for (const commit of loss.commits) if (!await isOwnCommit(commit, shortName(loss.ref), state, own)) return false;
  return true;
}

/** Whether the agent began a repository within the project, and made each commit and each file that it tracks. */
export async function isOwnRepository({ repo }: RepoState, own: OwnWork): Promise<boolean> {
  const begun = Number(lstat(repo.gitDir)?.birthtime);
  if (repo.stashes().length || !await own.unwatched.ranGit("init", begun)) return false;
  for (const { time } of repo.history.only([...repo.refs.list("refs/heads/").values()], [])) {
    if (!await own.unwatched.ranGit("commit", time * 1000)) return false;
  }
  for (const { path } of repo.index.entries) {
    const file = `${repo.root}/${path}`, changes = own.changesTo(file);
    const isOwn = changes.length && !changes[0].before && changes.every(({ step }) => own.isOwn(step));
    if (!isOwn || !await own.version(file, changes.at(-1)!.after, undefined, NO_COMMIT)) return false;
  }
  return true;
}

async function isOwnCommit(commit: Commit, branch: string, state: RepoState, own: OwnWork): Promise<boolean> {
  const { journal, session } = own, { objects, history } = state.repo, [parent] = commit.parents;
  // An amend or a rebase makes someone's commit anew, and keeps its author's time and mostly its subject.
  const started = journal.sessions().find((one) => one.session === session)?.started ?? Infinity;
  const makers = journal.steps().filter(({ git }) =>
    git?.commits?.some(({ id, subject }) => id === commit.id || subject === commit.subject.slice(0, 100))
  ).filter(({ time }) => time >= Math.max(started, commit.author.time * 1000));
  if (!parent || (commit.author.time + 1) * 1000 < started || !makers.every(own.isOwn)) return false;

  const step = makers.find(({ git }) => git!.commits!.some(({ id }) => id === commit.id));
  // The journal does not see a commit made from afar, as by `git -C` in a worktree that the agent added.
  if (!step) {
    return journal.made(session).branches.has(branch) &&
      await own.unwatched.ranGit("commit", commit.author.time * 1000);
  }
  const paths = diffTrees(objects, history.commit(parent).tree, commit.tree).map(({ path }) => path);
  return tookOnlyOwnWork(step, paths, parent, state, own);
}

/** Whether the files at `paths` were the agent's own changes to `base` at a step, as was all else that it moved. */
async function tookOnlyOwnWork(
  step: Step,
  paths: string[],
  base: string,
  state: RepoState,
  own: OwnWork,
): Promise<boolean> {
  const { journal } = own, at = journal.steps().indexOf(step);
  const taken = new Set(paths.map((path) => journal.pathOf(step, { path })));
  for (const path of taken) {
    state.repo.objects.deadline();
    const changes = own.changesTo(path), next = changes.find((change) => change.at >= at);
    const before = next ? next.before : changes.length ? changes.at(-1)!.after : await onDisk(path, base.length);
    // What a checkout in the same call replaced is in some commit.
    const isCheckedOut = next?.step === step && step.git?.head && before && "held" in before && before.held === "git";
    if (!isCheckedOut && !await own.version(path, fileOnly(before), at, base)) return false;
    const isBroughtIn = (change: LoggedChange) =>
      (change.at === at && change.restored) || (change.at <= at && BRINGS_IN.test(change.step.call ?? ""));
    if (changes.some(isBroughtIn)) return false;
  }
  for (const change of step.changes) {
    const path = journal.pathOf(step, change), isGone = !change.after && !taken.has(path);
    if (isGone && !await own.version(path, fileOnly(change.before), at)) return false;
  }
  return true;
}
