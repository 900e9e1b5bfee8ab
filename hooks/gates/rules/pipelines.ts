import type { GateBody } from "../../../lib/engine/gate.ts";
import type { PipelineState } from "../../../lib/pipeline/runs.ts";
import { callOf } from "./call.ts";

/** Follows each session through the policy's `pipelines`. */
export const gate: GateBody = {
  description: "A pipeline that has started is done in order, and to its end.",
  why: "An agent skips a step of a routine, or stops half-way.",
  turnOff: "To try pipelines without stopping anything, set it to `observe`.",
  async *check(context) {
    const state = context.state as PipelineState | undefined;
    const { name, tool } = context.event;
    if (!state) {
      const call = await callOf(context, name === "PreToolUse" || tool?.group === "write");
      const mayStart = Object.values(context.policy.pipelines).some(({ steps: [first] }) =>
        name !== "PreToolUse" && first.runs
          ? first.runs.some((command) => tool?.command?.includes(command.name))
          : call.mayMeet(first)
      );
      if (!mayStart) return;
    }
    yield* await (await import("./pipeline/follow.ts")).follow(context, state);
  },
};
