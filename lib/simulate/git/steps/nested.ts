// Subcommands that act on other working trees.
import { basename, resolvePath } from "../../../base/path.ts";
import { MODE, Scope } from "../../../git/paths.ts";
import { valueOf, wordsOf } from "../../../shell/git/command_line.ts";
import type { RepoState } from "../repo_state.ts";
import type { Step } from "../step.ts";
import { point } from "./refs.ts";
import { forceSubmodule, forceTo } from "./trees.ts";

export function worktree(step: Step): void {
  const { git, state } = step, [verb, word, start = "HEAD"] = wordsOf(git);
  if (!word) return;
  if (verb === "add" || verb === "move") {
    const branch = valueOf(git, "-b", "-B"), ref = `refs/heads/${branch}`;
    if (branch && (step.has("-B") || !state.graph.get(ref))) point(step, ref, start);
    step.opaque = true;
  }
  if (verb !== "remove") return;
  if (!step.isKnown(word)) return step.has("--force") ? step.unknownTarget(word) : void (step.opaque = true);
  const roots = state.repo.worktrees().filter(({ gitDir, commonDir }) => gitDir !== commonDir).map(({ root }) => root);
  const root = roots.find((root) => root === resolvePath(git.dir, word)) ??
    roots.find((root) => basename(root) === word);
  if (root) removeTree(step, root);
}

export function submodule(step: Step): void {
  const { state } = step, [verb, ...words] = wordsOf(step.git);
  if (verb === "add" || verb === "update") step.opaque = true;
  if (verb !== "deinit" && !(verb === "update" && step.has("--force"))) return;
  if (verb === "deinit" && !words.length && !step.has("--all")) return;
  const { scope, matches } = step.select(words, (word) => step.has("--force") && step.unknownTarget(word));
  for (const { path, mode } of state.repo.index.within(scope)) {
    if (mode === MODE.submodule && matches(path)) {
      (verb === "deinit" ? removeTree : forceSubmodule)(step, state.absolute(path));
    }
  }
}

/** `git filter-repo` rewrites history, resets the files, and then empties the reflogs and prunes. */
export function filterRepo(step: Step): void {
  if (!step.has("--force", "-f") || step.has("--analyze")) return;
  forceTo(step, step.state.committed);
  step.state.expired.add("reflog").add("objects");
}

function removeTree(step: Step, root: string): void {
  const inner = step.stateAt(root);
  if (inner && (step.has("--force") || isClean(inner))) step.put(root, undefined);
}

function isClean(state: RepoState): boolean {
  const everything = new Scope();
  return !state.modified(everything).length && !state.index.differences(state.committed).length &&
    state.untracked(everything).every(({ ignored }) => ignored);
}
