import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

export const gate: GateBody = definePreset({
  description: "New plans are made in the folder for plans.",
  why: "Plans end up wherever the agent happened to be.",
  turnOff: "If you do not keep plans.",
  modeWhenOn: "deny",
  options: {
    folder: { type: "string", default: "docs/plans", description: "Where plans go, from the root." },
    named: {
      type: "patterns",
      default: [{ pattern: "(?:^|[-_. ])plans?[-_. ]", ignoreCase: true }],
      description: "A Markdown or text file is a plan when its name matches one of these.",
    },
  },
  rules: ({ folder, named }) => [{
    id: "plan-folder",
    creates: ["*.{md,mdx,txt}", `!${folder}`],
    named: writtenPatterns(named),
    message: `Plans belong in ${folder}. Write it there.`,
  }],
  catches: [writing("PLAN.md", "# Plan\n"), "echo '# Plan' > src/checkout-plan.md"],
  spares: [writing("docs/plans/checkout-plan.md", "# Plan\n"), writing("docs/explanation.md", "# Why\n")],
});
