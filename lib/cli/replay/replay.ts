import type { LedgerEntry } from "../../ledger/entry.ts";
import { REDACTED } from "../../ledger/redact.ts";
import { LruMap } from "../report/lru_map.ts";
import { Comparison, type Policies } from "./comparison.ts";
import { NO_STATE, type PastCall, pastCall, Rejudge } from "./rejudge.ts";
import type { ReplaySource } from "./source.ts";
import type { GateResult } from "./verdict_counts.ts";

/** What to replay, and by what. */
export interface ReplayOptions extends Policies {
  source: ReplaySource;
  wants(entry: LedgerEntry): boolean;
  /** How many different calls to list for a gate. */
  limit: number;
  onProgress?(fraction: number, calls: number): void;
}

/** What a draft would have changed. */
export interface ReplayResult {
  source: ReplaySource["kind"];
  /** The calls that were judged, and the times of the first and the last. */
  calls: number;
  from?: string;
  to?: string;
  /** Calls that went ahead and would be stopped, and the reverse, by all gates together. */
  newlyStopped: number;
  noLongerStopped: number;
  /** Calls whose input was cut or redacted, and which were judged on what was kept. */
  partial: number;
  /** Calls whose input was not kept at all, or cannot be worked out. */
  notJudged: number;
  /** Torn lines and unknown records. */
  skipped: number;
  gates: GateResult[];
}

/** In characters. V8 lets the heap grow to several times what is live, so these stay small. */
const REMEMBERED = 1_000_000;

/** Judges past tool calls by a draft policy, in bounded memory, and changes nothing. */
export async function replay(how: ReplayOptions): Promise<ReplayResult> {
  const { project, gates, draft, recordedUnder, source } = how;
  const comparison = new Comparison(how, how.limit);
  const [everyGate, onlyChanged] = [gates, comparison.changed].map((list) => new Rejudge(project, list, draft));
  const totals = { calls: 0, partial: 0, notJudged: 0, skipped: 0 };
  const states = new LruMap<string, string>(REMEMBERED, (id, state) => 100 + id.length + state.length);
  const running = new LruMap<string, PastCall>(REMEMBERED, (_, { size }) => 300 + size);
  let bytes = 0, from: string | undefined, to: string | undefined;
  const entries = source.entries({ onRead: (more) => bytes += more, onSkipped: () => totals.skipped++ });
  for await (const entry of entries) {
    const { event, tool, session = "", time } = entry;
    how.onProgress?.(bytes / source.bytes, totals.calls);
    if (!tool || !how.wants(entry)) continue;
    const isRecorded = recordedUnder !== undefined && time >= recordedUnder.since;
    const callId = `${session} ${tool.id ?? tool.name}`;
    const isStart = event === "PreToolUse";
    const call = isStart ? tool.input && pastCall(entry) : running.take(callId);
    const state = states.get(session) ?? NO_STATE;
    const drafted = call &&
      await (isRecorded ? onlyChanged : everyGate).judge(call, state, isStart ? undefined : entry);
    if (drafted && session && drafted.state !== state) states.set(session, drafted.state);
    if (!isStart) continue;
    if (!drafted) {
      totals.notJudged++;
      continue;
    }
    totals.calls++;
    if (!from || time < from) from = time;
    if (!to || time > to) to = time;
    const partial = source.kind === "ledger" && (tool.cut === true || isRedacted(tool.input));
    if (partial) totals.partial++;
    const isQuiet = !drafted.findings.length && !entry.findings;
    if (isQuiet || comparison.add(entry, drafted, { isRecorded, partial })) running.set(callId, call);
  }
  const { newlyStopped, noLongerStopped, counts } = comparison;
  const results = counts.results(project.root, source.kind === "ledger");
  return { source: source.kind, from, to, ...totals, newlyStopped, noLongerStopped, gates: results };
}

function isRedacted(value: unknown): boolean {
  return typeof value === "string"
    ? value.includes(REDACTED)
    : value instanceof Object && Object.values(value).some(isRedacted);
}
