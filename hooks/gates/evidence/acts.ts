import type { GitCall } from "../../../lib/shell/action.ts";
import { has } from "../../../lib/shell/git/command_line.ts";

/** Whether a git command really commits, or really pushes. */
export function isAct(act: "commit" | "push", git: GitCall): boolean {
  if (has(git, "--dry-run")) return false;
  if (act === "commit") return git.name === "commit" && !has(git, "--short", "--porcelain", "--long");
  return git.name === "push" || git.name === "send-pack" || (git.name === "subtree" && git.operands.includes("push"));
}
