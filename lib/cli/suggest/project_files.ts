import { visibleIn } from "../../base/files.ts";
import { Repo } from "../../git/repo.ts";
import type { Project } from "../../ledger/project.ts";

/** Other people's code, whose rule files are not this project's. */
const FOREIGN = /^(\.git|\.gatekit|node_modules|vendor|third[-_]party|\.?venv)$/;

/** The project's own files, by path from the root: none that git ignores, and none of another repository. */
export function projectFiles({ root, git, home }: Project): string[] {
  const repo = git && new Repo(git, { home });
  const [files, folders] = [[] as string[], [""]];
  for (const folder of folders) {
    const entries = visibleIn(`${root}/${folder}`);
    if (folder && entries.some(({ name }) => name === ".git")) continue;
    for (const { name, isDirectory } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const path = folder + name;
      if (!isDirectory) files.push(path);
      else if (!FOREIGN.test(name) && !repo?.isIgnored(`${path}/`)) folders.push(`${path}/`);
    }
  }
  return files;
}
