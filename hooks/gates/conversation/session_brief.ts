import { proseLines } from "./markdown.ts";
import { type Note, readNotes } from "./notes.ts";
import { configuredPlan, describePlan, USUAL_PLANS } from "./plan.ts";
import { clip } from "./wording.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

export const gate: GateBody = gateBody({
  description: "A session starts with a summary of the plan and the memory files.",
  why: "A new session knows nothing of where the last one stopped.",
  turnOff: "If the host's own memory does this.",
  modeWhenOn: "warn",
  options: {
    plan: { type: "paths", default: [], description: "The plan files. Without any: PLAN.md, plan.md or task_plan.md." },
    memory: { type: "paths", default: ["MEMORY.md"], description: "The memory files." },
    lines: { type: "number", default: 12, description: "The most lines of each memory file, from its end." },
  },
  *check(context) {
    const { event, options, policy } = context;
    const isRecapped = event.source === "compact" && (policy.gates.recap?.mode ?? "warn") !== "off";
    const plans = isRecapped ? [] : readNotes(context, configuredPlan(context, options.plan, USUAL_PLANS));
    yield {
      context: [
        ...plans.map(describePlan).filter(Boolean).map((plan) => `Plan: ${plan}`),
        ...readNotes(context, options.memory).flatMap((note) => describeMemory(note, options.lines)),
      ].join("\n"),
    };
  },
});

function describeMemory({ name, text, isWhole }: Note, most: number): string[] {
  const lines = proseLines(text);
  if (!lines.length) return [];
  const shown = lines.slice(Math.max(0, lines.length - most)).map((line) => clip(line, 200));
  return [`Memory, from ${isWhole && shown.length === lines.length ? "" : "the end of "}${name}:`, ...shown];
}
