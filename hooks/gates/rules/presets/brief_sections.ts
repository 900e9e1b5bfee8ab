import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const delegate = (prompt: string) => ({ tool: "Agent", input: { prompt } });

export const gate: GateBody = definePreset({
  description: "A subagent's brief has the required sections.",
  why: "A subagent knows nothing but its brief.",
  turnOff: "If you delegate only short searches.",
  modeWhenOn: "deny",
  options: {
    sections: {
      type: "strings",
      default: ["Goal", "Context", "Done when"],
      description: 'Each is a heading, a "Name:" label or a tag.',
    },
  },
  rules: ({ sections }) => [{
    id: "brief-sections",
    brief: true,
    except: { tool: "Workflow" },
    require: { sections },
    message: "Add each under a heading of that name, and delegate again.",
  }],
  catches: [
    delegate("Fix the cart."),
    delegate("Goal: fix the cart. The context is plain.\n## Done when\nTests pass."),
  ],
  spares: [delegate("## Goal\nFix the cart.\n**Context:** totals are off by a cent.\nDone when: the tests pass.")],
});
