import type { FileChange } from "../base/change.ts";
import type { Deadline } from "../base/errors.ts";
import { relativeTo } from "../base/path.ts";
import type { TextChange, Weakening } from "./finding.ts";
import { holdsTests, languageOf } from "./languages/registry.ts";
import { changedSnapshots, newSuppressions, SNAPSHOT_FILE } from "./notices.ts";
import type { Past } from "./past.ts";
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
  /** With it, a revert is told from a weakening. */
  past?: Past;
  deadline?: Deadline;
}

/**
 * The ways in which a change makes checks easier to pass, by file and line. It reads no other files, so pass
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
  { tests = true, past, deadline }: SearchOptions = {},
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
    ? await changesToTests(root, code, { past, deadline })
    : { weakenings: [], retired: [] };
  const hasSettings = code.some(({ path }) => SETTINGS_FILE.test(path));
  const hasManifest = code.some(({ path }) => path.endsWith("Cargo.toml"));
  const found = [
    ...weakenings,
    ...hasSettings ? await (await import("./settings/loosened_settings.ts")).loosenedSettings(code) : [],
    ...loosenedLines(hasManifest ? await (await import("./settings/manifest_lints.ts")).withManifestLints(code) : code),
    ...newSuppressions(code),
    ...changedSnapshots(texts),
  ];
  const distinct = new Map(found.map((one) => [JSON.stringify([one.path, one.line, one.message]), one]));
  const inOrder = [...distinct.values()].sort((a, b) => a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
  return { weakenings: inOrder, retired };
}

async function changesToTests(root: string, code: TextChange[], { past, deadline }: SearchOptions) {
  const found = await (await import("./tests/weakened_tests.ts")).weakenedTests(code, deadline);
  if (!past || !found.weakenings.some(({ kind }) => kind === "test")) return found;
  const { withoutReverts } = await import("./tests/reverts.ts");
  return withoutReverts(found, code, { past, deadline, read: (change) => asTextChange(root, change) });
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
