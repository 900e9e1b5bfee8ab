import type { Step } from "../model/step.ts";
import { am, merge, pick, pull, rebase } from "./merge.ts";
import { checkout, switchBranch } from "./checkout.ts";
import { add, commit } from "./commit.ts";
import { filterRepo, submodule, worktree } from "./nested.ts";
import { branch, fetch, prune, reflog, tag, updateRef } from "./refs.ts";
import { clean, mv, rm } from "./remove.ts";
import { checkoutIndex, readTree, reset, restore } from "./restore.ts";
import { stash } from "./stash.ts";

/** What each subcommand does to a repository's state. */
export const STEPS: Record<string, (step: Step) => void> = {
  add,
  am,
  branch,
  checkout,
  "checkout-index": checkoutIndex,
  "cherry-pick": pick,
  clean,
  commit,
  fetch,
  "filter-repo": filterRepo,
  gc: prune,
  merge,
  mv,
  prune,
  pull,
  "read-tree": readTree,
  rebase,
  reflog,
  reset,
  restore,
  revert: pick,
  rm,
  stash,
  submodule,
  switch: switchBranch,
  tag,
  "update-ref": updateRef,
  worktree,
};
