import type { Counts } from "../receipt.ts";
import { emptyReport, type TestReport } from "./report.ts";
import { readUnittest } from "./unittest.ts";

/** How one runner's own output is read. */
interface Runner {
  /** The lines that hold its totals, as `3 passed` or `pass 3`. Several add up. */
  summary: RegExp;
  /** Lines that name a test, in the group `name`, with how it ended in the group `mark`. */
  tests: RegExp[];
  /** A line that shows a failure outside any test. */
  trouble?: RegExp;
  /** Gives how many tests there were in all, to hold the counts against. */
  total?: RegExp;
}

const RESULTS: Record<keyof Counts, RegExp> = {
  passed: /^(ok|x?pass(ed|ing)?|[✓✔√])$/i,
  failed: /^(fail(ed|ing)?|errors?|cancelled|[✖●✗])$/i,
  skipped: /^(skip(ped)?|ignored|todo|pending|xfail(ed)?|[↓○﹣»✎])$/i,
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
  bun: {
    summary: /^ +\d+ (pass|fail|skip|todo)$/,
    tests: [
      /^\((?<mark>pass|fail|skip|todo)\) (?<name>.+?)( \[[\d.]+m?s\])?$/,
      /^(?<mark>[✓✗»✎]) (?<name>.+?)( \[[\d.]+m?s\])?$/,
    ],
    trouble: /^# Unhandled error between tests/,
    total: /^Ran (\d+) tests? across /,
  },
  vitest: {
    summary: /^ *Tests {2}(\d+ \w+|no tests)/,
    tests: [/^ *(?<mark>FAIL) {2}(?<name>.+ > .+)$/, /^ (?<mark>[✓↓]) (?<name>.+ > .+?)( (\d+m)?[\d.]+[nµm]?s)?$/],
    trouble: /^ *Errors {2}\d+ error|Failed Suites \d+/,
    total: /^ *Tests {2}.* \((\d+)\)$/,
  },
  jest: {
    summary: /^Tests: +\d+ \w+/,
    tests: [/^ {2}(?<mark>●) (?<name>(?!Console$|Test suite failed to run$).+)$/, /^ +(?<mark>○) skipped (?<name>.+)$/],
    trouble: /● Test suite failed to run|coverage threshold .* not met/,
    total: /^Tests: .* (\d+) total$/,
  },
  pytest: {
    summary: /^(=+ )?\d+ (passed|failed|skipped|deselected|xfailed|xpassed|errors?)\b.* in [\d.]+ ?s/,
    tests: [
      /^(?<mark>FAILED|ERROR) (?<name>\S+::[^\s[]+(\[.*?\])?)( - |$)/,
      /^(?<name>\S+::.+?) (?<mark>PASSED|SKIPPED|XFAIL|XPASS)\b/,
    ],
    trouble: /errors? during collection|stopping after \d+ failures/,
    total: /(?:collected|\/|workers \[) ?(\d+) (?:items?\]?|selected)$/,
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

const NO_TESTS =
  /^(error: No test modules found|No test(s| files) found, exiting|(=+ )?no tests ran in |No tests found!$|NO TESTS RAN$)/;

/** What each runner whose summary is in the output reported. */
export function readSummaries(lines: string[]): TestReport[] {
  const reports = Object.entries(RUNNERS).flatMap(([id, { summary, tests, trouble, total }]) => {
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
    if (id === "pytest") countOnce(report, lines);
    const stated = total ? lines.flatMap((line) => total.exec(line)?.[1] ?? []).map(Number) : [];
    const counted = report.passed + report.failed + report.skipped;
    if (stated.length && stated.reduce((a, b) => a + b) !== counted) report.isMiscounted = true;
    if (trouble && lines.some((line) => trouble.test(line))) report.trouble = "it failed outside any test";
    return [report];
  });
  reports.push(...readUnittest(lines));
  return lines.some((line) => NO_TESTS.test(line)) ? [...reports, { ...emptyReport(), foundNone: true }] : reports;
}

/** Jest, Node and Bun name some tests twice. Node's first list has suites in it too. */
function withoutRepeats(runner: string, lines: string[]): string[] {
  const repeats = /^(Summary of all failing tests|✖ failing tests:|\d+ tests? (skipped|todo|failed):)$/;
  if (!lines.some((line) => repeats.test(line))) return lines;
  let isRepeat = false;
  return lines.filter((line) => {
    isRepeat = repeats.test(line) || (isRepeat && !/^(Tests: |Ran \d+ test|ℹ tests )/.test(line));
    return runner === "node" ? isRepeat || !/^ *✖/.test(line) : !isRepeat;
  });
}

/** pytest counts a test whose teardown fails twice: by its own result, and as an error. */
function countOnce(report: TestReport, lines: string[]): void {
  const marked = (mark: string) =>
    lines.flatMap((line) => line.startsWith(mark) ? line.slice(mark.length).split(" - ")[0] : []);
  const { passed, failed } = report.names, errors = new Set(marked("ERROR "));
  const failedTwice = marked("FAILED ").filter((name) => errors.has(name) && failed.includes(name));
  const teardowns = lines.filter((line) => /^_+ ERROR at teardown of /.test(line)).length;
  for (const name of failedTwice) failed.splice(failed.indexOf(name), 1);
  report.failed -= failedTwice.length;
  report.passed -= Math.min(report.passed, Math.max(0, teardowns - failedTwice.length));
  report.names.passed = passed.filter((name) => !errors.has(name));
}

function resultOf(word: string): keyof Counts | undefined {
  return (["passed", "failed", "skipped"] as const).find((result) => RESULTS[result].test(word));
}
