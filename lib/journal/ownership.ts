import type { Checkpoint } from "./checkpoint.ts";
import { isStored } from "./content.ts";
import type { Journal } from "./journal.ts";
import { onDisk } from "./on_disk.ts";
import { fileOnly, type PathChange, sameContent, type Step, type Version } from "./step.ts";

/** Whose the unsaved content of a file is. */
export interface Ownership {
  /** All of it that no commit holds is the session's work, also after commits, formatters, moves and copies. */
  own: boolean;
  /** The journal or git has the present content, so that its loss could be taken back. */
  held: boolean;
  /** Each change was foreseen or was one of layout. If not, a person's save while a program ran may be among them. */
  sure: boolean;
}

/** Unrelated files often have the same content of up to so many bytes, such as `[]` and a line break. */
const COMMON_SIZE = 4;

/** One change in the order of the log, with its absolute path. */
interface Move extends PathChange {
  at: number;
  step: Step;
}

/** Each journal's changes by the content that they put in and that they took out. */
const indexes = new WeakMap<Journal, Record<"putIn" | "takenOut", Map<string | undefined, Move[]>>>();

function indexOf(journal: Journal): Record<"putIn" | "takenOut", Map<string | undefined, Move[]>> {
  if (!indexes.has(journal)) {
    const moves = journal.steps().flatMap((step, at) =>
      step.changes.filter(({ before, after }) => !sameContent(before, after))
        .map((change) => ({ ...change, path: journal.pathOf(step, change), at, step }))
    );
    const [putIn, takenOut] = (["after", "before"] as const).map((side) => Map.groupBy(moves, (one) => one[side]?.id));
    indexes.set(journal, { putIn, takenOut });
  }
  return indexes.get(journal)!;
}

/** Whose a file on disk is. */
export async function ownershipOf(
  journal: Journal,
  session: string,
  path: string,
  checkpoint?: Checkpoint,
): Promise<Ownership> {
  const version = await onDisk(path, checkpoint?.tree.git?.digits);
  if (!version || version.bytes?.length === 0) return { own: true, held: true, sure: true };
  if (!version.bytes) return { own: false, held: false, sure: true };
  const held = checkpoint?.fresh.has(version.id) || isStored(journal.project.store, version) ||
    await (await journal.versions()).isCommitted(path, version);
  // A file that is too large to save was not read either.
  const known = indexOf(journal).putIn.has(version.standIn) ? { ...version, id: version.standIn } : version;
  return { ...await authorship(journal, (step) => step.session === session && !!session, path, known), held };
}

/**
 * Follows a version back through the steps before `end`, until it comes to a commit or to nothing. It is `own` if each
 * step on the way is the agent's and passes `isOwn`. With a `base`, no other commit ends the way.
 */
export async function authorship(
  journal: Journal,
  isOwn: (step: Step) => boolean,
  path: string,
  version: Version,
  end = Infinity,
  base?: string,
): Promise<Omit<Ownership, "held">> {
  const { putIn, takenOut } = indexOf(journal), versions = await journal.versions();
  const pending: [path: string, Version | undefined, end: number][] = [[path, version, end]],
    followed = new Set<Move>();
  let sure = true;
  for (const [path, version, end] of pending) {
    if (!fileOnly(version)?.size || (!base && version!.held === "git")) continue;
    if (await versions.isCommitted(path, version!, base)) continue;
    const move = putIn.get(version!.id)?.findLast((one) => one.at < end && one.path === path);
    if (!move || (move.step.by !== "gatekit" && !(move.step.by === "agent" && isOwn(move.step)))) {
      return { own: false, sure: true };
    }
    // If the host refused the call, the change was a person's, unless it made the very file that the call named.
    const { id, early } = move.step, isShown = move.predicted && !move.before;
    if (early && !isShown && !journal.steps().some((step) => step.id === id && !step.early)) {
      return { own: false, sure: true };
    }
    if (followed.has(move)) continue;
    followed.add(move);
    // Content that was somewhere before, as after a move, a stash or a rewind, is whose it was there.
    const origin = takenOut.get(version!.id)?.findLast((one) => one.at <= move.at);
    const isChance = origin && origin.at < move.at && !move.restored && fileOnly(version)!.size <= COMMON_SIZE;
    if (origin && !isChance) pending.push([origin.path, origin.before, origin.at]);
    else if (move.restored || move.step.by === "gatekit") return { own: false, sure: true };
    else {
      sure &&= !!(move.predicted || move.layout);
      pending.push([path, move.before, move.at]);
      for (const source of move.sources ?? []) {
        const from = journal.pathOf(move.step, source), now = await onDisk(from, source.version.id.length);
        if (now?.id !== source.version.id) pending.push([from, source.version, move.at]);
      }
    }
  }
  return { own: true, sure };
}
