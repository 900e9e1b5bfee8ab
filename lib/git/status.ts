import { comparePaths, type FileVersion, firstNotBefore, MODE, sameVersion, type Scope } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { type TreeChange, walkTree } from "./trees.ts";
import type { Untracked } from "./work_tree.ts";

/** A path that `git status` lists, or would list but for `assume-unchanged` or `skip-worktree`. */
export interface StatusEntry {
  path: string;
  /** How the index differs from HEAD. */
  staged?: "added" | "modified" | "deleted";
  /** How the file differs from the index. It is `incomparable` when a filter hides whether it does. */
  unstaged?: "added" | "modified" | "deleted" | "incomparable" | "conflicted" | "untracked";
}

/** How the index differs from a tree. Paths in conflict are left out; a file added by intent is not staged. */
export function stagedChanges(
  { objects, index }: Pick<Repo, "objects" | "index">,
  tree: string | undefined,
  scope: Scope,
): TreeChange[] {
  if (tree && index.treeOf("") === tree) return [];
  const changes: TreeChange[] = [];
  const note = (path: string, before?: FileVersion, after?: FileVersion) => {
    if (!sameVersion(before, after) && scope.has(path)) changes.push({ path, before, after });
  };
  let at = 0;
  const addUpTo = (end: number) => {
    for (; at < end; at++) {
      const entry = index.at(at)!;
      if (!entry.stage && !entry.intentToAdd) note(entry.path, undefined, entry);
    }
  };
  const differs = ({ path, id }: FileVersion) => scope.reaches(path) && index.treeOf(path) !== id;
  for (const committed of tree ? walkTree(objects, tree, differs) : []) {
    const { path } = committed;
    if (committed.mode === MODE.tree) {
      addUpTo(index.positionOf(`${path}/`));
      at = index.positionAfter(path);
      continue;
    }
    if (index.at(at)?.path !== path) addUpTo(index.positionOf(path));
    const entry = index.at(at)?.path === path ? index.at(at++) : undefined;
    if (!entry?.stage) note(path, committed, entry?.intentToAdd ? undefined : entry);
  }
  addUpTo(index.size);
  return changes;
}

/** How the tracked files on disk differ from the index. Every path in conflict is included. */
export function unstagedChanges({ workTree }: Repo, scope: Scope): TreeChange[] {
  return workTree.changes(scope);
}

/** Every staged, unstaged and untracked path in scope, in git's order. */
export function readStatus(repo: Repo, tree: string | undefined, scope: Scope): StatusEntry[] {
  const entries = new Map<string, StatusEntry>();
  const note = (entry: StatusEntry) => entries.set(entry.path, { ...entries.get(entry.path), ...entry });
  const kindOf = ({ before, after }: TreeChange) => !after ? "deleted" : before ? "modified" : "added";
  repo.workTree.scan(scope);
  for (const change of stagedChanges(repo, tree, scope)) note({ path: change.path, staged: kindOf(change) });
  for (const change of unstagedChanges(repo, scope)) {
    const { path, before, after } = change;
    const hidden = before && after?.inexact && after.mode !== MODE.submodule;
    note({ path, unstaged: repo.index.get(path)!.stage ? "conflicted" : hidden ? "incomparable" : kindOf(change) });
  }
  for (const { path, ignored } of repo.workTree.untracked(scope)) if (!ignored) note({ path, unstaged: "untracked" });
  return [...entries.values()].sort((a, b) => comparePaths(a.path, b.path));
}

/** Every file on disk that is tracked or not ignored, in git's order. `takes` can leave untracked ones out. */
export function workingFiles(
  { index, workTree }: Repo,
  scope: Scope,
  takes: (one: Untracked) => boolean = () => true,
): FileVersion[] {
  workTree.scan(scope);
  const others = workTree.untracked(scope).filter(({ ignored, path }) => !ignored && !index.get(path));
  const changes = new Map(workTree.changes(scope).map(({ path, after }) => [path, after]));
  for (const { path } of others.filter(takes)) changes.set(path, workTree.version(path));
  return withChanges(index.within(scope), changes);
}

/** A listing in which some paths hold another version, or none. */
export function withChanges(
  files: FileVersion[],
  changes: ReadonlyMap<string, Omit<FileVersion, "path"> | undefined>,
): FileVersion[] {
  if (!changes.size) return files;
  const merged: FileVersion[] = [];
  let at = 0;
  for (const path of [...changes.keys()].sort(comparePaths)) {
    const end = firstNotBefore(path, files.length, (position) => files[position].path), version = changes.get(path);
    while (at < end) merged.push(files[at++]);
    while (files[at]?.path === path) at++;
    if (version) merged.push(plain({ ...version, path }));
  }
  return merged.concat(files.slice(at));
}

/** Every file that a commit would take from the index. A path in conflict is given once for each side. */
export function* stagedFiles({ index }: Repo, scope: Scope): Generator<FileVersion> {
  for (const entry of index.within(scope)) if (!entry.intentToAdd) yield plain(entry);
}

/** A version without what the index or a call knows besides. */
export function plain({ path, mode, id, inexact }: FileVersion): FileVersion {
  return inexact ? { path, mode, id, inexact } : { path, mode, id };
}
