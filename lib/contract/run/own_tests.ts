// A session may drop, rename or skip a test that it made itself. The journal tells which those are.
import { isWithin, relativeTo } from "../../base/path.ts";
import { fileOnly, type Version } from "../../journal/step.ts";
import type { Project } from "../../ledger/project.ts";
import { languageOf } from "../../weakening/languages/registry.ts";
import { type Baseline, changedFiles, mayHoldTests, mentions, NO_TESTS } from "../baseline.ts";
import type { Content } from "../content.ts";
import { currentSessions, journalOf } from "../trees.ts";
import { ownChanges, stateAt } from "../weakened/session.ts";

/** What the session at work has done to files that hold tests. */
export interface OwnTests {
  session: string;
  /** By path from the root: the id of what the session found there. */
  found: Map<string, string | undefined>;
  /** Whether the session wrote the test that a runner calls so. */
  made(test: string): boolean;
}

/** Of one file, the latest versions that are searched for a test's name. */
const MAX_VERSIONS = 20;

/** Undefined when no session is at work on the tests. */
export async function ownTests(project: Project, content: Content): Promise<OwnTests | undefined> {
  const journal = journalOf(project, content.repo), [session] = currentSessions(journal);
  const own = [...session ? ownChanges(journal, session) : []]
    .filter(([path]) => isWithin(project.root, path) && mayHoldTests(relativeTo(project.root, path)));
  if (!own.length) return undefined;
  const textOf = async (path: string, version?: Version) =>
    await stateAt(journal, path, fileOnly(version))?.text() ?? "";
  const changes = journal.steps({ session }).flatMap((step) =>
    step.changes.map(({ path, after }) => ({ path: journal.pathOf(step, { path }), after }))
  );
  const earlier = await Promise.all(own.map(([path, { before }]) => textOf(path, before)));
  const written = await Promise.all(
    own.flatMap(([path]) =>
      changes.filter((change) => change.path === path).slice(-MAX_VERSIONS).map(({ after }) => textOf(path, after))
    ),
  );
  return {
    session,
    found: new Map(own.map(([path, { before }]) => [relativeTo(project.root, path), before?.id])),
    made: (test) => mentions(written, test) && !mentions(earlier, test),
  };
}

/** The baseline without what this session has added to it. `files` are the test files now. */
export function withoutOwn(stored: Baseline, files: Baseline["files"], own?: OwnTests): Baseline {
  if (!own) return stored;
  const failing = stored.failing.filter((test) => !own.made(test));
  const kept = { failing, failedAmong: failing.length ? stored.failedAmong : undefined };
  if (stored.raisedBy?.session !== own.session) return { ...stored, ...kept };
  // With no count from before the session, the older tests must be untouched, or in a language whose tests are read.
  const isSafe = (path: string) =>
    own.found.has(path) && (!own.found.get(path) || own.found.get(path)!.startsWith(files[path]) || languageOf(path));
  const changed = changedFiles(stored.files, files);
  const isOwnDoing = changed.length
    ? changed.every(isSafe)
    : [...own.found.keys()].some((path) => path.endsWith(".rs"));
  const { total, skipped, skips } = stored.raisedBy.before ?? (isOwnDoing ? NO_TESTS : stored);
  const older = Object.entries(stored.files).filter(([path]) => !own.found.has(path) || own.found.get(path));
  return { ...stored, ...kept, total, skipped, skips, files: Object.fromEntries(older) };
}

/** What a new baseline notes of the session: the counts from before it, as long as nobody else has changed a test. */
export function raisedBy(
  stored: Baseline | undefined,
  before: Baseline,
  now: Baseline,
  own?: OwnTests,
): Baseline["raisedBy"] {
  if (!own || !changedFiles(before.files, now.files).every((path) => own.found.has(path))) return undefined;
  if (stored?.raisedBy?.session === own.session) return stored.raisedBy;
  const { total, skipped, skips } = stored ?? NO_TESTS;
  return { session: own.session, before: total ? { total, skipped, skips } : undefined };
}
