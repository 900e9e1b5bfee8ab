import { emptyReport, type TestReport } from "./report.ts";

/** Reads each run of Python's unittest in some output. */
export function readUnittest(lines: string[]): TestReport[] {
  const ends = lines.flatMap((line, at) => /^Ran \d+ tests? in [\d.]+s$/.test(line) ? at : []);
  return ends.map((end, run) => {
    const report = emptyReport(), total = Number(lines[end].split(" ")[1]);
    const own = lines.slice(ends[run - 1] ?? 0, end);
    report.names.failed = own.flatMap((line) => /^(?:FAIL|ERROR): (\w+ \(.+)$/.exec(line)?.[1] ?? []);
    const verdict = lines.slice(end, ends[run + 1]).find((line) => /^(OK|FAILED)( \(|$)/.test(line)) ?? "";
    for (const [, word, count] of verdict.matchAll(/(\w[\w ]*)=(\d+)/g)) {
      report[/^(skipped|expected failures)$/.test(word) ? "skipped" : "failed"] += Number(count);
    }
    // Each failing subtest is counted, though its test ran once.
    report.failed = Math.min(report.failed, total);
    report.passed = Math.max(0, total - report.failed - report.skipped);
    return report;
  });
}
