import { counted } from "../../../lib/base/words.ts";
import type { Commit } from "../../../lib/git/history.ts";
import type { Abandoned } from "../../../lib/simulate/git/graph.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import { holdsChange } from "./kept_lines.ts";
import { liveTips, mainLines, missingCommits, storedCommits } from "./commits.ts";

/** Something in git's own keeping that a call would lose. */
export type HistoryLoss =
  | ({ kind: "commits"; commits: Commit[] } & Abandoned)
  | { kind: "stash"; id: string; name: string; message: string }
  | { kind: "reflog"; commits: Commit[] }
  | { kind: "objects" };

/** The commits and stashes that are gone at the point reached. `kept` are the blobs that live on elsewhere. */
export function lostHistory(state: RepoState, kept: (id: string) => boolean): HistoryLoss[] {
  const { graph, repo, expired } = state;
  const losses: HistoryLoss[] = [];
  const seen = new Set<string>();
  const [holders, lines] = graph.abandoned.length ? [[...new Set(liveTips(state))], mainLines(state)] : [[], []];
  for (const abandoned of graph.abandoned) {
    const commits = missingCommits(state, abandoned.id, holders, lines)
      .filter(({ id }) => !seen.has(id) && seen.add(id));
    if (commits.length) losses.push({ kind: "commits", commits, ...abandoned });
  }
  for (const [at, { to, message }] of repo.stashes().entries()) {
    if (graph.stashes.includes(to) || isApplied(state, to, kept)) continue;
    losses.push({ kind: "stash", id: to, name: `stash@{${at}}`, message });
  }
  if (expired.has("reflog")) {
    const logged = ["HEAD", ...repo.refs.list("refs/heads/").keys()].flatMap((ref) => repo.refs.log(ref));
    const tips = [...new Set(logged.map(({ to }) => to))].filter((id) => repo.objects.startingWith(id).length);
    const commits = repo.history.only(tips, storedCommits(state, [...liveTips(state), ...graph.stashes]));
    if (commits.length) losses.push({ kind: "reflog", commits });
  }
  if (expired.has("objects")) losses.push({ kind: "objects" });
  return losses;
}

/** Whether all that a stash changes is in the files or in HEAD, or the stash is part of a branch. */
function isApplied(state: RepoState, id: string, kept: (id: string) => boolean): boolean {
  return [...state.graph.list().values()].includes(id) ||
    state.stashed(id).every(({ path, before, after }) =>
      !after || kept(after.id) ||
      [state.working(path), state.committed.get(path)].some((present) =>
        holdsChange(state.repo, present, before, after)
      )
    );
}

/** What only this repository's git folder holds, in words. Empty when a new clone would bring everything back. */
export function onlyHere(state: RepoState): string[] {
  const { repo } = state;
  const ids = (folder: string) => [...repo.refs.list(folder).values()];
  const local = [...ids("refs/heads/"), repo.head()].filter((id) => id !== undefined);
  const counts = {
    "unpushed commit": repo.history.only(local, ids("refs/remotes/")).length,
    "stashed change": repo.stashes().length,
    "staged file": state.storedIndex.differences(state.graph.filesOf(repo.head())).length,
  };
  return Object.entries(counts).flatMap(([noun, count]) => count ? counted(count, noun) : []);
}
