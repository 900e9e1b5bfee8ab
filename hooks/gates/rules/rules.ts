import type { GateBody } from "../../../lib/engine/gate.ts";
import { judgeRules } from "./judge.ts";
import type { Memory } from "./memory.ts";

/** Speaks for each of the policy's `rules`, under that rule's id and mode. */
export const gate: GateBody = {
  description: "The policy's own rules hold. A milder mode here softens them all.",
  why: "An agent reads a rule in prose, and skips it an hour later.",
  turnOff: "To try all rules without stopping anything, set it to `observe`.",
  async *check(context) {
    yield* await judgeRules(context, context.id, context.policy.rules, context.state as Memory | undefined);
  },
};
