// The working trees of a project, and the sessions that are at work in them.
import { isWithin } from "../base/path.ts";
import { locateRepo } from "../git/locate.ts";
import type { Repo } from "../git/repo.ts";
import { Journal } from "../journal/journal.ts";
import { openProject, type Project } from "../ledger/project.ts";

/** The working tree of this project that holds a folder. A submodule belongs to the tree around it. */
export function treeRootOf(project: Project, dir: string): string | undefined {
  const around = project.git && locateRepo(dir);
  if (around && around.commonDir === project.git!.commonDir) return around.root;
  return isWithin(project.root, dir) ? project.root : undefined;
}

/** The project itself, or another of its working trees, opened to read. */
export function treeAt(project: Project, root: string): Project {
  return root === project.root ? project : openProject(root, { home: project.home, readOnly: true });
}

/** The journal of the work in a tree. A session that entered a worktree keeps its journal where it started. */
export function journalOf(project: Project, repo?: Repo): Journal {
  const own = new Journal(project);
  const main = own.sessions().length
    ? undefined
    : repo?.worktrees().find(({ gitDir, commonDir }) => gitDir === commonDir);
  return main && main.root !== project.root ? new Journal(treeAt(project, main.root)) : own;
}

/** The sessions whose work is under way: the latest, and any that is in the middle of a turn. */
export function currentSessions(journal: Journal): string[] {
  return journal.sessions().filter(({ busy }, at) => busy || at === 0).map(({ session }) => session);
}
