import type { GateBody } from "../../../lib/engine/gate.ts";
import { judgeRules } from "./judge.ts";
import type { Memory } from "./memory.ts";

/** Speaks for each of the policy's `rules`, under that rule's id and mode. */
export const gate: GateBody = {
  description: "The policy's own rules hold. A milder mode here softens them all.",
  async *check(context) {
    yield* await judgeRules(context, context.id, context.policy.rules, context.state as Memory | undefined);
  },
};
