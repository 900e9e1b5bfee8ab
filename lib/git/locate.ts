import { ifPresent, ifVisible, lstat, readable } from "../base/files.ts";
import { ancestors, dirname, resolvePath } from "../base/path.ts";

/** Where a repository keeps its parts. */
export interface RepoLocation {
  /** The top of the working tree. */
  root: string;
  /** Holds this working tree's HEAD and index. */
  gitDir: string;
  /** Holds the objects, refs and config that all of the repository's working trees share. */
  commonDir: string;
}

/** The nearest repository whose working tree holds the absolute path `dir`, which need not exist. */
export function locateRepo(dir: string): RepoLocation | undefined {
  for (const root of ancestors(resolvePath(dir))) {
    const found = repoAt(root);
    if (found) return found;
  }
  return undefined;
}

/** The repository whose working tree starts exactly at `root`. */
export function repoAt(root: string): RepoLocation | undefined {
  const dotGit = resolvePath(root, ".git");
  // git finds no repository in a folder that the user may not open.
  const info = ifVisible(() => Deno.statSync(dotGit));
  if (!info) return undefined;
  // Only the git directory of a linked working tree has a `commondir`.
  if (info.isDirectory) return hasHead(dotGit) ? { root, gitDir: dotGit, commonDir: dotGit } : undefined;
  const pointer = info.isFile ? firstLine(dotGit) : undefined;
  return pointer?.startsWith("gitdir: ") ? withGitDir(root, resolvePath(root, pointer.slice(8))) : undefined;
}

/** The repository that `--git-dir` and `--work-tree` name. Undefined when `gitDir` is not a git directory. */
export function withGitDir(root: string, gitDir: string): RepoLocation | undefined {
  if (!hasHead(gitDir)) return undefined;
  return { root, gitDir, commonDir: resolvePath(gitDir, firstLine(`${gitDir}/commondir`)) };
}

/** The top of the repository's main working tree. A bare one has none. */
export function mainTreeOf({ root, gitDir, commonDir }: RepoLocation): string | undefined {
  if (gitDir === commonDir) return root;
  return repoAt(dirname(commonDir))?.root;
}

function hasHead(gitDir: string): boolean {
  return lstat(`${gitDir}/HEAD`) !== undefined;
}

function firstLine(path: string): string | undefined {
  return ifPresent(() => Deno.readTextFileSync(readable(path)))?.split(/\r?\n/, 1)[0];
}
