import { isWithin, resolvePath } from "../../../lib/base/path.ts";
import type { Touch } from "./call.ts";

/** Whether git only moves the whole tree to other commits. No rule on paths stands in the way of that. */
export function movesTree({ action: { git }, path }: Touch): boolean {
  if (git?.name !== "checkout") return /^(switch|merge|pull|rebase)$/.test(git?.name ?? "");
  const namesPath = (word: string) => /[*?[:]/.test(word) || isWithin(resolvePath(git.dir, word), path);
  return !git.paths?.length && git.operands.length < 2 && !git.operands.some(namesPath) &&
    !("--pathspec-from-file" in git.options);
}

/** Whether git brings back what somebody wrote before. Such a file is not new, and its text is not added. */
export function restores({ action: { git } }: Touch): boolean {
  return /^(checkout|restore|reset|stash|cherry-pick|revert|clone|worktree|submodule)$/.test(git?.name ?? "");
}
