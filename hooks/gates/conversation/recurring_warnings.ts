import { recur } from "./recurrence.ts";
import { type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import { readSession } from "../../../lib/ledger/session.ts";

export const gate: GateBody = gateBody({
  description: "When a gate or rule keeps warning, in one session or over several, gatekit suggests hardening it.",
  why: "A warning that is ignored every time protects nothing.",
  notes: ["A suggestion changes nothing by itself, and the count then starts again."],
  turnOff: "If your warnings are meant as advice.",
  modeWhenOn: "warn",
  options: {
    suggestAfter: { type: "number", default: 3, description: "How many warnings of one gate bring a suggestion." },
  },
  // The state is how many of this session's warnings have been counted, by gate.
  *check({ event, project, options, mode, state = {} }: GateContext<{ suggestAfter: number }, Record<string, number>>) {
    const { warned } = readSession(project.store, event.session);
    for (const [gate, total] of Object.entries(warned)) {
      const times = total - (state[gate] ?? 0);
      if (times <= 0) continue;
      const { count, isDue, commit } = recur(project.store, "warnings", {
        words: [gate],
        times,
        after: options.suggestAfter,
      });
      yield { commit, state: warned };
      if (!isDue) continue;
      const summary = `"${gate}" has warned ${count} times. If it should hold, give it "mode": "deny" or ` +
        '"promoteAfter" in gatekit.jsonc. If the warnings are needless, narrow it.';
      yield { fact: { kind: "suggestion", summary, data: { gate, count } }, notice: mode === "observe" ? "" : summary };
    }
  },
});
