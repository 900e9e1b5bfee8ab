import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

/** Agents that a workflow starts pass no hook, so a workflow counts as one. */
export const gate: GateBody = definePreset({
  description: "A session starts only so many subagents and workflows.",
  why: "An agent that keeps delegating can use up a budget unnoticed.",
  turnOff: "For long sessions that are meant to fan out.",
  modeWhenOn: "deny",
  options: { max: { type: "number", default: 8, description: "The most in one session." } },
  rules: ({ max }) => [{
    id: "subagent-cap",
    group: "delegation",
    limit: max,
    message: "Do the rest of the work yourself, or ask the user for more.",
  }],
  spares: [{ tool: "Agent", input: { prompt: "Find where totals are rounded." } }],
});
