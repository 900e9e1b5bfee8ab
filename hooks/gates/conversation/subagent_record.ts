import { changedFiles } from "./changed_files.ts";
import { listedClipped } from "./wording.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

const MAX_FILES = 200;

export const gate: GateBody = gateBody<Record<never, never>, Record<string, number | undefined>>({
  description: "What each subagent changed goes to the ledger, and is told to the agent that started it.",
  why: "A subagent's report may leave out files that it changed.",
  notes: [
    "The files come from the journal, so they include what an unknown program changed. A file that was put back" +
    " is left out.",
  ],
  turnOff: "If your subagents only read.",
  modeWhenOn: "warn",
  async *check(context) {
    const { agent } = context.event;
    if (!agent) return;
    // A subagent may be resumed, so the state holds for each how far it has been reported.
    const told = context.state ?? {};
    const { files, time } = await changedFiles(context, { agent: agent.id, since: told[agent.id] });
    const summary = `The subagent ${agent.id} (${agent.type}) changed ${listedClipped(files, 15) || "no file"}.`;
    yield {
      fact: { kind: "subagent", summary, data: { ...agent, files: files.slice(0, MAX_FILES) } },
      context: files.length ? summary : undefined,
      state: { ...told, [agent.id]: time },
      only: ["pass", "warn"],
    };
  },
});
