import { basename } from "../base/path.ts";
import type { FileVersion } from "../git/paths.ts";
import type { Project } from "../ledger/project.ts";
import type { Check } from "./policy.ts";
import { amend, type Entry, recall, recallAll, remember } from "./record.ts";
import { isTestFile } from "./test_files.ts";

/** The tests that a check had, which later runs may not fall below. */
export interface Baseline {
  /** How many there were, skipped ones included. */
  total: number;
  /** How many may be skipped. */
  skipped: number;
  /** Their names, where the runner gives them. */
  skips: string[];
  /** The test files among the inputs, each with the start of its blob's id. */
  files: Record<string, string>;
  /** Tests that failed when they last ran, which must not just disappear. */
  failing: string[];
  /** How many tests that run had, and how many it skipped. */
  failedAmong?: { total: number; skipped: number };
  /** The failures that a person accepted, how many more had no name, and the exit code that they gave. */
  known?: { names: string[]; unnamed: number; exitCode?: number };
  /** A run has passed, so a failure is not one that the project came with. */
  hasPassed: boolean;
  /** Where it was taken. `clean` when the inputs were those of the commit, and `tests` the files that were not. */
  origin: { root: string; branch: string; commit?: string; clean: boolean; tests?: Record<string, string> };
  /** The session that alone has changed the tests, with the counts from before it. */
  raisedBy?: { session: string; before?: Pick<Baseline, "total" | "skipped" | "skips"> };
  /** Set when it counts test files that were not committed: the baseline that held without them. */
  uncommitted?: { before?: Baseline };
}

/** The counts of a baseline before any run has passed. */
export const NO_TESTS: Omit<Baseline, "files" | "origin"> = {
  total: 0,
  skipped: 0,
  skips: [],
  failing: [],
  hasPassed: false,
};

/** A check that a person gave another command, or other inputs, starts afresh. */
function subjectOf(name: string, { run, cwd, inputs }: Check): string {
  return JSON.stringify([name, run, cwd, inputs]);
}

/** The test files in a listing, as a baseline keeps them. */
export function testFilesOf(files: FileVersion[]): Baseline["files"] {
  return Object.fromEntries(
    files.filter(({ path }) => isTestFile(path)).map(({ path, id }) => [path, shortId(id)]),
  );
}

/** The start of a blob's id, or "" for a file that is not there. */
export function shortId(id = ""): string {
  return id.slice(0, 12);
}

/** Whether a file's tests could be counted. Rust keeps tests among the code. */
export function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

/** The baselines of a check, newest first: each branch's, and in slots that start with `@` those of earlier commits. */
export function recallBaselines(project: Project, name: string, check: Check): Entry<Baseline>[] {
  const all = recallAll<Baseline>(project, "baselines"), subject = subjectOf(name, check);
  return [...all.get(subject) ?? [], ...all.get(`${subject}@`) ?? []].sort((a, b) => b.at - a.at);
}

/** Makes a baseline the one of its branch. The caller holds the store's lock. */
export function keepBaseline(project: Project, name: string, check: Check, baseline: Baseline): void {
  const subject = subjectOf(name, check), { branch } = baseline.origin;
  const former = recall<Baseline>(project, "baselines", subject).find(({ slot }) => slot === branch);
  remember(project, "baselines", subject, branch, baseline);
  if (!former?.value.hasPassed || !former.value.origin.commit) return;
  // A branch that forked in between is still held to the former one.
  const { origin, total, files } = former.value;
  if (
    total === baseline.total && !changedFiles(files, baseline.files).length && origin.commit === baseline.origin.commit
  ) return;
  const earlier = recall<Baseline>(project, "baselines", `${subject}@`)[0]?.value;
  if (earlier?.total === total && !changedFiles(earlier.files, files).length) return;
  const slot = `@${origin.commit}${Object.keys(origin.tests ?? {}).length ? "+" : ""}`;
  amend(project, "baselines", `${subject}@`, { ...former, slot, value: { ...former.value, uncommitted: undefined } });
}

/** The test files that are new, gone or different. */
export function changedFiles(before: Baseline["files"], now: Baseline["files"]): string[] {
  return Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
}

/** Whether any of these texts spells a test's own name, without the file, groups and values that a runner adds. */
export function mentions(texts: string[], test: string): boolean {
  const own = test.replace(/\[.*\]$| \([\w.]+\)$|(?<=^Test\w*)\/.*/, "").split(/::| [>›] /).at(-1)!;
  const pattern = new RegExp(`(?<!\\w)${RegExp.escape(own)}(?!\\w)`);
  return texts.some((text) => pattern.test(text));
}

/** The test files of `before` that are gone, and were not just moved or given another extension. */
export function deletedFiles(before: Baseline["files"], now: Baseline["files"]): string[] {
  const stem = (path: string) => basename(path).replace(/\.\w+$/, "").replace(/[._-](test|spec)$/, "");
  const added = Object.keys(now).filter((path) => !Object.hasOwn(before, path));
  const heirs = new Set(added.flatMap((path) => [now[path], stem(path)]));
  return Object.keys(before).filter((path) =>
    !Object.hasOwn(now, path) && !heirs.has(before[path]) && !heirs.has(stem(path))
  );
}
