import { addTest, emptyReport, type TestReport } from "./report.ts";

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const TEST = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/;

/** Reads `go test`. Without `-v` or `-json` it names only failures, so its packages are counted as the tests. */
export function readGo(output: string[]): TestReport | undefined {
  const lines = output.map(fromEvent);
  if (!lines.some((line) => PACKAGE.test(line))) return undefined;
  const report = emptyReport();
  const isVerbose = lines.some((line) => line.startsWith("=== RUN"));
  for (const line of lines) {
    const [, mark, name] = TEST.exec(line) ?? [];
    const result = mark === "PASS" ? "passed" : mark === "FAIL" ? "failed" : "skipped";
    if (name && isVerbose) addTest(report, result, name);
    else if (name) report.names[result].push(name);
    const [, state, , note] = PACKAGE.exec(line) ?? [];
    if (/\[(build|setup) failed\]/.test(note) || line.startsWith("panic: ")) {
      report.trouble = "it failed outside any test";
    } else if (state && !isVerbose && !note.includes("[no test")) report[state === "FAIL" ? "failed" : "passed"]++;
  }
  return isVerbose || !report.passed ? report : { ...report, countsPackages: true };
}

/** `-json` wraps each line of the verbose output in an event. */
function fromEvent(line: string): string {
  const quoted = line.startsWith('{"Time":') &&
    /"Output":("(?:\\["\\/bfnrt]|\\u[\da-f]{4}|[^"\\\p{Cc}])*")/u.exec(line)?.[1];
  return quoted ? JSON.parse(quoted).trimEnd() : line;
}
