import type { StopState } from "../../../lib/contract/owed.ts";
import { restorePins, wasStateLost } from "../../../lib/contract/record.ts";
import { saving } from "../../../lib/engine/checkpoints.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

const options = {
  cap: { type: "number", default: 3, description: "How often a stop is sent back before the person is told instead." },
  subagents: { type: "boolean", default: false, description: "Hold subagents to it too, each for its own changes." },
  tasks: {
    type: "boolean",
    default: false,
    description: "Hold the completion of a task in the host's list to it too.",
  },
} as const;

/** A turn that changed a check's inputs ends only on a receipt for them. */
export const gate: GateBody = gateBody<typeof options, StopState>({
  description:
    "A session that changed files stops only when the checks of `require.stop`, and an approved plan's, pass.",
  why: "An agent says that it is done without running the tests, or after they failed.",
  turnOff: "Leave `require.stop` empty if the checks are too slow for every turn, and require them for a push.",
  options,
  async *check(context) {
    const { event, options, project, policy } = context;
    const isStart = event.name === "SessionStart" && event.source !== "compact";
    const state = context.state ?? { forgotten: !isStart && wasStateLost(project) };
    const checkpoint = await context.checkpoint().catch(() => undefined);
    if (checkpoint && policy.gates.undo?.mode === "off") yield* saving(checkpoint);
    if (!context.state) yield { state, commit: isStart ? () => restorePins(project) : undefined };
    const isHeld = event.name === "Stop" || (event.name === "SubagentStop" ? options.subagents : options.tasks);
    if (!event.stop || event.stop.waiting || !isHeld) return;
    const mayOwe = state.forgotten || state.work?.length || checkpoint?.tree.coarse ||
      (await context.journal()).stepsAfter(state.since ?? 0).some(({ session }) => session === event.session);
    if (mayOwe) yield* (await import("./stop.ts")).judgeStop(context, state, options.cap);
  },
});
