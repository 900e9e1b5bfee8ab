import type { Counts } from "../receipt.ts";
import { emptyReport, type TestReport } from "./report.ts";

/** How one runner's own output is read. */
interface Runner {
  /** The lines that hold its totals, as `3 passed` or `pass 3`. Several add up. */
  summary: RegExp;
  /** Lines that name a test, in the group `name`, with how it ended in the group `mark`. */
  tests: RegExp[];
  /** A line that shows a failure outside any test. */
  trouble?: RegExp;
}

const RESULTS: Record<keyof Counts, RegExp> = {
  passed: /^(ok|x?pass(ed|ing)?|[✓✔√])$/i,
  failed: /^(fail(ed|ing)?|errors?|cancelled|[✖●])$/i,
  skipped: /^(skipped|ignored|todo|pending|xfail(ed)?|[↓○﹣])$/i,
};

const RUNNERS: Record<string, Runner> = {
  deno: {
    summary: /^(ok|FAILED) \| \d+ passed/,
    tests: [/^ *(?<name>\S.*) \.\.\. (?<mark>ok|FAILED|ignored|cancelled) (\(due to [^)]*\) )?\([^()]+\)$/],
    trouble: /\(uncaught error\)$/,
  },
  node: {
    summary: /^ℹ (pass|fail|cancelled|skipped|todo) \d+$/,
    tests: [/^ *(?<mark>[✔✖﹣]) (?<name>.+) \((\d+m)?[\d.]+[nµm]?s\)( # .*)?$/],
  },
  vitest: {
    summary: /^ *Tests {2}(\d+ \w+|no tests)/,
    tests: [/^ *(?<mark>FAIL) {2}(?<name>.+ > .+)$/, /^ (?<mark>[✓↓]) (?<name>.+ > .+?)( (\d+m)?[\d.]+[nµm]?s)?$/],
    trouble: /^ *Errors {2}\d+ error|Failed Suites \d+/,
  },
  jest: {
    summary: /^Tests: +\d+ \w+/,
    tests: [/^ {2}(?<mark>●) (?<name>(?!Console$|Test suite failed to run$).+)$/, /^ +(?<mark>○) skipped (?<name>.+)$/],
    trouble: /● Test suite failed to run|coverage threshold .* not met/,
  },
  pytest: {
    summary: /^(=+ )?\d+ (passed|failed|skipped|deselected|xfailed|xpassed|errors?)\b.* in [\d.]+ ?s/,
    tests: [
      /^(?<mark>FAILED|ERROR) (?<name>\S+::[^\s[]+(\[.*?\])?)( - |$)/,
      /^(?<name>\S+::.+?) (?<mark>PASSED|SKIPPED|XFAIL|XPASS)\b/,
    ],
    trouble: /errors? during collection|stopping after \d+ failures/,
  },
  cargo: {
    summary: /^test result: \w+\. \d+ passed/,
    tests: [
      /^test (?<name>.+?)( \(line \d+\))?( - should panic)? \.\.\. (?<mark>ok|FAILED|ignored)(,.*)?$/,
      /^(?<name>\S+) --- (?<mark>FAILED)$/,
    ],
    trouble: /^error: could not compile/,
  },
  mocha: { summary: /^ {2}\d+ (passing \([^()]+\)|failing|pending)$/, tests: [] },
};

const NO_TESTS = /^(error: No test modules found|No test(s| files) found, exiting|(=+ )?no tests ran in )/;

/** What each runner whose summary is in the output reported. */
export function readSummaries(lines: string[]): TestReport[] {
  const reports = Object.entries(RUNNERS).flatMap(([id, { summary, tests, trouble }]) => {
    const summaries = lines.filter((line) => summary.test(line));
    if (!summaries.length) return [];
    const report = emptyReport();
    const totals = summaries.join("\n").replace(/^ℹ (\w+) (\d+)/gm, "$2 $1");
    // Deno gives the steps of its tests in brackets.
    for (const [, count, word, steps] of totals.matchAll(/(\d+) (\w+)(?: \((\d+) steps?\))?/g)) {
      const result = resultOf(word);
      if (result) report[result] += Number(count) + Number(steps ?? 0);
    }
    for (const line of withoutRepeats(id, lines)) {
      const { name, mark } = tests.values().map((test) => test.exec(line)?.groups).find(Boolean) ?? {};
      if (name) report.names[resultOf(mark)!].push(name);
    }
    if (trouble && lines.some((line) => trouble.test(line))) report.trouble = "it failed outside any test";
    return [report];
  });
  const ran = lines.map((line) => /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1]).find(Boolean);
  if (ran) reports.push(readUnittest(lines, Number(ran)));
  return lines.some((line) => NO_TESTS.test(line)) ? [...reports, emptyReport()] : reports;
}

/** Jest and Node name their failures twice. Node's first list has suites in it too. */
function withoutRepeats(runner: string, lines: string[]): string[] {
  const again = lines.findIndex((line) => /^(Summary of all failing tests|✖ failing tests:)$/.test(line));
  if (again < 0) return lines;
  return runner === "jest" ? lines.slice(0, again) : lines.filter((line, at) => at > again || !/^ *✖/.test(line));
}

function resultOf(word: string): keyof Counts | undefined {
  return (["passed", "failed", "skipped"] as const).find((result) => RESULTS[result].test(word));
}

function readUnittest(lines: string[], total: number): TestReport {
  const report = emptyReport();
  report.names.failed = lines.flatMap((line) => /^(?:FAIL|ERROR): (\w+ \(.+)$/.exec(line)?.[1] ?? []);
  const verdict = lines.findLast((line) => /^(OK|FAILED) \(/.test(line)) ?? "";
  for (const [, word, count] of verdict.matchAll(/(\w[\w ]*)=(\d+)/g)) {
    report[/^(skipped|expected failures)$/.test(word) ? "skipped" : "failed"] += Number(count);
  }
  // Each failing subtest is counted, though its test ran once.
  report.failed = Math.min(report.failed, total);
  report.passed = Math.max(0, total - report.failed - report.skipped);
  return report;
}
