import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import type { CopiesMade } from "./copies.ts";
import { isUndoOff } from "./manifest.ts";
import { copiesFiles, mayLose } from "./may_lose.ts";

export const gate: GateBody = gateBody<Record<never, never>, CopiesMade>({
  description: "Unsaved changes, untracked files, stashes and unmerged commits are not thrown away.",
  why: "An agent resets, cleans or deletes to get a fresh start, and work that was never committed goes with it.",
  turnOff: "In a throwaway checkout where nobody has unsaved work.",
  catches: ["git reset --hard", "rm -rf notes", "git stash drop", "cp .env.example .env"],
  spares: ["rm -rf dist", "git restore src/index.ts", "git stash && git reset --hard"],
  async *check(context) {
    const { event, state } = context;
    // Nothing else then records whose work a file is. Such a checkpoint stores no content.
    const checkpoint = isUndoOff(context) && await context.checkpoint().catch(() => undefined);
    if (checkpoint) yield { commit: () => checkpoint.save(), only: GOES_AHEAD };
    if (event.name !== "PreToolUse") return;

    const actions = await context.actions();
    if (await mayLose(actions, event)) yield* await (await import("./objections.ts")).objectionsTo(context);
    if (copiesFiles(actions)) {
      yield { state: (await import("./copies.ts")).withCopiesOf(actions, state), only: GOES_AHEAD };
    }
  },
});
