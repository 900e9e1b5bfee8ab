import type { Deadline } from "../../../lib/base/errors.ts";
import { lstat } from "../../../lib/base/files.ts";
import { dirname, isWithin } from "../../../lib/base/path.ts";
import { isUnopenable } from "../../../lib/git/unopenable.ts";
import { locateRepo, type RepoLocation } from "../../../lib/git/locate.ts";

/** Some paths that lie in one tree. */
export interface PathsInTree {
  /** The top of their repository, or else the one of `roots` that holds them. */
  root: string | undefined;
  repository?: RepoLocation;
  paths: string[];
}

/** Sorts the absolute paths at which something exists by the tree that they lie in. */
export function byTree(paths: Iterable<string>, roots: string[], deadline: Deadline): PathsInTree[] {
  const repositories = new Map<string, RepoLocation | undefined>();
  const groups = new Map<string | undefined, PathsInTree>();
  for (const path of new Set(paths)) {
    deadline();
    const info = lstat(path);
    if (!info && !isUnopenable(path)) continue;
    const dir = info?.isDirectory ? path : dirname(path);
    if (!repositories.has(dir)) repositories.set(dir, locateRepo(dir));
    const repository = repositories.get(dir), root = repository?.root ?? roots.find((root) => isWithin(root, path));
    if (!groups.has(root)) groups.set(root, { root, repository, paths: [] });
    groups.get(root)!.paths.push(path);
  }
  return [...groups.values()];
}
