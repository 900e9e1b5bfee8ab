import { Parser } from "htmlparser2";
import type { Counts } from "../receipt.ts";
import { addTest, emptyReport, type TestReport } from "./report.ts";

/** Reads JUnit XML, which may stand among other output. The cases are counted, since the totals often disagree. */
export function readJunit(text: string): TestReport | undefined {
  const start = text.search(/^[ \t]*(<[?!][^>\n]{0,200}>[ \t]*){0,4}<testsuites?[\s/>]/m);
  if (start < 0) return undefined;
  const report = emptyReport(), totals = emptyReport();
  let test: { name: string; result: keyof Counts } | undefined;
  let openSuites = 0;
  // Runners write control characters and stray markup into their reports, which a strict parser would refuse.
  const parser = new Parser({
    onopentagname(tag) {
      if (isSuite(tag)) openSuites++;
    },
    onopentag(tag, attributes) {
      if (tag === "testsuite") addTotals(totals, attributes);
      if (tag === "testcase") {
        const name = [attributes.classname, attributes.name].filter(Boolean).join(" > ");
        test = { name, result: /^(notrun|disabled|skipped)$/.test(attributes.status) ? "skipped" : "passed" };
      }
      if (test && (tag === "failure" || tag === "error")) test.result = "failed";
      if (test?.result === "passed" && tag === "skipped") test.result = "skipped";
    },
    onclosetag(tag) {
      if (isSuite(tag)) openSuites--;
      if (test && tag === "testcase") {
        addTest(report, test.result, test.name);
        test = undefined;
      }
    },
  }, { xmlMode: true });
  // `end()` would close whatever the report left open.
  parser.write(text.slice(start));
  if (openSuites) return { ...report, trouble: "its JUnit report is cut short" };
  if (!report.passed && !report.failed && !report.skipped) return totals;
  return totals.failed && !report.failed
    ? { ...report, trouble: "its JUnit report has errors outside any test" }
    : report;
}

function isSuite(tag: string): boolean {
  return tag === "testsuite" || tag === "testsuites";
}

function addTotals(totals: Counts, suite: Record<string, string>): void {
  const count = (name: string) => Number(suite[name]) || 0;
  const failed = count("failures") + count("errors"), skipped = count("skipped") + count("disabled");
  totals.failed += failed;
  totals.skipped += skipped;
  totals.passed += count("tests") - failed - skipped;
}
