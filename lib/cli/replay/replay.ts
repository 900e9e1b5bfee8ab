import type { LedgerEntry } from "../../ledger/entry.ts";
import { REDACTED } from "../../ledger/redact.ts";
import { Recent } from "../report/recent.ts";
import { Comparison, type Policies } from "./comparison.ts";
import { NO_STATE, type PastCall, pastCall, Rejudge } from "./rejudge.ts";
import type { Source } from "./source.ts";
import type { GateResult } from "./tally.ts";

/** What to replay, and by what. */
export interface Replaying extends Policies {
  source: Source;
  wants(entry: LedgerEntry): boolean;
  /** How many different calls to list for a gate. */
  limit: number;
  onProgress?(fraction: number, calls: number): void;
}

/** What a draft would have changed. */
export interface ReplayResult {
  source: Source["kind"];
  /** The calls that were judged, and the times of the first and the last. */
  calls: number;
  from?: string;
  to?: string;
  /** Calls that went ahead and would be stopped, and the reverse, by all gates together. */
  newlyStopped: number;
  noLongerStopped: number;
  /** Calls whose input was cut or redacted, and which were judged on what was kept. */
  partial: number;
  /** Calls whose input was not kept at all, or cannot be read. */
  notJudged: number;
  /** Torn lines and unknown records. */
  skipped: number;
  gates: GateResult[];
}

/** In characters. V8 lets the heap grow to several times what is live, so these stay small. */
const REMEMBERED = 1_000_000;

/** Judges past tool calls by a draft policy, in bounded memory, and changes nothing. */
export async function replay(how: Replaying): Promise<ReplayResult> {
  const { project, gates, draft, recordedUnder, source } = how;
  const comparison = new Comparison(how, how.limit);
  const [everyGate, onlyChanged] = [gates, comparison.changed].map((list) => new Rejudge(project, list, draft));
  const totals = { calls: 0, partial: 0, notJudged: 0, skipped: 0 };
  const states = new Recent<string, string>(REMEMBERED, (id, state) => 100 + id.length + state.length);
  const running = new Recent<string, PastCall>(REMEMBERED, (_, { size }) => 300 + size);
  let bytes = 0, from: string | undefined, to: string | undefined;
  for (const entry of source.entries({ onRead: (more) => bytes += more, onSkipped: () => totals.skipped++ })) {
    const { event, tool, session = "", time } = entry;
    how.onProgress?.(bytes / source.bytes, totals.calls);
    if (!tool || !how.wants(entry)) continue;
    const isRecorded = recordedUnder !== undefined && time >= recordedUnder.since;
    const callId = `${session} ${tool.id ?? tool.name}`;
    const isStart = event === "PreToolUse";
    const call = isStart ? tool.input && pastCall(entry) : running.take(callId);
    const state = states.get(session) ?? NO_STATE;
    const judgement = call &&
      await (isRecorded ? onlyChanged : everyGate).judge(call, state, isStart ? undefined : entry);
    if (judgement && session && judgement.state !== state) states.set(session, judgement.state);
    if (!isStart) continue;
    if (!judgement) {
      totals.notJudged++;
      continue;
    }
    totals.calls++;
    if (!from || time < from) from = time;
    if (!to || time > to) to = time;
    const partial = source.kind === "ledger" && (tool.cut === true || isRedacted(tool.input));
    if (partial) totals.partial++;
    const isQuiet = !judgement.findings.length && !entry.findings;
    if (isQuiet || comparison.add(entry, judgement, { isRecorded, partial })) running.set(callId, call);
  }
  const { newlyStopped, noLongerStopped, tally } = comparison;
  const results = tally.results(project.root, source.kind === "ledger");
  return { source: source.kind, from, to, ...totals, newlyStopped, noLongerStopped, gates: results };
}

function isRedacted(value: unknown): boolean {
  return typeof value === "string"
    ? value.includes(REDACTED)
    : value instanceof Object && Object.values(value).some(isRedacted);
}
