import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { mayLose } from "./may_lose.ts";
import { type OwnWork, recordAfterCall, recordBeforeCall } from "./own_work.ts";

export const gate: GateBody = gateBody<Record<never, never>, OwnWork>({
  description: "Unsaved changes, untracked files, stashes and unmerged commits are not thrown away.",
  catches: ["git reset --hard", "rm -rf notes", "git stash drop", "cp .env.example .env"],
  spares: ["rm -rf dist", "git restore src/index.ts", "git stash && git reset --hard"],
  async *check(context) {
    const { event, state } = context, call = event.tool?.id ?? "";
    if (event.name !== "PreToolUse") return state && (yield { state: await recordAfterCall(state, call) });

    const actions = await context.actions();
    const risks = await Promise.all(actions.map((action) => mayLose(action, event.tool?.command === undefined)));
    if (risks.includes(true)) yield* await (await import("./objections.ts")).objectionsTo(context);

    const own = await recordBeforeCall(state, actions, call);
    if (own) yield { state: own, only: ["pass", "warn", "ask"] };
  },
});
