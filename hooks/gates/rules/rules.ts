import type { Gate } from "../../../lib/engine/gate.ts";
import { judgeRules } from "../../../lib/rules/judge.ts";
import type { Memory } from "../../../lib/rules/memory.ts";

/** Speaks for each of the policy's `rules`, under that rule's id and mode. */
export const rules: Gate = {
  id: "rules",
  description: "The policy's own rules hold. A milder mode here softens them all.",
  on: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"],
  mode: "deny",
  async *check(context) {
    yield* await judgeRules(context, context.policy.rules, context.state as Memory | undefined);
  },
};
