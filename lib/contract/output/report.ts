import type { Counts } from "../receipt.ts";

/** What a run said of its tests. A runner may name fewer than it counts. */
export interface TestReport extends Counts {
  names: Record<keyof Counts, string[]>;
  /** Something went wrong outside any test, as a clause. */
  trouble?: string;
  /** The counts do not add up to the total that the runner gave. */
  isMiscounted?: boolean;
  /** The runner said that it found no tests, which some take for an error. */
  foundNone?: boolean;
  /** Go's packages stand in for its tests. */
  countsPackages?: boolean;
}

/** A report of no tests. */
export function emptyReport(): TestReport {
  return { passed: 0, failed: 0, skipped: 0, names: { passed: [], failed: [], skipped: [] } };
}

/** Counts one test and keeps its name. */
export function addTest(report: TestReport, result: keyof Counts, name: string): void {
  report[result]++;
  report.names[result].push(name);
}
