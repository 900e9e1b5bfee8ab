import { ifVisible } from "../base/files.ts";
import type { Store } from "../ledger/store.ts";
import { type Bytes, bytesAt, contentId, isStored } from "./content.ts";
import { absolute, covers, type Entry, FLAG, isUnheld, sameStat, standInId } from "./entry.ts";
import { diskSize, type Limits, MEGABYTE } from "./limits.ts";
import type { Look, Sighting } from "./look.ts";
import { FOLDER, kindOf } from "./step.ts";

/** Up to this much, storing content costs less than asking git whether it has a copy. */
const FEW_FILES = 16, FEW_BYTES = 256_000;
/** Unsaved files get this long even when a large tree's clean files have used up the look's time. */
const LEAST_READING_MS = 1000;
const HELD = FLAG.inGit | FLAG.stored;

/** What `identify` needs besides the look. */
export interface Identifying {
  store: Store;
  limits: Limits;
  /** How many digits the tree's ids have. */
  digits: number;
  /** Paths that a call is about to overwrite or delete. They come first. */
  atRisk: readonly string[];
  /** Try again to save what there was no room for. */
  retries: boolean;
}

/** Gives each file that a look has seen its id and its holder, smallest first. Returns the content to store, by id. */
export async function identify(look: Look, given: Identifying): Promise<Map<string, Bytes>> {
  const { store, limits, digits, atRisk, retries } = given, maxFileBytes = limits.maxFileMegabytes * MEGABYTE;
  const named = new Set(atRisk), folders = atRisk.filter((path) => kindOf(entryAt(look, path)) === FOLDER);
  const isAtRisk = ({ path }: Entry) => named.has(path) || folders.some((folder) => covers(folder, path));
  const room = new Room(look, limits), unheld = retries || atRisk.length ? look.list.where(isUnheld) : [];
  for (const entry of unheld.filter((one) => (retries || isAtRisk(one)) && room.fits(one.size, isAtRisk(one)))) {
    if (!look.seen.has(entry.path)) look.seen.set(entry.path, { before: entry, after: { ...entry } });
  }
  const files = [...look.seen.values()].filter((one): one is Sighting & { after: Entry } =>
    !!one.after && kindOf(one.after) !== FOLDER && !(one.after.flags & FLAG.skipped)
  );
  const fresh = new Map<string, Bytes>();
  if (!files.length) return fresh;

  const changed = files.filter(({ before, after }) => !before || !sameStat(before, after));
  const asksGit = look.hasAskedGit || changed.length > FEW_FILES || changed.some(({ before }) => !before) ||
    changed.reduce((sum, { after }) => sum + after.size, 0) > FEW_BYTES;
  const git = asksGit ? await look.git() : undefined;
  const unread = files.filter(({ before, after }) => {
    // Stat data that was racy for the journal is no better for git.
    const blob = before && sameStat(before, after) ? undefined : git?.cleanBlob(after);
    if (blob) after.id = blob, after.flags |= FLAG.inGit;
    return !blob;
  });

  const until = Math.max(look.until, performance.now() + LEAST_READING_MS);
  const bySize = Map.groupBy(unread.sort((a, b) => a.after.size - b.after.size), ({ after }) => isAtRisk(after));
  for (const { before, after } of [...bySize.get(true) ?? [], ...bySize.get(false) ?? []]) {
    const isAsItWas = before && sameStat(before, after);
    const fits = room.fits(after.size, isAtRisk(after));
    // Without room, reading a file is of use only if it may be one that is held already.
    const mayBeHeld = after.size <= maxFileBytes && (before ? before.flags & HELD : git?.isTracked(after.path));
    const isReadable = (fits || mayBeHeld) && (performance.now() <= until || isAtRisk(after));
    const bytes = isReadable ? ifVisible(() => bytesAt(absolute(look.root, after.path), after)) : undefined;
    if (!bytes) {
      after.id = isAsItWas ? before.id : standInId(after);
      if (isAsItWas) after.flags |= before.flags & HELD;
      continue;
    }
    after.id = await contentId(bytes, before && before.id[0] !== "?" && before.id.length || digits);
    after.size = bytes.length;
    if (isAsItWas && before.id[0] === "?") before.id = after.id;
    if (before && before.flags & HELD && await isSame(before, after, look)) {
      after.id = before.id, after.flags |= before.flags & HELD;
    } else if (git?.isCommitted(after.path, after.id)) after.flags |= FLAG.inGit;
    else if (fresh.has(after.id) || isStored(store, after)) after.flags |= FLAG.stored;
    else if (fits) {
      room.take(after.size);
      fresh.set(after.id, bytes);
      after.flags |= FLAG.stored;
    }
  }
  return fresh;
}

function entryAt({ seen, list }: Look, path: string): Entry | undefined {
  return seen.get(path)?.after ?? list.get(path);
}

/** A clean file goes by its blob's id, which is not that of its bytes where git converts them. */
async function isSame(before: Entry, after: Entry, look: Look): Promise<boolean> {
  if (before.size !== after.size || kindOf(before) !== kindOf(after)) return false;
  return before.id === after.id ||
    (!!(before.flags & FLAG.inGit) && (await look.git()).convertsTo(after.path, before.id));
}

/** What one checkpoint may still store. */
class Room {
  #present?: number;
  #added = 0;
  #files = 0;

  constructor(readonly look: Look, readonly limits: Limits) {}

  /** The present versions take at most half of the budget, and leave the rest to history and to what is at risk. */
  fits(size: number, isAtRisk: boolean): boolean {
    const { look: { list, seen }, limits: { maxMegabytes, maxFileMegabytes, maxFiles } } = this;
    if (size > maxFileMegabytes * MEGABYTE || this.#files >= maxFiles) return false;
    this.#present ??= list.where(({ flags }) => flags & FLAG.stored).filter(({ path }) => !seen.has(path))
      .reduce((sum, entry) => sum + diskSize(entry.size), 0);
    const total = maxMegabytes * MEGABYTE;
    return this.#added + diskSize(size) <=
      (isAtRisk ? Math.min(total / 2, total - this.#present) : total / 2 - this.#present);
  }

  take(size: number): void {
    this.#added += diskSize(size);
    this.#files++;
  }
}
