import type { Fact, Verdict } from "../ledger/entry.ts";
import type { Session } from "../ledger/session.ts";
import type { GateRun, PendingDecision } from "./decision.ts";
import type { Change } from "./gate.ts";

/** What the gates want said besides their findings. */
export interface Texts {
  context: string[];
  notices: string[];
  output?: unknown;
}

/** Applies to `session` the changes that go with a verdict, and gathers the others. */
export function applyChanges(
  runs: GateRun[],
  verdict: Verdict,
  session: Session,
  switchedOff: readonly string[],
): { facts: Fact[]; commits: PendingDecision["commits"]; texts: Texts } {
  const facts: Fact[] = [];
  const commits: PendingDecision["commits"] = [];
  const texts: Texts = { context: [], notices: [] };
  // Gates that fail for one cause all give the same notice.
  const noticed = new Set<string>();
  for (const { id, mode, locked, outcomes } of runs) {
    const speaks = mode !== "observe" && (locked || !switchedOff.includes(id));
    for (const change of outcomes.filter((one): one is Change => !("cause" in one))) {
      if (change.only && !change.only.includes(verdict)) continue;
      if (change.state === null) delete session.gates[id];
      else if (change.state !== undefined) session.gates[id] = change.state;
      if (change.fact) facts.push({ gate: id, ...change.fact });
      if (change.commit) commits.push({ gate: id, run: change.commit });
      if (change.notice && !noticed.has(change.notice)) {
        noticed.add(change.notice);
        texts.notices.push(`[${id}] ${change.notice}`);
      }
      if (speaks && change.context) texts.context.push(`[${id}] ${change.context}`);
      if (speaks && change.output !== undefined) texts.output = change.output;
    }
  }
  return { facts, commits, texts };
}
