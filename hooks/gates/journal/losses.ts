// Tells a loss of someone's unsaved work from an ordinary edit by a formatter, a codemod or a test run.
import type { Deadline } from "../../../lib/base/errors.ts";
import { decodeText } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import { FILE, kindOf, type PathChange, sameContent, type Step, type Version } from "../../../lib/journal/step.ts";
import { databaseOf, isHandMade, isLockFile, isToolMade } from "../../../lib/journal/worth.ts";

/** A file whose unsaved content is gone. */
export interface Loss {
  path: string;
  how: "deleted" | "replaced";
  /** The journal has a copy. */
  isHeld: boolean;
}

type Counts = Map<string, number>;

/** What a build clears out, where no ignore rule says so. */
const BUILT = /(?:^|\/)(?:dist|build|out|target|coverage)\//;
/** So few changed words are what a rename touches. */
const FEW_WORDS = 3;
/** A binary file that keeps its first bytes and most of its size was updated, as a database is. */
const SIGNATURE_BYTES = 16;
const MAX_LOSSES = 200;
const MAX_EARLIER = 10;

/** The losses in one call's steps that it did not announce. */
export async function lossesIn(journal: Journal, steps: Step[], deadline: Deadline): Promise<Loss[]> {
  // A stash, with its untracked files in a third parent, or a commit on another branch keeps what left the files.
  const keepers = steps.flatMap(({ git }) => [
    ...git?.stashes?.made.flatMap((id) => [id, `${id}^3`]) ?? [],
    ...git?.head && git.commits?.map(({ id }) => id) || [],
  ]);
  const moved = new Set(steps.flatMap(({ changes }) => changes.map(({ after }) => after?.id)));
  const losses: Loss[] = [];
  for (const step of steps) {
    for (const change of step.changes) {
      const { before, after, predicted } = change, path = journal.pathOf(step, change);
      if (predicted || kindOf(before) !== FILE || !before!.size || before!.held === "git" || moved.has(before!.id)) {
        continue;
      }
      if (sameContent(before, after) || isToolMade(change.path) || isLockFile(basename(path))) continue;
      // SQLite folds its log into the database before it deletes it.
      if (databaseOf(path) || (change.ignored && mayBeOutput(change.path))) continue;
      deadline();
      const how = kindOf(after) === FILE ? "replaced" : "deleted";
      if (how === "replaced" && !await dropsWork(journal, path, before!, after!)) continue;
      const versions = await journal.versions();
      if (BUILT.test(change.path) && !versions.committed(path)) continue;
      if (keepers.some((commit) => versions.committed(path, commit))) continue;
      if (await wasOwnWork(journal, step, change) || await wasLostEarlier(journal, step, change, deadline)) continue;
      if (losses.push({ path, how, isHeld: !!before!.held }) >= MAX_LOSSES) return losses;
    }
  }
  return losses;
}

/** The stashes that one call's steps dropped and did not apply, unless they held only its session's work. */
export async function lostStashes(journal: Journal, steps: Step[]): Promise<string[]> {
  const mayHaveApplied = ({ git, changes }: Step) =>
    git?.commits || git?.stashes?.made.length || changes.some(({ after }) => after?.held === "journal");
  const dropped = steps.some(mayHaveApplied) ? [] : steps.flatMap(({ git }) => git?.stashes?.dropped ?? []);
  const lost: string[] = [];
  for (const id of dropped) {
    const making = journal.steps({ session: steps[0].session! }).find(({ git }) => git?.stashes?.made.includes(id));
    const own = await Promise.all(making?.changes.map((change) => wasOwnWork(journal, making, change)) ?? [false]);
    if (own.includes(false)) lost.push(id);
  }
  return lost;
}

/** Whether all that a step found unsaved in a file was its own session's work. */
async function wasOwnWork(journal: Journal, step: Step, change: PathChange): Promise<boolean> {
  if (!change.before) return true;
  const { authorship } = await import("../../../lib/journal/ownership.ts");
  const isOwn = (one: Step) => one.session === step.session, end = journal.steps().indexOf(step);
  return (await authorship(journal, isOwn, journal.pathOf(step, change), change.before, end)).own;
}

/** Whether a program of the same session has already replaced the file, and nobody else has changed it since. */
async function wasLostEarlier(
  journal: Journal,
  step: Step,
  { path }: PathChange,
  deadline: Deadline,
): Promise<boolean> {
  const earlier = journal.steps().filter(({ tree, time }) => tree === step.tree && time < step.time)
    .flatMap((one) => one.changes.filter((change) => change.path === path).map((change) => ({ ...one, ...change })));
  for (const { by, session, predicted, before, after } of earlier.slice(-MAX_EARLIER).reverse()) {
    if (by !== "agent" || session !== step.session || kindOf(before) !== FILE || kindOf(after) !== FILE) break;
    deadline();
    if (!predicted && await dropsWork(journal, journal.pathOf(step, { path }), before!, after!)) return true;
  }
  return false;
}

/** Of the ignored files that are saved just in case, such as a `.csv`, a run or a cleanup may rightly remove any. */
function mayBeOutput(path: string): boolean {
  return !path.split("/").some((_, at, names) => isHandMade(names.slice(at).join("/")));
}

/** Most edits are told by their own two versions, so git is asked last. */
async function dropsWork(journal: Journal, path: string, before: Version, after: Version): Promise<boolean> {
  if (after.held === "git") return true;
  const [old, now] = [await journal.content(path, before), await journal.content(path, after)];
  const hasShrunk = after.size * 2 < before.size;
  if (!old || !now) return hasShrunk;
  const [oldText, text] = [old, now].map(decodeText);
  if (oldText.includes("\0")) return hasShrunk || old.subarray(0, SIGNATURE_BYTES).some((byte, at) => byte !== now[at]);
  const had = countWords(oldText), dropped = without(had, countWords(text));
  if (!dropped.size) return false;

  const committed = (await journal.versions()).committed(path), base = committed && decodeText(committed);
  if (text === base) return true;
  const unsaved = without(had, countWords(base ?? "")), lost = total(unsaved) - total(without(unsaved, dropped));
  return lost * 2 > total(unsaved) && (lost > FEW_WORDS || total(dropped) * 2 > total(had));
}

function countWords(text: string): Counts {
  const counts: Counts = new Map();
  // Any other script's characters count as letters, since Unicode's classes take milliseconds to compile.
  for (const word of text.match(/[A-Za-z\d\u00c0-\u1fff\u3040-\ufdff]+/g) ?? []) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

function without(all: Counts, others: Counts): Counts {
  const rest: Counts = new Map();
  for (const [word, count] of all) if (count > (others.get(word) ?? 0)) rest.set(word, count - (others.get(word) ?? 0));
  return rest;
}

function total(counts: Counts): number {
  return counts.values().reduce((sum, count) => sum + count, 0);
}
