import { type TaskList, trackWork } from "./work.ts";
import type { Recap } from "./recap_text.ts";
import type { GateBody, GateContext } from "../../../lib/engine/gate.ts";

interface State extends TaskList {
  snapshot?: Recap;
  /** The event that carried the last recap. A host may mark one compaction's end with two. */
  toldOn?: string;
}

export const gate: GateBody = {
  description: "After compaction the agent is told its plan, to-dos, pipeline step, failing checks and changed files.",
  why: "A compaction's summary leaves things out, and the agent forgets what is still open.",
  notes: [
    "The plan is the one that you last accepted in plan mode, the `plan` files, and the criteria of a plan that" +
    " you approved.",
    "Where a host reports only the start of a compaction, the recap comes with the next event that can carry " +
    "text.",
  ],
  turnOff: "If another hook does this.",
  options: {
    plan: { type: "paths", default: [], description: "The plan files. Without any: PLAN.md, plan.md or task_plan.md." },
  },
  async *check(context: GateContext<{ plan: string[] }, State>) {
    const { event, options, state = {} } = context;
    if (event.name === "PostToolUse") {
      const next = trackWork(state, event);
      if (next) yield { state: next };
      return;
    }
    if (event.agent || (event.name === "SessionStart" && event.source !== "compact")) return;
    const { snapshot: earlier, toldOn, ...work } = state;
    if (event.name !== "PreCompact" && toldOn && toldOn !== event.name) return yield { state: work };

    const { recapOf, takeSnapshot } = await import("./recap_text.ts");
    const snapshot = await takeSnapshot(context, work, options.plan, earlier);
    const text = recapOf(snapshot);
    if (event.name !== "PreCompact") return yield { context: text, state: { ...work, toldOn: event.name } };

    yield { state: { ...work, snapshot } };
    if (!text) return;
    const summary = `Before compaction: ${Object.keys(snapshot).join(", ").toLowerCase()}.`;
    yield { fact: { kind: "snapshot", summary, data: snapshot } };
    // Compaction may not follow, so the recap waits for its end, on every host that reports one.
    const { reportsCompactionEnd } = await import("./host_abilities.ts");
    if (!await reportsCompactionEnd(event)) yield { context: text, state: { ...work, toldOn: event.name } };
  },
};
