import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { mayEditMainCheckout, mayPopStash, mayTakeOthersFiles } from "./sharing.ts";

export const gate: GateBody = gateBody({
  description: "A session leaves alone another's unfinished files, another worktree's stash, and the main checkout.",
  why: "Two agents share a checkout, and one commits the other's half-written file.",
  notes: [
    "A session's files are free once it has stopped, ended or been idle for 30 minutes. A file that both " +
    "changed waits for the other one. Subagents are part of their session. This needs `undo` to be on.",
    "From a linked worktree, the agent may read the main checkout, run git there and change what git ignores. " +
    "`git stash apply ID` passes.",
  ],
  turnOff: "If your sessions are meant to commit each other's work.",
  async *check(context) {
    if (await mayTakeOthersFiles(context)) yield* (await import("./busy_files.ts")).takenFromOthers(context);
    if (await mayPopStash(context)) yield* (await import("./other_worktrees.ts")).foreignStashes(context);
    if (await mayEditMainCheckout(context)) yield* (await import("./other_worktrees.ts")).mainCheckoutEdits(context);
  },
});
