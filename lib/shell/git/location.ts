import { locateRepo, type RepoLocation, withGitDir } from "../../git/locate.ts";
import type { GitCommand } from "./command_line.ts";

/** The repository that a command acts on. */
export function locationOf({ dir, gitDir, workTree }: GitCommand): RepoLocation | undefined {
  const found = (gitDir && withGitDir(dir, gitDir)) || locateRepo(gitDir ?? dir);
  return found && { ...found, root: workTree ?? found.root };
}
