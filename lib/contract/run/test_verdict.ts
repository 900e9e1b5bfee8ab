import { counted } from "../../base/words.ts";
import type { Baseline } from "../baseline.ts";
import { emptyReport, type TestReport } from "../output/report.ts";
import type { RunOutcome } from "../receipt.ts";
import { quoted } from "../words.ts";
import { shortfalls } from "./shortfalls.ts";

/** What a run of a check that is not a review showed. */
export interface TestRun {
  exitCode: number;
  /** Absent when the output shows no tests. */
  report?: TestReport;
  /** The policy says that it runs tests. */
  expectsTests: boolean;
  files: Baseline["files"];
  origin: Baseline["origin"];
  /** The texts of the files that may hold its tests. */
  texts(): string[];
  /** Whether the session at work made a test. */
  isOwn?(test: string): boolean;
  /** It is one package's, which need not have tests. */
  isPackage: boolean;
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

  const isEmpty = report !== undefined && !trouble && !passed && !failed;
  const hasNone = isEmpty && run.isPackage && !skipped && (!exitCode || report.foundNone) && !Object.keys(files).length;
  if (isEmpty && !hasNone) {
    return unverified(skipped ? "all its tests were skipped" : "it ran no tests");
  }
  if ((exitCode !== 0 || failed || trouble) && !isExcused && !hasNone) {
    const which = newlyFailing.length ? `${before.known ? ", newly" : ":"} ${quoted(newlyFailing)}` : "";
    const reason = failed
      ? `${failed} of ${counted(passed + failed, "test")} failed${which}`
      : trouble ?? `it exited with ${exitCode}`;
    if (!exitCode && !failed) return unverified(reason);
    const known = { names: names.failed, unnamed, exitCode };
    const objections = shortfalls(before, now, run);
    const waiver = names.failed.length && !trouble
      ? { kind: "failures" as const, objections, baseline: { ...now, known, hasPassed: before.hasPassed } }
      : undefined;
    return { outcome: { ...facts, verdict: "fail", reason, waiver }, baseline: afterFailure(before, now) };
  }
  if (expectsTests && !report) return unverified("its output shows no tests");

  const objections = shortfalls(before, now, run);
  if (objections.length) return unverified(objections.join(", and "), { kind: "tests", objections, baseline: now });
  const baseline = report?.isMiscounted ? { ...now, total: Math.min(before.total, now.total) } : now;
  return {
    outcome: { ...facts, verdict: "pass", reason: hasNone ? "it has no tests" : describePass(report) },
    baseline,
  };
}

function describePass(report?: TestReport): string {
  if (!report) return "it passed, but gatekit cannot count this runner's tests";
  const { passed, failed, skipped, countsPackages } = report;
  if (countsPackages) return `${counted(passed, "package")} passed, but their tests are not counted without -v`;
  const notes = [failed && counted(failed, "known failure"), skipped && `${skipped} skipped`].filter(Boolean);
  return [`${counted(passed, "test")} passed`, ...notes].join(", ");
}

/** A failing run raises nothing. It leaves the names of its failures, so that deleting or skipping one shows. */
function afterFailure(before: Baseline, now: Baseline): Baseline {
  return {
    ...before,
    failing: [...new Set([...before.failing, ...now.failing])].slice(-MAX_NAMES),
    failedAmong: now.failing.length ? { total: now.total, skipped: now.skipped } : before.failedAmong,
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
