import { lstat } from "../base/files.ts";
import { Repo } from "../git/repo.ts";
import { openProject, type Project } from "../ledger/project.ts";

/** This project and each other worktree of its repository that has a journal. */
export function journalledProjects(project: Project): Project[] {
  return worktreesWith(project, ".gatekit/journal");
}

/** This project and each other worktree of its repository in which a path exists. */
export function worktreesWith(project: Project, path: string): Project[] {
  const { home, tmp, git, store } = project;
  const others = (git ? new Repo(git).worktrees() : [])
    .filter(({ root }) => root !== project.root && lstat(`${root}/${path}`));
  return [project, ...others.map(({ root }) => openProject(root, { home, tmp, readOnly: store.readOnly }))];
}
