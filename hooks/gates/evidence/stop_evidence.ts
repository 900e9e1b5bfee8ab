import { wasStateLost } from "../../../lib/contract/record.ts";
import { noteCall, noteEnd, type PendingWork } from "./work.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

const options = {
  cap: { type: "number", default: 3, description: "How often a stop is sent back before the person is told instead." },
  subagents: { type: "boolean", default: false, description: "Hold subagents to it too, each for its own changes." },
} as const;

/** A turn that changed a check's inputs ends only on a receipt for them. */
export const gate: GateBody = gateBody<typeof options, PendingWork>({
  description:
    "A session that changed files stops only when the checks of `require.stop`, and an approved plan's, pass.",
  options,
  async *check(context) {
    const { event, options, project } = context;
    const isStart = event.name === "SessionStart" && event.source !== "compact";
    const state = context.state ?? { work: [], forgotten: !isStart && wasStateLost(project) };
    const judging = () => import("./stop.ts");
    if (isStart) yield await (await judging()).clearPendingWork(context);
    else if (event.name === "PreToolUse") {
      yield { state: { ...state, work: await noteCall(context, state.work) }, only: ["pass", "warn", "ask"] };
    } else if (!event.stop) yield { state: { ...state, work: noteEnd(context, state.work) } };
    else if (!event.stop.waiting && (event.name === "Stop" || options.subagents)) {
      yield* (await judging()).judgeStop(context, state, options.cap);
    }
  },
});
