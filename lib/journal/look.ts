import { ifVisible, infoOf } from "../base/files.ts";
import type { FileStat } from "../git/look_ahead.ts";
import { absolute, type Entry, entryOf, FLAG, isOutside, isRacy, modeOf, sameStat, versionOf } from "./entry.ts";
import type { FileList } from "./file_list.ts";
import type { Repositories, WatchOptions } from "./repositories.ts";
import { FILE, FOLDER, kindOf, sameVersion } from "./step.ts";

/** A path whose stat data does not show it unchanged. */
export interface Sighting {
  before?: Entry;
  /** Without its content's id. */
  after?: Entry;
  /** It was there before, and the journal only now begins to watch it. */
  isFirst?: boolean;
}

/** Whether a sighting, once its content is known, is more than new stat data or the start of a watch. */
export function isChange({ before, after, isFirst }: Sighting): boolean {
  return !isFirst && !sameVersion(versionOf(before), versionOf(after));
}

/** Git's and gatekit's own folders and drafts, which are neither watched nor restored. */
export const NEVER_WATCHED: RegExp = /(?:^|\/)\.(?:git|gatekit|gatekit-undo\.tmp)(?:\/|$)/i;

/** From this many entries on, a second thread saves more than it costs to start. */
const MANY_FILES = 20_000;
/** No more folders are listed once one look has found this much that is ignored or outside the tree. */
const MAX_EXTRA = 2000;
/** Nor any outside the tree after this time, as a call that names a whole disk is about to be denied anyway. */
const OUTSIDE_MS = 1000;

/** One comparison of a tree with its list, by stat data alone. */
export class Look {
  readonly seen = new Map<string, Sighting>();
  /** When it began, in milliseconds since 1970. */
  readonly time = Date.now();
  /** Time ran out with folders left to list. The next look goes on with them. */
  isUnfinished = false;
  /** The folders to list. */
  readonly #folders: string[] = [];
  #extra = 0;
  #repositories?: Repositories;

  /** `until` is on the monotonic clock. */
  constructor(
    readonly root: string,
    readonly list: FileList,
    readonly until: number,
    readonly options: WatchOptions,
  ) {}

  /** Git's side of the tree. */
  async git(): Promise<Repositories> {
    return this.#repositories ??= new (await import("./repositories.ts")).Repositories(this.root, this.options);
  }

  /** Whether git's reader is loaded, so that asking it more costs little. */
  get hasAskedGit(): boolean {
    return !!this.#repositories;
  }

  /** Has it decided anew who holds some files, since a commit of them was made or may be gone. */
  reconsider(entries: Entry[]): void {
    for (const entry of entries.filter((one) => versionOf(one) && kindOf(one) !== FOLDER)) {
      const seen = this.seen.get(entry.path), bare = { ...entry, flags: entry.flags & ~(FLAG.inGit | FLAG.stored) };
      if (!seen) this.seen.set(entry.path, { after: bare, isFirst: true });
      else if (seen.after && sameStat(entry, seen.after)) seen.before = bare;
    }
  }

  /** Looks at every entry. False when time ran out. */
  async atEverything(): Promise<boolean> {
    const { list, root } = this, { rows } = list;
    using ahead = rows >= MANY_FILES && navigator.hardwareConcurrency > 1
      ? new (await import("../git/look_ahead.ts")).LookAhead(
        root,
        Array.from({ length: rows }, (_, row) => list.pathAt(row)),
      )
      : undefined;
    for (let row = 0; row < rows; row++) {
      if (row % 256 === 255 && performance.now() > this.until) return false;
      const path = list.pathAt(row);
      if (!list.watches(row, path)) continue;
      const info = ahead?.take(row) ?? statOf(`${root}/${path}`);
      if (info === undefined || (info && !list.matches(row, info))) this.#compare(list.get(path)!, info);
    }
    for (const entry of list.recent()) this.#check(entry);
    if (!list.get("")) this.#add("", 0, true);
    return true;
  }

