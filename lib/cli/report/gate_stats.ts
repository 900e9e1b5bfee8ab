import type { LedgerEntry } from "../../ledger/entry.ts";
import { isOverridden, stops } from "./describe.ts";
import type { CallOutcome } from "./shown_entry.ts";

/** What one gate or rule did. */
export interface GateStat {
  gate: string;
  stopped: number;
  warned: number;
  /** Findings that were only recorded, and facts. */
  recorded: number;
  /** How often a person let its finding go, by the way in which they did. */
  overrides: { approval: number; dialog: number; pause: number; switch: number };
  /** The share of its objections that were overridden. */
  overriddenShare: number;
  /** It is overridden so often that its setting is probably wrong. */
  noisy: boolean;
  /** Milliseconds. The 95th percentile is rounded up by at most a tenth. */
  time?: { runs: number; total: number; p95: number; max: number };
}

/** A gate is noisy from this many overrides, if they are also this share of its objections. */
export const NOISY = { overrides: 2, share: 1 / 3 } as const;

const STEP = Math.log(1.1);
const LEAST_MS = 0.1;

/** Counts findings, overrides and time by gate. */
export class GateStats {
  readonly #gates = new Map<string, GateStat & { histogram: number[] }>();

  #of(gate: string) {
    return this.#gates.getOrInsertComputed(gate, () => {
      const overrides = { approval: 0, dialog: 0, pause: 0, switch: 0 };
      return { gate, stopped: 0, warned: 0, recorded: 0, overrides, overriddenShare: 0, noisy: false, histogram: [] };
    });
  }

  add({ findings, facts, gateMs }: LedgerEntry, ending: CallOutcome): void {
    for (const gate of findings ? new Set(findings.map(({ gate }) => gate)) : []) {
      const [stat, own] = [this.#of(gate), findings!.filter((finding) => finding.gate === gate)];
      const excused = own.find(isOverridden)?.changed?.by as keyof GateStat["overrides"] | undefined;
      if (own.some(({ mode }) => stops(mode))) stat.stopped++;
      else if (excused) stat.overrides[excused]++;
      else stat[own.some(({ mode }) => mode === "warn") ? "warned" : "recorded"]++;
      // A call that was asked about and then ran was allowed in the host's dialog.
      if (ending && own.some(({ mode }) => mode === "ask")) stat.overrides.dialog++;
    }
    for (const { gate, data } of facts ?? []) this.#of(typeof data?.rule === "string" ? data.rule : gate).recorded++;
    for (const gate in gateMs) {
      const [stat, ms] = [this.#of(gate), gateMs[gate]];
      if (!Number.isFinite(ms)) continue;
      const time = stat.time ??= { runs: 0, total: 0, p95: 0, max: 0 };
      time.runs++;
      time.total += ms;
      time.max = Math.max(time.max, ms);
      const bucket = Math.ceil(Math.log(Math.max(ms, LEAST_MS) / LEAST_MS) / STEP);
      stat.histogram[bucket] = (stat.histogram[bucket] ?? 0) + 1;
    }
  }

  /** The gates that stopped most come first. */
  results(): GateStat[] {
    return [...this.#gates.values()].map(({ histogram, time, ...stat }) => {
      const overridden = overridesOf(stat);
      // A one-time approval or a dialog answers a stop that is already counted.
      const objections = Math.max(overridden, stat.stopped + stat.overrides.pause + stat.overrides.switch);
      const overriddenShare = objections && overridden / objections;
      return {
        ...stat,
        overriddenShare,
        noisy: overridden >= NOISY.overrides && overriddenShare >= NOISY.share,
        time: time && { ...time, p95: Math.min(time.max, percentile95(histogram, time.runs)) },
      };
    }).sort((a, b) => b.stopped - a.stopped || b.warned - a.warned || a.gate.localeCompare(b.gate));
  }
}

/** The histogram is sparse, and each of its buckets is a tenth wider than the last. */
function percentile95(histogram: number[], runs: number): number {
  let seen = 0;
  const bucket = histogram.findIndex((count = 0) => (seen += count) >= 0.95 * runs);
  return LEAST_MS * Math.exp(bucket * STEP);
}

/** How often a gate was overridden in any way. */
export function overridesOf({ overrides }: Pick<GateStat, "overrides">): number {
  return Object.values(overrides).reduce((sum, count) => sum + count);
}

/** Whether a gate ever had anything to say. */
export function hasFired(stat: GateStat): boolean {
  return stat.stopped + stat.warned + stat.recorded + overridesOf(stat) > 0;
}
