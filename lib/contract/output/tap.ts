// `tap-parser` reads one stream, while a check's output may hold one for each package: it drops the tests that follow
// the first closing plan, failures too. It also unescapes the names that baselines store, and takes 100 ms to load.
import type { Counts } from "../receipt.ts";
import { addTest, emptyReport, type TestReport } from "./report.ts";

interface Point {
  depth: number;
  name: string;
  result: keyof Counts;
  isGroup: boolean;
}

/** Reads TAP. A test that has subtests counts only through them, unless it fails by itself. `isAlone` when no other runner shows. */
export function readTap(output: string[], isAlone: boolean): TestReport | undefined {
  // Without a version or a plan, `ok 200` is as likely something that a test printed.
  const starts = isAlone ? /^(TAP version \d|1\.\.\d+\s*(#|$)|(not )?ok 1\b)/ : /^(TAP version \d|1\.\.\d+\s*(#|$))/;
  if (!output.some((line) => starts.test(line))) return undefined;
  const lines = withoutStrays(output);
  const report = emptyReport();
  const points: Point[] = [];
  let planned: number | undefined, topLevel = 0, diagnostic: string | undefined;
  for (const line of lines) {
    const text = line.trim(), indent = line.slice(0, line.length - line.trimStart().length);
    if (diagnostic !== undefined && (indent || !text)) {
      if (text === "type: 'suite'" && indent === diagnostic && points.length) points.at(-1)!.isGroup = true;
      if (text === "..." && indent === diagnostic) diagnostic = undefined;
      continue;
    }
    diagnostic = text === "---" && indent ? indent : undefined;
    if (text.startsWith("Bail out!")) report.trouble = "its tests bailed out";
    const plan = /^1\.\.(\d+)/.exec(line);
    if (plan) planned = (planned ?? 0) + Number(plan[1]);
    const [, not, rest] = /^(not )?ok(?: \d+)?(?: -)?( .*|)$/.exec(text) ?? [];
    if (rest === undefined || /^ +\t/.test(rest)) continue;
    const [name, directive = ""] = rest.split(/(?<!\\) # /);
    const result = /^(skip|todo)/i.test(directive) ? "skipped" : not ? "failed" : "passed";
    if (!indent) topLevel++;
    adopt(points, {
      depth: indent.length,
      name: name.trim().replace(/ \{$/, "") || `test ${topLevel}`,
      result,
      isGroup: false,
    });
  }
  for (const { name, result, isGroup } of points) if (!isGroup || result !== "passed") addTest(report, result, name);
  if (planned === undefined ? lines.some((line) => line.startsWith("TAP version")) : planned !== topLevel) {
    report.trouble ??= planned === undefined
      ? "its TAP output has no plan"
      : `it ran ${topLevel} of ${planned} planned tests`;
  }
  return report;
}

/** Leaves out what only looks like a result: the numbers of a stream go up one by one, or stay within its plan. */
function withoutStrays(lines: string[]): string[] {
  const most = lines.reduce((most, line) => Math.max(most, Number(/^1\.\.(\d+)/.exec(line)?.[1] ?? 0)), 1);
  let last = 0;
  return lines.filter((line) => {
    const number = Number(/^(?:not )?ok (\d+)\b/.exec(line)?.[1] ?? 0);
    if (number > Math.max(most, last + 1)) return false;
    last = number || last;
    return true;
  });
}

/** Subtests come before their parent, further in. */
function adopt(points: Point[], parent: Point): void {
  const children = points.splice(points.findLastIndex(({ depth }) => depth <= parent.depth) + 1);
  for (const child of children) points.push({ ...child, depth: parent.depth, name: `${parent.name} > ${child.name}` });
  const failsAlone = parent.result === "failed" && !children.some(({ result }) => result === "failed");
  if (!children.length || failsAlone) points.push(parent);
}
