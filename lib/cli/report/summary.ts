import { basename } from "../../base/path.ts";
import type { EntryFilter } from "../entry_filter.ts";
import type { Project } from "../../ledger/project.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { openJournals } from "../journals.ts";
import { readLedgers } from "../ledgers.ts";
import { type ChangedInSession, changesOfSessions } from "./changes.ts";
import type { GateInfo } from "../../policy/gate_info.ts";
import { settingOf } from "../../policy/modes.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { type Day, Days } from "./days.ts";
import { isNotable, stops } from "./describe.ts";
import { type GateStat, GateStats, hasFired, overridesOf } from "./gate_stats.ts";
import type { CallOutcome } from "./shown_entry.ts";
import { type PipelineRun, PipelineRuns } from "./pipeline_runs.ts";
import { type Push, Pushes } from "./pushes.ts";
import { LruMap } from "./lru_map.ts";
import { Sessions, type SessionTimeline } from "./sessions.ts";
import { type Stop, Stops } from "./stops.ts";
import { type ListedWeakening, MAX_WEAKENINGS, weakeningsIn } from "./weakenings.ts";

/** All that a report says. Counts cover every entry; lists hold the latest, newest first. */
export interface Summary {
  project: string;
  /** The root of the worktree that the report was made in. */
  root: string;
  from?: string;
  to?: string;
  totals: Record<"entries" | "calls" | "sessions" | "stopped" | "warned" | "overridden" | "skipped", number>;
  /** By local day, oldest first. */
  days: Day[];
  stops: Stop[];
  sessions: SessionTimeline[];
  /** What those sessions changed, as far as the journal still has it. */
  changes: ChangedInSession[];
  pushes: Push[];
  runs: PipelineRun[];
  /** What sessions made easier to pass, as the person was told at their stops. */
  weakenings: ListedWeakening[];
  /** Which lists leave earlier items out, where `totals` does not tell. */
  more: { pushes: boolean; runs: boolean };
  gates: GateStat[];
  /** What is on under the policy in force, and never found or recorded anything. */
  neverFired: { rules: string[]; gates: string[] };
}

/** What a report is about. */
export interface SummaryOptions {
  project: Project;
  inForce: PolicyInForce;
  gates: readonly GateInfo[];
  wants: EntryFilter["matches"];
  /** Show each change line by line. */
  diffs?: boolean;
}

const RUNNING_CALLS = 5000;

/** Reads the ledgers once, newest first, in bounded memory. That way a call's end and what followed are known before it. */
export async function summarize({ project, inForce, gates, wants, diffs = false }: SummaryOptions): Promise<Summary> {
  const { root } = project, trees = worktreesWith(project, ".gatekit");
  const totals = { entries: 0, calls: 0, sessions: 0, stopped: 0, warned: 0, overridden: 0, skipped: 0 };
  const [stats, sessions, stopList] = [new GateStats(), new Sessions(root), new Stops(root)];
  const [pushes, runs] = [new Pushes(root), new PipelineRuns()];
  const endings = new LruMap<string, CallOutcome>(RUNNING_CALLS);
  const days = new Days();
  const weakenings: ListedWeakening[] = [];
  let from: string | undefined, to: string | undefined;

  for (const entry of readLedgers(trees, { newestFirst: true, onSkipped: () => totals.skipped++ })) {
    if (!wants(entry)) continue;
    const { time, event, decision, session, tool } = entry;
    totals.entries++;
    [from, to] = [time, to ?? time];
    const isCall = event === "PreToolUse";
    const callId = tool && `${session} ${tool.id ?? tool.name}`;
    const isEnd = callId !== undefined && event.startsWith("PostToolUse");
    if (isEnd) endings.set(callId, entry.outcome ?? (event === "PostToolUse" ? "unknown" : "failure"));
    const recorded = isCall && callId && decision !== "deny" ? endings.take(callId) : undefined;
    const ending = recorded ?? (entry.settled ? "success" : undefined);
    stats.add(entry, ending);
    if (isEnd && !isNotable(entry)) continue;

    const today = days.of(time);
    for (const counts of [totals, today]) {
      if (isCall) counts.calls++;
      if (stops(decision)) counts.stopped++;
    }
    if (decision === "warn") totals.warned++;
    sessions.add(entry, ending);
    stopList.add(entry, ending);
    if (entry.facts) runs.add(entry);
    if (entry.facts && weakenings.length < MAX_WEAKENINGS) weakenings.push(...weakeningsIn(entry));
    if (pushes.concerns(entry, ending)) await pushes.add(entry, ending);
  }

  const gateStats = stats.results();
  const fired = new Set(gateStats.filter(hasFired).map(({ gate }) => gate));
  const silent = (list: { id: string }[]) => list.map(({ id }) => id).filter((id) => !fired.has(id));
  const { count, latest } = sessions.results();
  const journals = (await openJournals(project)).map(({ journal }) => journal);
  return {
    project: basename(root),
    root,
    from,
    to,
    totals: { ...totals, sessions: count, overridden: gateStats.reduce((sum, stat) => sum + overridesOf(stat), 0) },
    days: days.results(),
    stops: stopList.latest,
    sessions: latest,
    changes: await changesOfSessions(journals, latest.map(({ session }) => session).filter(Boolean), wants, diffs),
    pushes: pushes.latest,
    runs: runs.results(inForce.policy),
    weakenings,
    more: { pushes: pushes.more, runs: runs.more },
    gates: gateStats,
    neverFired: {
      rules: silent(inForce.policy.rules.filter(({ mode }) => mode !== "off")),
      // The gate that carries the rules speaks only under their names.
      gates: silent(gates.filter((gate) => gate.id !== "rules" && settingOf(gate, inForce).mode !== "off")),
    },
  };
}
