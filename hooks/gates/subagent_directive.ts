import { readNotes } from "../../lib/context/notes.ts";
import { defineGate, type Gate } from "../../lib/engine/gate.ts";

export const subagentDirective: Gate = defineGate({
  id: "subagent-directive",
  description: "Each subagent is given a directive as it starts.",
  on: "SubagentStart",
  mode: "off",
  modeWhenOn: "warn",
  options: {
    text: {
      type: "string",
      default: "Keep to your brief. End by saying what you changed, what you checked and what is left.",
      description: "The directive.",
    },
    files: { type: "paths", default: [], description: "Files whose text follows it." },
    types: { type: "strings", default: [], description: "The types of subagent that get it. Without any, all do." },
  },
  *check(context) {
    const { text, files, types } = context.options;
    const type = context.event.agent?.type.toLowerCase();
    if (types.length && !types.some((wanted) => wanted.toLowerCase() === type)) return;
    yield { context: [text, ...readNotes(context, files).map((note) => note.text)].join("\n").trim() };
  },
});
