import { readGo } from "./go.ts";
import { readJunit } from "./junit.ts";
import { plainOutput } from "./plain.ts";
import { emptyReport, type TestReport } from "./report.ts";
import { readSummaries } from "./runners.ts";
import { readTap } from "./tap.ts";

const MAX_LINE = 1000;
/** What pnpm, Bun, Turborepo and Deno put before each line of a package's output. */
const PACKAGE_PREFIX = /^([\w@/.-]+[ :]test[\w:-]*: |\[[\w@/:. -]+\] )/;

/** The tests that some output reports, added up over every runner in it. Undefined when it shows none. */
export function readTests(output: string): TestReport | undefined {
  const text = plainOutput(output);
  const lines = ownLines(text);
  const read = (from: string[]) => [...readSummaries(from), readGo(from)].filter((report) => report !== undefined);
  const own = read(lines), found = readTap(lines, !own.length);
  // Node's TAP ends with the same totals as its own format, which count only where the tests are not listed.
  const summaries = found ? own : read(lines.map((line) => line.replace(/^# (?=\w+ +\d+$)/, "ℹ ")));
  // Two reporters of one run of Node's give those totals twice.
  const totalsOf = (mark: string) =>
    lines.filter((line) => line.startsWith(`${mark} duration_ms `)).map((line) => line.slice(1)).join();
  const tap = totalsOf("ℹ") && totalsOf("ℹ") === totalsOf("#") ? undefined : found;
  // A runner that prints a report as well as its summary speaks of the same tests.
  const junit = summaries.length ? undefined : readJunit(text);
  const reports = junit ? [junit] : [...summaries, tap].filter((report) => report !== undefined);
  return reports.length ? reports.reduce(sum, emptyReport()) : undefined;
}

/** Leaves out what the tests themselves printed, where the runner marks it. */
function ownLines(text: string): string[] {
  let isQuoted = false;
  return text.split("\n").map((line) => line.slice(0, MAX_LINE).replace(PACKAGE_PREFIX, "").trimEnd()).filter(
    (line) => {
      if (/^-{5,} (post-test |pre-test )?output (end )?-{5,}$/.test(line)) isQuoted = !line.includes("end");
      else if (isQuoted && /^ ERRORS$|^running \d+ tests? from /.test(line)) isQuoted = false;
      return line !== "" && !isQuoted;
    },
  );
}

function sum(total: TestReport, report: TestReport): TestReport {
  for (const result of ["passed", "failed", "skipped"] as const) {
    total[result] += report[result];
    total.names[result] = total.names[result].concat(report.names[result]);
  }
  total.trouble ??= report.trouble;
  for (const flag of ["isMiscounted", "foundNone", "countsPackages"] as const) if (report[flag]) total[flag] = true;
  return total;
}
