import type { Counts } from "../receipt.ts";
import { addTest, emptyReport, type TestReport } from "./report.ts";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
const MARKUP = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<(\/?)(\w+)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>/g;

/** Reads JUnit XML, which may stand among other output. The cases are counted, since the totals often disagree. */
export function readJunit(text: string): TestReport | undefined {
  const start = text.search(/^[ \t]*(<\?xml[^>]*>\s*)?<testsuites?[\s/>]/m);
  if (start < 0) return undefined;
  const report = emptyReport(), totals = emptyReport();
  let open: { name: string; result: keyof Counts } | undefined;
  let depth = 0;
  for (const [, closes, tag, rest] of text.slice(start).matchAll(MARKUP)) {
    const isEmpty = rest?.endsWith("/");
    if (tag === "testsuite" || tag === "testsuites") depth += closes ? -1 : isEmpty ? 0 : 1;
    if (tag === "testsuite" && !closes) {
      const count = (...names: string[]) => names.reduce((sum, name) => sum + (Number(attribute(rest, name)) || 0), 0);
      totals.failed += count("failures", "errors");
      totals.skipped += count("skipped", "disabled");
      totals.passed += count("tests") - count("failures", "errors", "skipped", "disabled");
    }
    if (tag === "testcase" && !closes) {
      const name = ["classname", "name"].map((key) => attribute(rest, key)).filter(Boolean).join(" > ");
      open = { name, result: /^(notrun|disabled|skipped)$/.test(attribute(rest, "status")) ? "skipped" : "passed" };
    }
    if (open && (tag === "failure" || tag === "error")) open.result = "failed";
    if (open?.result === "passed" && tag === "skipped") open.result = "skipped";
    if (open && tag === "testcase" && (closes || isEmpty)) {
      addTest(report, open.result, open.name);
      open = undefined;
    }
  }
  if (depth) return { ...report, trouble: "its JUnit report is cut short" };
  if (!report.passed && !report.failed && !report.skipped) return totals;
  return totals.failed && !report.failed
    ? { ...report, trouble: "its JUnit report has errors outside any test" }
    : report;
}

function attribute(attributes: string, name: string): string {
  const [, double, single] = new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)')`).exec(attributes) ?? [];
  return (double ?? single ?? "").replace(
    /&(?:(\w+)|#(\d{1,6}|x[\da-f]{1,5}));/gi,
    (whole, word, code) => code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[word] ?? whole,
  );
}
