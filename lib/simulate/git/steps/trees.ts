// The two ways in which git brings the index and the working tree to another commit.
import { MODE, Scope } from "../../../git/paths.ts";
import { same } from "../../disk.ts";
import type { RepoState } from "../repo_state.ts";
import { type Snapshot, sorted } from "../snapshot.ts";
import type { Step } from "../step.ts";

const MAX_FOLLOWED = 2000;

/** Makes every tracked file match `target`, whatever it holds. With `stagedOnly`, unstaged changes stay. */
export function forceTo(step: Step, target: Snapshot, stagedOnly = false, state: RepoState = step.state): void {
  const modified = state.modified(new Scope()).filter((path) => !stagedOnly || state.isConflicted(path));
  const recurses = step.has("--recurse-submodules") || state.repo.config.flag("submodule.recurse");
  const changed = state.index.differences(target), followed = worthFollowing(step, changed, state);
  const staged = followed === changed ? [] : state.index.differences(state.committed);
  for (const path of sorted([...followed, ...staged, ...modified])) {
    const wanted = target.get(path);
    if (state.repo.index.get(path)?.skipWorktree) continue;
    if (!same(state.index.get(path), wanted)) step.discardStaged(path, state);
    if ((wanted ?? state.index.get(path))?.mode !== MODE.submodule) step.put(path, wanted, state);
    else if (recurses) forceSubmodule(step, state.absolute(path));
  }
  state.index = target;
}

/** Discards the changes in the submodule at an absolute path. */
export function forceSubmodule(step: Step, root: string): void {
  const inner = step.stateAt(root);
  if (inner) forceTo(step, inner.committed, false, inner);
}

/** Moves to `target` and takes local changes along. False when git would refuse, since some are in the way. */
export function carryTo(step: Step, target: Snapshot, merges = false): boolean {
  const { state } = step, { committed, index } = state;
  const paths = committed.differences(target).filter((path) => !same(index.get(path), target.get(path)));
  const isInTheWay = (path: string) => {
    const [staged, present] = [index.get(path), state.working(path)];
    if (!same(staged, committed.get(path))) return true;
    // git overwrites an ignored file without a word.
    if (!staged) return !!present && !state.repo.ignoreRules.ignores(path, false);
    return !!present && staged.mode !== MODE.submodule && !same(present, staged);
  };
  const followed = worthFollowing(step, paths);
  if (!merges && followed.some(isInTheWay)) return false;
  for (const path of followed) {
    if (index.get(path) || isInTheWay(path)) step.merge(path, committed.get(path), target.get(path));
    else step.put(path, target.get(path));
  }
  state.index = index.with(paths, (path) => target.get(path));
  return true;
}

/** Of a great many paths that git brings up to date, only those where it could overwrite an untracked file. */
export function worthFollowing(step: Step, paths: string[], state: RepoState = step.state): string[] {
  if (paths.length <= MAX_FOLLOWED) return paths;
  step.opaque = true;
  return paths.filter((path) => !state.index.get(path) && state.disk.kind(state.absolute(path)));
}
