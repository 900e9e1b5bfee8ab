import type { FileChange } from "../base/change.ts";
import type { Deadline } from "../base/errors.ts";
import { relativeTo } from "../base/path.ts";
import type { TextChange, Weakening } from "./finding.ts";
import { holdsTests, languageOf } from "./languages/registry.ts";
import { changedSnapshots, newSuppressions, SNAPSHOT_FILE } from "./notices.ts";
import { holdsSettings, SETTINGS_FILE } from "./screen.ts";
import { loosenedLines } from "./settings/loosened_lines.ts";

import type { TestChanges } from "./tests/weakened_tests.ts";

/** Other people's code, and code that tests only read. */
const FOREIGN = /(^|\/)(node_modules|vendor|third_party|testdata|_*fixtures?_*|\.?venv)\//;

/** Whether a change to a file could weaken a check, or explain why a test went. The path is relative to the root. */
function concernsChecks(path: string): boolean {
  if (SNAPSHOT_FILE.test(path)) return true;
  return !FOREIGN.test(path) && (languageOf(path) !== undefined || holdsSettings(path));
}

export interface SearchOptions {
  /** False leaves out the kinds `test` and `expected`, and so all parsing of tests. */
  tests?: boolean;
  deadline?: Deadline;
}

/**
 * The ways in which a change makes checks easier to pass, by file and line. It reads nothing but `changes`, so pass
 * all of them: a test that moved, or went with its code, is told by the other files.
 */
export async function findWeakenings(
  root: string,
  changes: readonly FileChange[],
  options?: SearchOptions,
): Promise<Weakening[]> {
  return (await examineChanges(root, changes, options)).weakenings;
}

/** As `findWeakenings`, with the tests that went for a good reason. */
export async function examineChanges(
  root: string,
  changes: readonly FileChange[],
  { tests = true, deadline }: SearchOptions = {},
): Promise<TestChanges> {
  const texts: TextChange[] = [];
  for (const change of changes) {
    deadline?.();
    const text = await asTextChange(root, change);
    if (text) texts.push(text);
  }
  const code = texts.filter(({ path }) => !SNAPSHOT_FILE.test(path));
  // Most changes need neither the readers of tests nor those of settings.
  const hasTests = tests && code.some(({ oldPath, before }) => holdsTests(oldPath, before));
  const { weakenings, retired }: TestChanges = hasTests
    ? await (await import("./tests/weakened_tests.ts")).weakenedTests(code, deadline)
    : { weakenings: [], retired: [] };
  const hasSettings = code.some(({ path }) => SETTINGS_FILE.test(path));
  const found = [
    ...weakenings,
    ...hasSettings ? await (await import("./settings/loosened_settings.ts")).loosenedSettings(code) : [],
    ...loosenedLines(code),
    ...newSuppressions(code),
    ...changedSnapshots(texts),
  ];
  const distinct = new Map(found.map((one) => [JSON.stringify([one.path, one.line, one.message]), one]));
  const inOrder = [...distinct.values()].sort((a, b) => a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
  return { weakenings: inOrder, retired };
}

/** Undefined for a file that does not matter, or whose text is not known. */
async function asTextChange(root: string, change: FileChange): Promise<TextChange | undefined> {
  const [path, oldPath] = [change.path, change.movedFrom ?? change.path].map((path) => relativeTo(root, path));
  if (!concernsChecks(path) && !concernsChecks(oldPath)) return;
  const [before, after] = [await change.before?.text(), await change.after?.text()]
    .map((text) => text?.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  if (change.before && before === undefined || change.after && after === undefined) {
    // A snapshot that is a picture changed all the same.
    return SNAPSHOT_FILE.test(path)
      ? { path, oldPath, before: change.before && "old", after: change.after && "new" }
      : undefined;
  }
  if (before === after && path === oldPath) return;
  return {
    path,
    oldPath,
    before: concernsChecks(oldPath) ? before : undefined,
    after: concernsChecks(path) ? after : undefined,
  };
}
