import { defineGate, type Gate } from "../../../lib/engine/gate.ts";
import { orAsk } from "./objections.ts";
import { remoteLosses } from "./remote_loss.ts";
import { situationOf } from "./situation.ts";

export const forcePush: Gate = defineGate({
  id: "force-push",
  description: "A push removes no commits from a remote, except one's own, under a lease, off the default branch.",
  on: "PreToolUse",
  mode: "deny",
  catches: ["git push --force", "git push origin +main", "git push origin --delete feature/search"],
  spares: ["git push --force origin feature/coupons", "git push --force --dry-run"],
  async *check(context) {
    yield* await orAsk(async () => Array.fromAsync(remoteLosses(await situationOf(context))));
  },
});
