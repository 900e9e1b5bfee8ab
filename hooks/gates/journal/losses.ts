// Tells a loss of someone's unsaved work from an ordinary edit by a formatter, a codemod or a test run.
import type { Deadline } from "../../../lib/base/errors.ts";
import { decodeText } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import { FILE, kindOf, sameContent, type Step, type Version } from "../../../lib/journal/step.ts";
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

/** The losses in one call's steps that it did not announce. */
export async function lossesIn(journal: Journal, steps: Step[], deadline: Deadline): Promise<Loss[]> {
  // A stash or a commit keeps what left the files.
  if (steps.some(({ git }) => git?.stashes?.made.length || (git?.commits && git.head))) return [];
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
      if (BUILT.test(change.path) && !(await journal.versions()).committed(path)) continue;
      const { authorship } = await import("../../../lib/journal/ownership.ts");
      const isOwn = (one: Step) => one.session === step.session;
      if ((await authorship(journal, isOwn, path, before!, journal.steps().indexOf(step))).own) continue;
      if (losses.push({ path, how, isHeld: !!before!.held }) >= MAX_LOSSES) return losses;
    }
  }
  return losses;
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
