import type { Action } from "../../../shell/action.ts";
import type { Step } from "../step.ts";
import { reversedDiff, unpackedArchive } from "../risk.ts";

/** Does to a repository's state what a run of git would do. */
export type Player = (step: Step) => void;

const PLAYERS: Record<string, () => Promise<Player>> = {
  "add": async () => (await import("./commit.ts")).add,
  "am": async () => (await import("./merge.ts")).am,
  "branch": async () => (await import("./refs.ts")).branch,
  "checkout": async () => (await import("./checkout.ts")).checkout,
  "checkout-index": async () => (await import("./restore.ts")).checkoutIndex,
  "cherry-pick": async () => (await import("./merge.ts")).pick,
  "clean": async () => (await import("./files.ts")).clean,
  "commit": async () => (await import("./commit.ts")).commit,
  "fetch": async () => (await import("./refs.ts")).fetch,
  "filter-repo": async () => (await import("./nested.ts")).filterRepo,
  "gc": async () => (await import("./refs.ts")).prune,
  "merge": async () => (await import("./merge.ts")).merge,
  "mv": async () => (await import("./files.ts")).mv,
  "prune": async () => (await import("./refs.ts")).prune,
  "pull": async () => (await import("./merge.ts")).pull,
  "push": async () => (await import("./push.ts")).push,
  "read-tree": async () => (await import("./restore.ts")).gitReadTree,
  "rebase": async () => (await import("./merge.ts")).rebase,
  "reflog": async () => (await import("./refs.ts")).reflog,
  "reset": async () => (await import("./restore.ts")).reset,
  "restore": async () => (await import("./restore.ts")).gitRestore,
  "revert": async () => (await import("./merge.ts")).pick,
  "rm": async () => (await import("./files.ts")).rm,
  "stash": async () => (await import("./stash.ts")).stash,
  "submodule": async () => (await import("./nested.ts")).submodule,
  "switch": async () => (await import("./checkout.ts")).switchBranch,
  "tag": async () => (await import("./refs.ts")).tag,
  "update-ref": async () => (await import("./refs.ts")).updateRef,
  "worktree": async () => (await import("./nested.ts")).worktree,
};

/** Loads the player of an action. Undefined when the action changes no repository. */
export async function loadPlayer(action: Action): Promise<Player | undefined> {
  if (reversedDiff(action)) return (await import("./piped.ts")).reverseDiff;
  if (unpackedArchive(action)) return (await import("./piped.ts")).unpackArchive;
  const name = action.git?.name ?? "";
  return Object.hasOwn(PLAYERS, name) ? PLAYERS[name]() : undefined;
}
