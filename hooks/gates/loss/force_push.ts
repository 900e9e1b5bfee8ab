import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { orAsk } from "./objections.ts";
import { remoteLosses } from "./remote_loss.ts";
import { judgedCallOf } from "./judged_call.ts";

export const gate: GateBody = gateBody({
  description: "A push removes no commits from a remote, except one's own, under a lease, off the default branch.",
  catches: ["git push --force", "git push origin +main", "git push origin --delete feature/search"],
  spares: ["git push --force origin feature/coupons", "git push --force --dry-run"],
  async *check(context) {
    yield* await orAsk(async () => Array.fromAsync(remoteLosses(await judgedCallOf(context))));
  },
});
