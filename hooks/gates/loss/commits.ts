import type { Commit } from "../../../lib/git/history.ts";
import { Refs } from "../../../lib/git/refs.ts";
import { defaultBranches, USUAL_DEFAULTS } from "../../../lib/git/remotes.ts";
import { diffTrees } from "../../../lib/git/trees.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import { holdsChange } from "./kept_lines.ts";

/** How many commits of a branch are searched for a copy or a squash of others. */
const MAX_SEARCHED = 500;
const MAX_NEARBY = 30;

/** The commits that refs and HEADs hold at the point reached. A stash is too short-lived to keep its parents. */
export function liveTips({ graph, repo }: RepoState): string[] {
  const others = repo.worktrees().filter(({ gitDir }) => gitDir !== repo.gitDir).map((tree) =>
    new Refs(tree).get("HEAD")
  );
  return [...graph.list().values(), graph.head, ...others].filter((id) => id !== undefined);
}

/** The stored commits that `tips` lead to, or whose changes they take over. Tags of other things are left out. */
export function storedCommits({ graph, repo }: RepoState, tips: string[]): string[] {
  return graph.reach(tips, true).stored.flatMap((id) => repo.history.peel(id, "commit") ?? []);
}

/** The commits that a file is likely to be taken from: the last few of HEAD, and the tips of the first few branches. */
export function nearbyCommits(state: RepoState): string[] {
  const { graph, repo } = state, recent = storedCommits(state, graph.head ? [graph.head] : []).slice(0, 1);
  for (const id of recent) if (recent.length < MAX_NEARBY) recent.push(...repo.history.commit(id).parents.slice(0, 1));
  const tips = [...mainLines(state), ...graph.list("refs/heads/").values(), ...graph.list("refs/remotes/").values()];
  return [...new Set([...recent, ...storedCommits(state, [...new Set(tips)].slice(0, MAX_NEARBY))])];
}

/** The tips that finished work is merged into: HEAD, its upstream, and the default branches. */
export function mainLines(state: RepoState): string[] {
  const { graph } = state;
  const remotes = new Set([...graph.list("refs/remotes/").keys()].map((ref) => ref.split("/")[2]));
  const names = [...remotes].flatMap((remote) =>
    defaultBranches(state.repo, remote).flatMap((name) => [`refs/remotes/${remote}/${name}`, `refs/heads/${name}`])
  );
  const all = ["HEAD", "@{u}", ...names, ...[...USUAL_DEFAULTS, "develop"].map((name) => `refs/heads/${name}`)];
  return all.flatMap((name) => graph.resolve(name) ?? []);
}

/**
 * The commits up to `tip` whose work `holders` do not have. Merges hold no work of their own, and work that was
 * rebased, picked or squashed into one of `lines` is not missing.
 */
export function missingCommits(state: RepoState, tip: string, holders: string[], lines: string[]): Commit[] {
  const { history } = state.repo;
  if (holders.includes(tip)) return [];
  const own = storedCommits(state, [tip]);
  let missing = history.only(own, storedCommits(state, holders)).filter(({ parents }) => parents.length < 2);
  for (const line of new Set(storedCommits(state, lines))) {
    if (!missing.length) break;
    const since = history.only([line], own);
    const searched = since.length > MAX_SEARCHED ? [since[0], ...since.slice(-MAX_SEARCHED)] : since;
    if (own.length === 1 && isSquashed(state, own[0], line, searched)) return [];
    missing = missing.filter((commit) => !searched.some((other) => isCopy(state, commit, other)));
  }
  return missing;
}

/** Whether `other` is `commit` again, after a rebase or a cherry-pick. */
export function isCopy(state: RepoState, commit: Commit, other: Commit): boolean {
  if (commit.subject !== other.subject || commit.author.time !== other.author.time) return false;
  const files = state.graph.filesOf(other.id);
  return changesOf(state, commit.parents[0], commit.id)
    .every(({ path, before, after }) => holdsChange(state.repo, files.get(path), before, after));
}

function isSquashed(state: RepoState, tip: string, line: string, candidates: Commit[]): boolean {
  const base = candidates.length ? state.repo.history.mergeBase(tip, line) : undefined;
  const changes = base ? changesOf(state, base, tip) : [];
  const tried = new Set<string | undefined>();
  return changes.length > 0 && candidates.some(({ id }) => {
    const files = state.graph.filesOf(id);
    const versions = changes.slice(0, 20).map(({ path }) => files.get(path)?.id).join();
    if (changes.length <= 20 && tried.has(versions)) return false;
    tried.add(versions);
    return changes.every(({ path, before, after }) => holdsChange(state.repo, files.get(path), before, after));
  });
}

function changesOf({ repo }: RepoState, from: string | undefined, to: string) {
  return diffTrees(repo.objects, from && repo.history.commit(from).tree, repo.history.commit(to).tree);
}
