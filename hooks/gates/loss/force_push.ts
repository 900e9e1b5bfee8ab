import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { orAsk } from "./objections.ts";
import { remoteLosses } from "./remote_loss.ts";
import { judgedCallOf } from "./judged_call.ts";

export const gate: GateBody = gateBody({
  description: "A push removes no commits from a remote, except one's own, under a lease, off the default branch.",
  why: "An agent answers a rejected push with `--force`, and removes commits that others pushed.",
  notes: [
    "A forced push passes if it is a fast-forward or makes a new branch. Deleting a remote branch passes if it " +
    "is merged or you have it locally, but never the default branch.",
    "It asks about a forced tag, a remote given by its address, and the deletion of a branch that was never " +
    "fetched. It cannot see what was pushed since the last fetch.",
  ],
  turnOff: "If you alone use the remote, and rewrite its history freely.",
  catches: ["git push --force", "git push origin +main", "git push origin --delete feature/search"],
  spares: ["git push --force origin feature/coupons", "git push --force --dry-run"],
  async *check(context) {
    yield* await orAsk(async () => Array.fromAsync(remoteLosses(await judgedCallOf(context))));
  },
});