  /** Looks at some paths, and if `deep` at all beneath them. With `isFirst`, one that the list lacks was there before. */
  async atPaths(paths: readonly string[], isFirst: boolean, deep = true): Promise<void> {
    for (const path of paths.filter((path) => !NEVER_WATCHED.test(path))) {
      // A call makes the folders on the way too.
      const steps = isOutside(path) ? [] : [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
      for (const step of [...steps, path]) {
        const known = this.list.get(step);
        if (this.seen.has(step) || (known && step !== path)) continue;
        if (known && !(known.flags & FLAG.skipped)) {
          this.#check(known);
          if (deep && kindOf(known) === FOLDER) this.list.beneath(step).forEach((entry) => this.#check(entry));
          continue;
        }
        const info = statOf(absolute(this.root, step));
        // Of what a call makes outside the tree, a file is recorded, and a folder may be as large as a clone.
        if (!info || (!isFirst && isOutside(step) && info.isDirectory)) continue;
        const flags = step ? (await this.git()).flagsOf(step, info.isDirectory, step === path) : 0;
        this.#add(step, flags, isFirst || !!known, deep && step === path);
      }
    }
  }

  /** Decides anew what is watched, as ignore rules may have changed. What was skipped so far is not new. */
  async atSkipped(): Promise<void> {
    for (const { path, flags, mode } of this.list.where(({ flags }) => flags & FLAG.skipped)) {
      if (this.seen.has(path) || flags & FLAG.unsaveable) continue;
      const now = (await this.git()).flagsOf(path, kindOf({ mode }) === FOLDER);
      if (!(now & FLAG.skipped)) this.#add(path, now, true);
    }
  }

  /** Lists the folders that have changed, nearest to the top first, and the new ones in them. */
  async listFolders(): Promise<void> {
    for (const folder of this.#folders.splice(0)) {
      const { after } = this.seen.get(folder)!;
      if (!after) continue;
      if (performance.now() <= this.until) await this.#list(after);
      else this.isUnfinished = true, after.flags |= FLAG.racy;
    }
    if (this.#folders.length) await this.listFolders();
  }

  async #list(folder: Entry): Promise<void> {
    const found = ifVisible(() => [...Deno.readDirSync(absolute(this.root, folder.path))]);
    if (!found) return;
    const isFirst = !!(folder.flags & FLAG.unlisted), isNew = !this.list.get(folder.path);
    folder.flags &= ~(FLAG.unlisted | (isRacy(folder, this.time) ? 0 : FLAG.racy));
    if (isNew && folder.path && await this.#skips(folder, found.map(({ name }) => name))) return;
    const prefix = folder.path && `${folder.path}/`;
    const known = new Map(isNew && isFirst ? [] : this.list.childrenOf(folder.path).map((one) => [one.path, one]));
    for (const { name, isDirectory } of found) {
      const path = prefix + name, entry = known.get(path) ?? (isFirst ? this.list.get(path) : undefined);
      known.delete(path);
      const isStale = entry && entry.flags & FLAG.skipped && isDirectory !== (kindOf(entry) === FOLDER);
      if ((entry && !isStale) || this.seen.has(path) || NEVER_WATCHED.test(name)) continue;
      const flags = (this.#repositories ?? await this.git()).flagsOf(path, isDirectory);
      this.#add(path, flags, isFirst);
      // Deno can list a name that is not UTF-8, but has no way to spell it.
      if (name.includes("\ufffd") && !this.seen.has(path) && !(flags & FLAG.skipped)) {
        const mode = isDirectory ? FOLDER : FILE;
        this.seen.set(path, { after: { ...folder, path, mode, flags: FLAG.skipped | FLAG.unsaveable } });
      }
    }
    // Where letter case does not matter, the old name of a renamed file still has stat data.
    for (const entry of known.values()) this.#compare(entry, undefined);
  }

  async #skips(folder: Entry, names: string[]): Promise<boolean> {
    const git = await this.git(), isAway = isOutside(folder.path), isTracked = git.isTracked(folder.path);
    const isExtra = !isTracked && (isAway || folder.flags & FLAG.ignored);
    const isCrowded = (isExtra && this.#extra + names.length > MAX_EXTRA) ||
      (isAway && Date.now() - this.time > OUTSIDE_MS);
    const isCache = !isTracked && (await import("./worth.ts")).isCacheFolder((name) => names.includes(name));
    if (!isCrowded && !isCache) return this.#extra += isExtra ? names.length : 0, false;
    const holdsWork = !isCache && (isAway || git.holdsData(folder.path));
    folder.flags |= FLAG.skipped | (holdsWork ? FLAG.unsaveable : 0);
    return true;
  }

  #check(entry: Entry): void {
    if (entry.flags & FLAG.skipped || this.seen.has(entry.path)) return;
    const info = statOf(absolute(this.root, entry.path));
    if (info !== null) this.#compare(entry, info);
  }

  #compare(before: Entry, info: FileStat | undefined): void {
    const { path } = before, flags = before.flags & (FLAG.ignored | FLAG.unlisted);
    if (this.seen.has(path) && info) return;
    const after = info && modeOf(info) ? entryOf(path, info, this.time, flags) : undefined;
    const wasFolder = kindOf(before) === FOLDER, isFolder = kindOf(after) === FOLDER;
    if (after && !(before.flags & (FLAG.racy | FLAG.unlisted)) && sameStat(before, after)) return;
    const isKnownGone = this.seen.has(path) && !this.seen.get(path)!.after;
    this.seen.set(path, { before, after });
    // Until it is listed, a folder's stat data must not pass for that of its list.
    if (isFolder) this.#folders.push(path), after!.flags |= FLAG.racy;
    // A symlink in place of a folder leads to files that are not the tree's.
    else if (wasFolder && !isKnownGone) {
      for (const entry of this.list.beneath(path)) this.seen.set(entry.path, { before: entry });
    }
  }

  #add(path: string, flags: number, isFirst: boolean, lists = true): void {
    const info = statOf(absolute(this.root, path));
    if (!info || !modeOf(info)) return;
    const isWatchedFolder = info.isDirectory && !(flags & FLAG.skipped);
    // A folder that is not listed now is listed by the next look at everything.
    if (isWatchedFolder) flags |= isFirst ? FLAG.unlisted : lists ? 0 : FLAG.racy;
    this.seen.set(path, { after: entryOf(path, info, this.time, flags), isFirst });
    if (isWatchedFolder && lists) this.#folders.push(path);
  }
}

/** Undefined when nothing is there, and null when this user may not look, which says nothing of the file. */
function statOf(path: string): FileStat | undefined | null {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return null;
    return infoOf(path);
  }
}
