// Pipes that put git's own output back over the files.
import { wordsOf } from "../../../shell/git/command_line.ts";
import { Step } from "../step.ts";
import { reversedDiff } from "../risk.ts";
import { restorePaths } from "./restore.ts";

/** `git diff | git apply -R` and `git diff | patch -R` take back the changes that the diff shows. */
export function reverseDiff(step: Step): void {
  const diff = new Step(step.action, reversedDiff(step.action)!, step.state, step.stateAt);
  const sides = diff.compared();
  if (!sides) return void (step.opaque = true);
  restorePaths(diff, sides.words, { ...sides, worktree: true, staged: step.has("--index"), overlay: false });
  step.changes.push(...diff.changes);
  step.unknownTargets.push(...diff.unknownTargets);
}

/** `git archive REV | tar x` writes a commit's files over the working tree. */
export function unpackArchive(step: Step): void {
  const [source, ...words] = wordsOf(step.git);
  restorePaths(step, words.length ? words : ["."], { source, worktree: true, staged: false, overlay: true });
}
