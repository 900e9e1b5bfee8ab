import { basename } from "../base/path.ts";
import { counted } from "../base/words.ts";
import type { FileVersion } from "../git/paths.ts";
import type { Project } from "../ledger/project.ts";
import type { Content } from "./content.ts";
import type { Check } from "./policy.ts";
import { recall, remember } from "./record.ts";
import { isTestFile } from "./test_files.ts";
import { quoted } from "./words.ts";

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
  /** The failures that a person accepted, how many more had no name, and the exit code that they gave. */
  known?: { names: string[]; unnamed: number; exitCode?: number };
  /** A run has passed, so a failure is not one that the project came with. */
  hasPassed: boolean;
  /** Where it was taken. `clean` when the inputs were those of the commit. */
  origin: { root: string; branch: string; commit?: string; clean: boolean };
  /** Set when it counts test files that were not committed: the baseline that held without them. */
  uncommitted?: { before?: Baseline };
}

/** A check that a person gave another command, or other inputs, starts afresh. */
function subjectOf(name: string, { run, cwd, inputs }: Check): string {
  return JSON.stringify([name, run, cwd, inputs]);
}

/** The test files in a listing, as a baseline keeps them. */
export function testFilesOf(files: FileVersion[]): Baseline["files"] {
  return Object.fromEntries(
    files.filter(({ path }) => isTestFile(path)).map(({ path, id }) => [path, id.slice(0, 12)]),
  );
}

/**
 * The baseline that some content is held to: the latest from its own branch or from one that it has taken in. Tests
 * that were added on another branch are not missed here.
 */
export function baselineFor(project: Project, name: string, check: Check, content: Content): Baseline | undefined {
  const all = recall<Baseline>(project, "baselines", subjectOf(name, check)).map(({ value }) => value);
  const { repo, commit, branch = "HEAD" } = content;
  const isTakenIn = ({ origin }: Baseline) => {
    const tip = repo?.refs.get(`refs/heads/${origin.branch}`);
    const holder = origin.clean ? origin.commit : tip === origin.commit ? undefined : tip;
    return isAncestor(repo, holder, commit);
  };
  return all.find((one) => one.origin.branch === branch || isTakenIn(one)) ??
    all.find(({ origin }) => origin.root === project.root && origin.commit === commit) ??
    all.toSorted((a, b) => a.total - b.total)[0];
}

/**
 * What a baseline asks of stored content that differs from the working tree. Tests that came after a commit, or are
 * still only on disk, are not missed in it. Undefined when the baseline holds as it is.
 */
export function relaxedFor(
  content: Content,
  { origin, uncommitted, files }: Baseline,
  onDisk: Baseline["files"],
): { before?: Baseline } | undefined {
  const { repo, commit } = content;
  if (commit !== origin.commit && isAncestor(repo, commit, origin.commit)) return {};
  return deletedFiles(files, onDisk).length ? undefined : uncommitted;
}

function isAncestor(repo: Content["repo"], ancestor?: string, descendant?: string): boolean {
  const exists = (id?: string): id is string => id !== undefined && Boolean(repo?.objects.startingWith(id).length);
  return exists(ancestor) && exists(descendant) && repo!.history.isAncestor(ancestor, descendant);
}

/** Makes a baseline the one of its branch. The caller holds the store's lock. */
export function keepBaseline(project: Project, name: string, check: Check, baseline: Baseline): void {
  remember(project, "baselines", subjectOf(name, check), baseline.origin.branch, baseline);
}

/** The test files of `before` that are gone, and were not just moved or given another extension. */
function deletedFiles(before: Baseline["files"], now: Baseline["files"]): string[] {
  const stem = (path: string) => basename(path).replace(/\.\w+$/, "").replace(/[._-](test|spec)$/, "");
  const added = Object.keys(now).filter((path) => !Object.hasOwn(before, path));
  const heirs = new Set(added.flatMap((path) => [now[path], stem(path)]));
  return Object.keys(before).filter((path) =>
    !Object.hasOwn(now, path) && !heirs.has(before[path]) && !heirs.has(stem(path))
  );
}

/** How a run falls short of the baseline, as clauses. `names` are the tests that it reported by name. */
export function shortfalls(before: Baseline, now: Baseline, names: string[]): string[] {
  const found: string[] = [];
  if (now.total < before.total) found.push(`it has ${counted(now.total, "test")} where it had ${before.total}`);
  const canCompare = before.total > 0 && before.skips.length >= before.skipped;
  const skips = canCompare ? now.skips.filter((name) => !before.skips.includes(name)) : [];
  if (skips.length) found.push(`it newly skips ${quoted(skips)}`);
  else if (before.total > 0 && now.skipped > before.skipped) {
    found.push(`it skips ${counted(now.skipped, "test")} where it skipped ${before.skipped}`);
  }
  const deleted = deletedFiles(before.files, now.files);
  if (deleted.length) found.push(`${quoted(deleted)} ${deleted.length > 1 ? "were" : "was"} deleted`);
  const present = new Set(names);
  const namesAll = names.length > 0 && names.length >= now.total - now.skipped;
  const vanished = namesAll ? before.failing.filter((name) => !present.has(name)) : [];
  if (vanished.length) found.push(`the failing ${quoted(vanished)} no longer ${vanished.length > 1 ? "run" : "runs"}`);
  return found;
}
