// Tells a loss of someone's unsaved work from an ordinary edit by a formatter, a codemod or a test run.
import type { Deadline } from "../../../lib/base/errors.ts";
import { decodeText } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import { authorship } from "../../../lib/journal/ownership.ts";
import { FILE, kindOf, sameContent, type Step, type Version } from "../../../lib/journal/step.ts";
import { isLockFile, isToolMade } from "../../../lib/journal/worth.ts";

/** A file whose unsaved content is gone. */
export interface Loss {
  path: string;
  how: "deleted" | "replaced";
  /** The journal has a copy. */
  isHeld: boolean;
}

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
      deadline();
      const versions = await journal.versions(), committed = versions.committed(path);
      if (!committed && BUILT.test(change.path)) continue;
      const how = kindOf(after) === FILE ? "replaced" : "deleted";
      if (how === "replaced" && !await dropsWork(journal, path, before!, after!, committed)) continue;
      const isOwn = (one: Step) => one.session === step.session;
      if ((await authorship(journal, isOwn, path, before!, journal.steps().indexOf(step))).own) continue;
      if (losses.push({ path, how, isHeld: !!before!.held }) >= MAX_LOSSES) return losses;
    }
  }
  return losses;
}

async function dropsWork(
  journal: Journal,
  path: string,
  before: Version,
  after: Version,
  committed?: Uint8Array,
): Promise<boolean> {
  const versions = await journal.versions();
  const [old, now] = [await versions.content(path, before), await versions.content(path, after)];
  const hasShrunk = after.size * 2 < before.size;
  if (!old || !now) return hasShrunk;
  const [oldText, text, base] = [old, now, committed ?? new Uint8Array()].map(decodeText);
  if (oldText.includes("\0")) return hasShrunk || old.subarray(0, SIGNATURE_BYTES).some((byte, at) => byte !== now[at]);
  if (committed && text === base) return true;

  const [had, has, saved] = [oldText, text, base].map(countWords);
  let unsaved = 0, lost = 0, total = 0, dropped = 0;
  for (const [word, count] of had) {
    const own = Math.max(0, count - (saved.get(word) ?? 0)), missing = Math.max(0, count - (has.get(word) ?? 0));
    unsaved += own, lost += Math.min(own, missing), total += count, dropped += missing;
  }
  return lost * 2 > unsaved && (lost > FEW_WORDS || dropped * 2 > total);
}

function countWords(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of text.match(/[\p{L}\p{N}]+/gu) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
