// Where a repository's HEAD, branches, stashes, worktrees and index stand, and how they moved.
import { entriesIn } from "../base/files.ts";
import { currentBranch } from "../git/refs.ts";
import { Scope } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { stagedChanges } from "../git/status.ts";
import { diffTrees } from "../git/trees.ts";
import { gitStamp } from "./git_stamp.ts";
import { ifReadable } from "./repositories.ts";
import type { GitMoves, Move } from "./step.ts";

/** A repository at a checkpoint. */
export interface GitState {
  /** Changes whenever any of the rest may have. */
  stamp: string;
  /** The folders of branches, which the stamp covers. */
  folders: string[];
  /** How many digits its ids have. */
  digits: number;
  head: string | null;
  branches: [name: string, commit: string][];
  stashes: string[];
  worktrees: string[];
  staged: [path: string, blob: string][];
}

const MAX_STAGED = 200;
const MAX_COMMITS = 100;

/** Reads where a repository stands. What cannot be read stands as it did. */
export function readGitState(repo: Repo, earlier?: GitState): GitState {
  const folders = ["refs/heads"];
  for (const folder of folders) {
    const inside = entriesIn(`${repo.commonDir}/${folder}`);
    folders.push(...inside.filter(({ isDirectory }) => isDirectory).map(({ name }) => `${folder}/${name}`));
  }
  const stamp = gitStamp(repo, folders);
  const read = ifReadable(() => ({
    digits: repo.objects.idBytes * 2,
    head: repo.branch() ? repo.refs.follow("HEAD") : repo.head() ?? null,
    branches: [...repo.refs.list("refs/heads/")].map(([ref, id]): [string, string] => [ref.slice(11), id]),
    stashes: repo.stashes().map(({ to }) => to),
    worktrees: repo.worktrees().map(({ root }) => root),
  }));
  const staged = ifReadable(() => stagedChanges(repo, repo.tree("HEAD"), new Scope()))?.slice(0, MAX_STAGED)
    .map(({ path, after }): [string, string] => [path, after?.id ?? ""]);
  const nothing = { digits: 40, head: null, branches: [], stashes: [], worktrees: [], staged: [] };
  return { ...nothing, ...earlier, ...read, ...staged && { staged }, stamp, folders };
}

/** How this worktree's side of a repository moved since the time `since`. Undefined when it did not. */
export function gitMoves(repo: Repo, before: GitState, after: GitState, since: number): GitMoves | undefined {
  const worktrees = {
    made: without(after.worktrees, before.worktrees),
    removed: without(before.worktrees, after.worktrees),
  };
  // Worktrees share their branches and stashes, and what is checked out in another is that one's business.
  const elsewhere = repo.worktrees().filter(({ root }) => root !== repo.root && !worktrees.made.includes(root))
    .map(currentBranch);
  const branches = moves(before.branches, after.branches).filter(([name]) => !elsewhere.includes(name));
  const theirs = (ifReadable(() => repo.stashes()) ?? [])
    .filter(({ message }) => elsewhere.includes(/^(?:WIP on|On) ([^:]+):/.exec(message)?.[1] ?? "")).map(({ to }) =>
      to
    );
  const stashes = {
    made: without(after.stashes, [...before.stashes, ...theirs]),
    dropped: without(before.stashes, after.stashes),
  };
  const staged = moves(before.staged, after.staged);
  const tips = [...branches.map(([, [, to]]) => to), detached(after)].filter((id) => id !== null);
  const commits = ifReadable(() => madeCommits(repo, tips, before, since)) ?? [];
  const found: GitMoves = {
    ...before.head !== after.head && { head: [before.head, after.head] },
    ...branches.length && { branches: Object.fromEntries(branches) },
    ...commits.length && { commits },
    ...stashes.made.length + stashes.dropped.length && { stashes },
    ...worktrees.made.length + worktrees.removed.length && { worktrees },
    ...staged.length && { staged: Object.fromEntries(staged) },
  };
  return Object.keys(found).length ? found : undefined;
}

/** A commit that was fetched, or that a branch was merely moved to, is older than the last checkpoint. */
function madeCommits(repo: Repo, tips: string[], before: GitState, since: number): NonNullable<GitMoves["commits"]> {
  if (!tips.length) return [];
  const pushed = (ref: string) => repo.refs.log(ref)[0]?.message.startsWith("update by push");
  const remote = [...repo.refs.list("refs/remotes/")].filter(([ref, id]) => !(tips.includes(id) && pushed(ref)));
  const known = [...before.branches.map(([, id]) => id), detached(before), ...remote.map(([, id]) => id)];
  return repo.history.only(tips, known.filter((id) => id !== null)).filter(({ time }) => (time + 1) * 1000 > since)
    .slice(0, MAX_COMMITS).map(({ id, subject }) => ({ id, subject: subject.slice(0, 100) }));
}

/** The paths at which HEAD has changed. Undefined when its earlier commit is gone. */
export function movedInHead(repo: Repo, before: GitState, after: GitState): string[] | undefined {
  const [from, to] = [before, after].map((state) =>
    detached(state) ?? new Map(state.branches).get(state.head?.slice(11) ?? "")
  );
  if (from === to) return [];
  return ifReadable(() => {
    const [old, now] = [from, to].map((id) => id && repo.history.peel(id, "tree"));
    return diffTrees(repo.objects, old, now).map(({ path }) => path);
  });
}

function detached({ head }: GitState): string | null {
  return head?.startsWith("refs/") ? null : head;
}

function moves(before: [string, string][], after: [string, string][]): [string, Move][] {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => old.get(key) !== now.get(key))
    .map((key) => [key, [old.get(key) ?? null, now.get(key) ?? null]]);
}

function without(all: string[], others: string[]): string[] {
  return all.filter((one) => !others.includes(one));
}
