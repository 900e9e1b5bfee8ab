import { mayBeTyped } from "./prompts.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { firstMatch } from "../../../lib/rules/pattern.ts";

export const gate: GateBody = gateBody({
  description: "Text is added to prompts that match a pattern.",
  why: "Advice on one subject is lost in a long instruction file, and costs tokens in every session.",
  turnOff: "If skills cover those subjects.",
  modeWhenOn: "warn",
  options: {
    add: { type: "patterns", default: [], description: 'Pairs of `["pattern", "text to add"]`.' },
    text: { type: "string", default: "", description: "The text for patterns that have none of their own." },
  },
  *check({ event, options, deadline }) {
    if (!mayBeTyped(event)) return;
    for (const pattern of options.add.filter((one) => firstMatch([one], event.prompt!, deadline))) {
      const text = pattern.reason ?? options.text;
      yield text ? { context: text, only: ["pass", "warn"] } : {
        notice: `The pattern "${pattern.pattern}" has no text to add. Write it as ["pattern", "text"] in the list.`,
      };
    }
  },
});
