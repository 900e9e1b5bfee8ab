import { counted } from "../../base/words.ts";
import { type Baseline, shortfalls } from "../baseline.ts";
import { emptyReport, type TestReport } from "../output/report.ts";
import type { RunOutcome } from "../receipt.ts";
import { quoted } from "../words.ts";

/** What a run of a check that is not a review showed. */
export interface TestRun {
  exitCode: number;
  /** Absent when the output shows no tests. */
  report?: TestReport;
  /** The policy says that it runs tests. */
  expectsTests: boolean;
  files: Baseline["files"];
  origin: Baseline["origin"];
}

const MAX_NAMES = 2000;
/** A file that does not load is reported as one failing test, which goes away when it is mended. */
const FILE_AS_TEST = /\.[cm]?[jt]sx?$|\.py$/;

/** Judges a run against the baseline, and gives the baseline that holds afterwards. */
export function judgeTests(run: TestRun, before: Baseline): { outcome: RunOutcome; baseline?: Baseline } {
  const { exitCode, report, expectsTests, files, origin } = run;
  const { passed, failed, skipped, names, trouble } = report ?? emptyReport();
  const facts = report && { tests: { passed, failed, skipped }, failures: names.failed.slice(0, MAX_NAMES) };
  const failing = names.failed.filter((name) => !FILE_AS_TEST.test(name));
  const now: Baseline = {
    total: passed + failed + skipped - (names.failed.length - failing.length),
    skipped,
    skips: names.skipped.slice(0, MAX_NAMES),
    files,
    failing: failing.slice(0, MAX_NAMES),
    known: failed ? before.known && { ...before.known, names: common(before.known.names, names.failed) } : undefined,
    hasPassed: true,
    origin,
  };
  const unverified = (reason: string, waiver?: RunOutcome["waiver"]) => ({
    outcome: { ...facts, verdict: "unverified" as const, reason, ...waiver && { waiver } },
  });
  const newlyFailing = without(names.failed, before.known?.names ?? []);
  const unnamed = Math.max(0, failed - names.failed.length);
  const isExcused = failed > 0 && !trouble && !newlyFailing.length && before.known?.exitCode === exitCode &&
    unnamed <= before.known.unnamed;

  if (report && !trouble && !passed && !failed) {
    return unverified(skipped ? "all its tests were skipped" : "it ran no tests");
  }
  if ((exitCode !== 0 || failed || trouble) && !isExcused) {
    const which = newlyFailing.length ? `${before.known ? ", newly" : ":"} ${quoted(newlyFailing)}` : "";
    const reason = failed
      ? `${failed} of ${counted(passed + failed, "test")} failed${which}`
      : trouble ?? `it exited with ${exitCode}`;
    if (!exitCode && !failed) return unverified(reason);
    const known = { names: names.failed, unnamed, exitCode };
    const objections = shortfalls(before, now, []);
    const waiver = names.failed.length && !trouble
      ? { kind: "failures" as const, objections, baseline: { ...now, known, hasPassed: before.hasPassed } }
      : undefined;
    return { outcome: { ...facts, verdict: "fail", reason, waiver }, baseline: afterFailure(before, now, !trouble) };
  }
  if (expectsTests && !report) return unverified("its output shows no tests");

  const objections = shortfalls(before, now, names.passed.length ? Object.values(names).flat() : []);
  if (objections.length) return unverified(objections.join(", and "), { kind: "tests", objections, baseline: now });
  const notes = [failed && counted(failed, "known failure"), skipped && `${skipped} skipped`].filter(Boolean);
  const reason = report ? [`${counted(passed, "test")} passed`, ...notes].join(", ") : "it passed";
  return { outcome: { ...facts, verdict: "pass", reason }, baseline: now };
}

/** A failing run only adds to what is expected, so that deleting or skipping the failure shows. */
function afterFailure(before: Baseline, now: Baseline, isWhole: boolean): Baseline {
  return {
    ...before.total > 0 ? before : { ...now, hasPassed: false },
    total: Math.max(before.total, isWhole ? now.total : 0),
    files: { ...before.files, ...now.files },
    failing: [...new Set([...before.failing, ...now.failing])].slice(-MAX_NAMES),
    origin: now.origin,
  };
}

/** Two tests may share a name, so each of `others` stands for one. */
function without(names: string[], others: string[]): string[] {
  const left = Map.groupBy(others, (name) => name);
  return names.filter((name) => left.get(name)?.pop() === undefined);
}

function common(names: string[], others: string[]): string[] {
  return without(names, without(names, others));
}
