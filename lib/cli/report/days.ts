import { localTime } from "./describe.ts";

/** The counts of one local day. */
export interface Day {
  day: string;
  calls: number;
  stopped: number;
}

/** Every time zone's day begins on a quarter of an hour, so the day is worked out only once for each. */
const QUARTER_MS = 900_000;

/** Keeps the counts of each day. */
export class Days {
  readonly #days = new Map<string, Day>();
  #last?: { quarter: number; counts: Day };

  /** The counts of the day that `time` lies in, to be added to. */
  of(time: string): Day {
    const quarter = Math.floor(Date.parse(time) / QUARTER_MS);
    if (this.#last?.quarter !== quarter) {
      const day = localTime(time).slice(0, 10);
      this.#last = { quarter, counts: this.#days.getOrInsert(day, { day, calls: 0, stopped: 0 }) };
    }
    return this.#last.counts;
  }

  /** Oldest first. */
  results(): Day[] {
    return [...this.#days.values()].sort((a, b) => a.day.localeCompare(b.day));
  }
}
