import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { mayEditMainCheckout, mayPopStash, mayTakeOthersFiles } from "./sharing.ts";

export const gate: GateBody = gateBody({
  description: "A session leaves alone another's unfinished files, another worktree's stash, and the main checkout.",
  async *check(context) {
    if (await mayTakeOthersFiles(context)) yield* (await import("./busy_files.ts")).takenFromOthers(context);
    if (await mayPopStash(context)) yield* (await import("./other_worktrees.ts")).foreignStashes(context);
    if (await mayEditMainCheckout(context)) yield* (await import("./other_worktrees.ts")).mainCheckoutEdits(context);
  },
});
