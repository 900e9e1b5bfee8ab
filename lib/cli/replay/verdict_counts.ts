import type { JudgedFinding, LedgerEntry } from "../../ledger/entry.ts";
import { redact } from "../../ledger/redact.ts";
import { callText, entryId, stops } from "../report/describe.ts";

/** What one gate made of a call. */
export type GateVerdict = JudgedFinding["mode"] | "pass";

/** How one gate's verdict on one call differs under the draft. */
export interface VerdictChange {
  was: GateVerdict;
  now: GateVerdict;
  cause: string;
  /** The verdict depends on a tree that has changed since the call. */
  treeChanged: boolean;
  /** Only a part of the call was kept. */
  partial: boolean;
}

/** The latest of some identical calls that a gate would treat differently. */
export interface ChangedCall extends VerdictChange {
  call: string;
  count: number;
  time: string;
  session?: string;
  /** Its id in `log`, when it came from the ledger. */
  id?: string;
}

/** What the draft means for one gate or rule. */
export interface GateResult {
  gate: string;
  /** The calls that it would have stopped, warned about or only recorded. */
  stops: number;
  warns: number;
  observes: number;
  /** Those of `stops` that it stopped at the time too. */
  stoppedBefore: number;
  /** The calls that it stopped and would now let go. */
  frees: number;
  /** The calls on which its verdict differs. `calls` lists the latest. */
  changes: number;
  calls: ChangedCall[];
}

/** The latest of some identical calls, as it was met. */
interface RepeatedCall {
  entry: LedgerEntry;
  difference: VerdictChange;
  count: number;
}

/** Counts verdicts by gate, and keeps the latest `limit` different calls of each. */
export class VerdictCounts {
  readonly #gates = new Map<string, { result: GateResult; latest: Map<string, RepeatedCall> }>();

  /** `named` are listed even if they never match. */
  constructor(named: string[], private readonly limit: number) {
    for (const gate of named) this.#of(gate);
  }

  #of(gate: string) {
    const result = { gate, stops: 0, warns: 0, observes: 0, stoppedBefore: 0, frees: 0, changes: 0, calls: [] };
    return this.#gates.getOrInsert(gate, { result, latest: new Map() });
  }

  add(gate: string, entry: LedgerEntry, difference: VerdictChange): void {
    const { was, now, treeChanged } = difference;
    const { result, latest } = this.#of(gate);
    if (stops(now)) result.stops++;
    if (now === "warn") result.warns++;
    if (now === "observe") result.observes++;
    if (stops(was)) result[stops(now) ? "stoppedBefore" : "frees"]++;
    if (was === now) return;
    result.changes++;
    const key = [was, now, treeChanged, callText(entry.tool)].join();
    const count = (latest.get(key)?.count ?? 0) + 1;
    latest.delete(key);
    latest.set(key, { entry, difference, count });
    // More are kept than are shown, so that the count of a call that recurs is seldom lost.
    if (latest.size > Math.max(this.limit, 200)) latest.delete(latest.keys().next().value!);
  }

  /** The gates with the most changes come first. A transcript's calls are not redacted yet, so this does it. */
  results(root: string, hasIds: boolean): GateResult[] {
    return [...this.#gates.values()].map(({ result, latest }) => ({
      ...result,
      calls: [...latest.values()].slice(-this.limit).map(({ entry, difference, count }): ChangedCall => ({
        id: hasIds ? entryId(entry) : undefined,
        time: entry.time,
        session: entry.session,
        call: redact(callText(entry.tool, root).slice(0, 16_000)).slice(0, 4000),
        count,
        ...difference,
        cause: redact(difference.cause),
      })).sort((a, b) => a.time.localeCompare(b.time)),
    })).sort((a, b) => b.changes - a.changes || b.stops - a.stops);
  }
}
