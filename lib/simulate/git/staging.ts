// What an add or a commit would take, given the actions before it in the same call.
import type { FileChange, FileState } from "../../base/change.ts";
import { MODE } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import type { Action } from "../../shell/action.ts";
import { type GitCommand, has } from "../../shell/git/command_line.ts";
import { type Content, isPath } from "../disk.ts";
import type { RepoState } from "./repo_state.ts";
import type { Snapshot } from "./snapshot.ts";
import { Step } from "./step.ts";
import { contentText } from "./text.ts";
import type { Timeline } from "../timeline.ts";
import { add, stageCommit } from "./steps/commit.ts";

/** A file that an add or a commit takes in, or whose deletion it takes in. */
export interface TakenFile extends FileChange {
  /** The files, as they are before the call, whose content is in it. Empty when that is already staged. */
  sources?: string[];
  /** What the call is known to write into it, for when its whole text is not known. */
  fragment?: string;
}

/** What a `git add` changes in the index, or a `git commit` against HEAD. Nothing for any other action. */
export async function takenBy(actions: readonly Action[], action: Action, timeline: Timeline): Promise<TakenFile[]> {
  const git = action.git as GitCommand | undefined;
  if (!git || !/^(add|commit)$/.test(git.name) || has(git, "--dry-run")) return [];
  const state = await timeline.stateBefore(actions, action);
  if (!state) return [];
  const { index } = state, before = git.name === "add" ? index : state.committed;
  const step = new Step(action, git, state, () => undefined);
  // Of hunks that are picked one by one, all may be taken.
  const whole = (path: string) => state.working(path);
  if (git.name === "add") add(step, whole);
  const after = git.name === "add" ? state.index : stageCommit(step, whole) ?? before;
  // The timeline plays this action itself when it goes on.
  state.index = index;
  return changesBetween(state, before, after);
}

/** The files that differ between two commits or indexes of a call. */
export function changesBetween(state: RepoState, before: Snapshot, after: Snapshot): TakenFile[] {
  return before.differences(after).map((path): TakenFile => {
    const [old, taken] = [before.get(path), after.get(path)];
    return {
      path: state.absolute(path),
      before: old && fileOf(state.repo, old),
      after: taken && fileOf(state.repo, taken),
      sources: taken?.carries?.filter(isPath),
      fragment: taken?.write?.text ?? taken?.write?.draft,
    };
  });
}

function fileOf(repo: Repo, content: Content): FileState {
  return {
    symlink: content.mode === MODE.link,
    text: async () => contentText(repo, content) ?? await content.write?.content?.(),
  };
}
