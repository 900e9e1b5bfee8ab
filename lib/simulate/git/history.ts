// The runs of git that write only what its history holds.
import { isWithin, resolvePath } from "../../base/path.ts";
import type { GitCall } from "../../shell/action.ts";

const MOVES_TREE = /^(switch|merge|pull|rebase)$/;

/** Whether git changes a path only by moving the whole tree to other commits. */
export function movesTree(git: GitCall, path: string): boolean {
  if (git.name !== "checkout") return MOVES_TREE.test(git.name);
  const namesPath = (word: string) => /[*?[:]/.test(word) || isWithin(resolvePath(git.dir, word), path);
  return !git.paths?.length && git.operands.length < 2 && !git.operands.some(namesPath) &&
    !("--pathspec-from-file" in git.options);
}

/** Whether git brings back what somebody wrote before. Such a file is not new, and its text is not added. */
export function bringsBack({ name }: GitCall): boolean {
  return MOVES_TREE.test(name) ||
    /^(checkout|restore|reset|stash|cherry-pick|revert|clone|worktree|submodule)$/.test(name);
}
