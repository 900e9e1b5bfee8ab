import { counted } from "../../base/words.ts";
import { languageOf } from "../../weakening/languages/registry.ts";
import { type Baseline, changedFiles, deletedFiles, mentions } from "../baseline.ts";
import { quoted } from "../words.ts";
import type { TestRun } from "./test_verdict.ts";

/** How a run falls short of the baseline, as clauses. */
export function shortfalls(before: Baseline, now: Baseline, run: TestRun): string[] {
  const found: string[] = [];
  if (now.total < before.total) found.push(`it has ${counted(now.total, "test")} where it had ${before.total}`);
  const allowed = before.total > 0 ? before.skipped : before.failedAmong?.skipped ?? Infinity;
  const added = now.skips.filter((name) => !before.skips.includes(name)),
    others = added.filter((name) => !run.isOwn?.(name));
  const canCompare = before.total > 0 && before.skips.length >= before.skipped;
  const skips = canCompare ? others : others.filter((name) => before.failing.includes(name));
  if (skips.length) found.push(`it newly skips ${quoted(skips)}`);
  else if (now.skipped - (added.length - others.length) > allowed) {
    found.push(`it skips ${counted(now.skipped, "test")} where it skipped ${allowed}`);
  }
  const deleted = deletedFiles(before.files, now.files);
  if (deleted.length) found.push(`${quoted(deleted)} ${deleted.length > 1 ? "were" : "was"} deleted`);
  const vanished = vanishedFailures(before, now, run);
  if (vanished.length) found.push(`the failing ${quoted(vanished)} no longer ${vanished.length > 1 ? "run" : "runs"}`);
  return found;
}

/** The tests that failed and are gone. */
function vanishedFailures(before: Baseline, now: Baseline, { report, texts }: TestRun): string[] {
  if (!before.failing.length || !report || now.failing.length) return [];
  const names = report.names.passed.length ? Object.values(report.names).flat() : [];
  const hasFewer = now.total < (before.failedAmong?.total ?? before.total);
  // Where a test's code is read, that tells a renamed test from a replaced one.
  const changed = changedFiles(before.files, now.files);
  const mayBeRenamed = !hasFewer && changed.every((path) => languageOf(path));
  const namesAll = names.length > 0 && names.length >= now.total - now.skipped;
  if (namesAll && !mayBeRenamed) return before.failing.filter((name) => !names.includes(name));
  if (!hasFewer) return [];
  const code = texts();
  return code.length ? before.failing.filter((name) => !mentions(code, name)) : [];
}
