import { lstat, realPath } from "../base/files.ts";
import { ancestors, isWindowsPath, resolvePath } from "../base/path.ts";
import { locateRepo, type RepoLocation } from "../git/locate.ts";
import { Store } from "./store.ts";

/** The name of the policy file in a project's root. */
export const POLICY_FILE = "gatekit.jsonc";

/**
 * A working tree that gatekit guards, and the surroundings that a hook cannot ask the environment for.
 *
 * @internal
 */
export interface Project {
  /** The git root other than the home folder, or else the nearest folder with a policy or state. */
  root: string;
  /** Where git keeps this tree's data. */
  git?: RepoLocation;
  /** The tree's `.gatekit` folder. */
  store: Store;
  /** The user's home folder, when it is known. */
  home?: string;
  /** The system's temporary folder, when it is known. */
  tmp?: string;
}

/** How to open a project. */
export interface ProjectOptions {
  /** The user's home folder. */
  home?: string;
  /** The system's temporary folder. */
  tmp?: string;
  /** Change nothing, not even to set damaged state aside. */
  readOnly?: boolean;
}

/** The project around the absolute directory `dir`. */
export function openProject(dir: string, { home, tmp, readOnly }: ProjectOptions = {}): Project {
  const start = resolvePath(dir, dir);
  const around = locateRepo(start), isHome = (path: string) => !!home && path === realPath(home);
  // A repository of dotfiles does not make one project of all in the home folder, unless a policy there says so.
  const isMarked = (above: string) =>
    lstat(`${above}/${POLICY_FILE}`) || (lstat(`${above}/.gatekit`) && !isHome(above));
  const root = around && !isHome(around.root) ? around.root : [...ancestors(start)].find(isMarked) ?? start;
  const git = around?.root === root ? around : undefined;
  // Calls are judged by where their paths really lead, and on macOS the temporary folder lies behind a link.
  const absolute = (path?: string) => path ? realPath(resolvePath(isWindowsPath(path) ? path : root, path)) : undefined;
  const store = new Store(resolvePath(root, ".gatekit"), { readOnly });
  return { root, git, store, home: absolute(home), tmp: absolute(tmp) };
}

/** The folder with the user's personal policy, which is kept and approved like a project's. */
export function personalProject(
  { home, tmp, store }: Project,
  readOnly: boolean = store.readOnly,
): Project | undefined {
  const root = home && resolvePath(home, ".config/gatekit");
  return root ? { root, store: new Store(`${root}/.gatekit`, { readOnly }), home, tmp } : undefined;
}

/** The store that a repository's worktrees share. The hook can only read it. */
export function sharedStore(project: Project, { readOnly = true }: { readOnly?: boolean } = {}): Store | undefined {
  return project.git && new Store(`${project.git.commonDir}/gatekit`, { readOnly });
}
