// Content as it will be at some point in a call. A file that the call itself writes has an id that no receipt knows.
import { lstat } from "../../../lib/base/files.ts";
import { Scope } from "../../../lib/git/paths.ts";
import { withChanges } from "../../../lib/git/status.ts";
import { isNew } from "../../../lib/simulate/disk.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import { INDEX, type Snapshot } from "../../../lib/simulate/git/snapshot.ts";
import { contentText } from "../../../lib/simulate/git/text.ts";
import {
  committedContent,
  type Content,
  isMountPoint,
  isStray,
  listedOnce,
  stagedContent,
} from "../../../lib/contract/content.ts";

/** The content of a commit, which the call may only be about to make. */
export function foreseenCommit(state: RepoState, id: string): Content {
  return isNew(id) ? foreseen(state, state.graph.filesOf(id), "the new commit") : committedContent(state.repo, id);
}

/** What is on disk at the point that `state` has reached. */
export function foreseenWorkingTree(state: RepoState): Content {
  const all = new Scope();
  const others = state.untracked(all).filter((one) =>
    !one.ignored && !(lstat(`${state.repo.root}/${one.path}`) && isStray(state.repo, one))
  ).map(({ path }) => path);
  return foreseen(
    state,
    state.index.with([...state.modified(all), ...others], (path) => state.working(path)),
    "the working tree",
  );
}

/** A stored index or tree, with what the call changes in it. */
export function foreseen({ repo, graph }: RepoState, { base, changes }: Snapshot, label: string): Content {
  const stored = base === INDEX ? stagedContent(repo) : base ? committedContent(repo, base) : undefined;
  // Inside its sandbox, `git add` finds no file where a mount point shows outside.
  const isReal = ([path]: [string, unknown]) => {
    const info = repo.index.get(path) ? undefined : lstat(`${repo.root}/${path}`);
    return !info || !isMountPoint(info);
  };
  return {
    label,
    repo,
    commit: repo.head(),
    branch: graph.branch,
    files: listedOnce((roots) =>
      withChanges(stored?.files(roots) ?? [], new Map([...changes.entries()].filter(isReal)))
    ),
    read(path) {
      if (!changes.has(path)) return stored?.read(path);
      const content = changes.get(path);
      return content &&
        (contentText(repo, content)?.replace(/^\ufeff/, "").replaceAll("\r\n", "\n") ?? stored?.read(path));
    },
  };
}
