import { carriesContext } from "./host_abilities.ts";
import { readNotes } from "./notes.ts";
import { type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";

export const gate: GateBody = gateBody({
  description: "Each subagent is given a directive as it starts.",
  why: "A subagent does not see what you told the main agent.",
  notes: ["Where a host cannot pass text to a subagent as it starts, the text comes after its first call."],
  turnOff: "If your subagents' own definitions say it.",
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
  // The state is the subagents that get it after their first call, on a host that cannot pass it to them at the start.
  async *check(context: GateContext<{ text: string; files: string[]; types: string[] }, string[]>) {
    const { event, state: waiting = [] } = context;
    const { agent } = event;
    if (!agent || (event.tool && !waiting.includes(agent.id))) return;
    const { text, files, types } = context.options;
    const type = agent.type.toLowerCase();
    if (types.length && !types.some((wanted) => wanted.toLowerCase() === type)) return;
    if (event.tool) yield { state: waiting.filter((id) => id !== agent.id) };
    else if (!await carriesContext(event)) return yield { state: [...waiting, agent.id] };
    yield { context: [text, ...readNotes(context, files).map((note) => note.text)].join("\n").trim() };
  },
});
