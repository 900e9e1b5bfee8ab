// What the journal asks of git. It is loaded only when a look finds a new name or much new content.
import { ifVisible } from "../base/files.ts";
import { basename, dirname, isWithin, relativeTo } from "../base/path.ts";
import { Attributes } from "../git/attributes.ts";
import { IgnoreRules } from "../git/ignore.ts";
import { repoAt } from "../git/locate.ts";
import { Scope } from "../git/paths.ts";
import { Repo } from "../git/repo.ts";
import { stagedChanges } from "../git/status.ts";
import { UnreadableRepo } from "../git/unreadable.ts";
import { absolute, covers, type Entry, FLAG, isOutside } from "./entry.ts";
import { ignoredPart, isHandMade, isOutputFolder, isToolMade, mayBeHandMade } from "./worth.ts";

/** Tools make these, but a person may want one back, and expects a rewind to remove one. */
const READ_BY_PEOPLE = /\.(log|out|orig|rej)$/;
/** Up to this many files, each is looked up in HEAD. Past it, the index is compared with HEAD at once. */
const FEW = 50;

/** Runs a read of a repository. One that gatekit cannot read holds nothing, as far as the journal knows. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return ifVisible(read);
  } catch (error) {
    if (error instanceof UnreadableRepo) return undefined;
    throw error;
  }
}

/** One repository, or a folder outside any. */
class Place {
  readonly rules: IgnoreRules;
  readonly index?: Repo["index"];
  /** Its commits would outlast its files. Deleting a nested repository with no remote takes both at once. */
  readonly keepsCopies: boolean;
  readonly #attributes?: Attributes;
  #staged?: Set<string>;
  #lookups = 0;

  /** `isNested` when it lies within the tree that is watched. */
  constructor(readonly root: string, readonly repo?: Repo, isNested = false) {
    const hasRemote = () => ifReadable(() => repo!.config.keys().some((key) => key.startsWith("remote.")));
    this.keepsCopies = !!repo && !(isNested && isWithin(root, repo.commonDir) && !hasRemote());
    this.rules = ifReadable(() => repo?.ignoreRules) ?? new IgnoreRules([], false, root);
    this.index = ifReadable(() => repo?.index);
    this.#attributes = ifReadable(() => repo && new Attributes(repo, repo.config));
  }

  /** What is only staged has no commit that would keep git from pruning it. */
  isStaged(path: string): boolean {
    const repo = this.repo!,
      changes = (scope: Scope) => ifReadable(() => stagedChanges(repo, repo.tree("HEAD"), scope));
    if (++this.#lookups <= FEW) return !!changes(new Scope([path]))?.length;
    return (this.#staged ??= new Set(changes(new Scope())?.map(({ path }) => path))).has(path);
  }

  /** Whether a file is its blob, but for line endings or Git LFS, which the journal can put back. */
  isPlain(path: string): boolean {
    const values = this.#attributes?.of(path), filter = values?.get("filter");
    return !!values && (!filter || filter === "lfs") && !values.get("ident") && !values.get("working-tree-encoding");
  }
}

/** What decides which files are watched, besides the tree itself. */
export interface WatchOptions {
  /** The user's home folder, for the global ignore rules. */
  home?: string;
  /** Paths that are watched even if git ignores them, with all beneath. */
  guarded?: readonly string[];
}

/** The repositories in and around one tree. */
export class Repositories {
  readonly #places = new Map<string, Place>();
  readonly #top: Place;

  constructor(readonly root: string, readonly options: WatchOptions) {
    const location = repoAt(root), { home } = options;
    this.#places.set(root, this.#top = new Place(root, location && new Repo(location, { home })));
  }

  /** The tree's own repository. */
  get repo(): Repo | undefined {
    return this.#top.repo;
  }

  /** The flags `ignored` and `skipped` of a path. One that a call names is watched unless it is build output. */
  flagsOf(path: string, isFolder: boolean, isNamed = false): number {
    const [{ index, rules }, name] = this.#locate(path);
    if (isFolder && this.#isOtherWorktree(path, name, index)) return FLAG.skipped;
    if (index?.get(name) || (isFolder && index?.hasBeneath(name))) return 0;
    const ignored = rules.ignores(name, isFolder);
    if (ignored && this.options.guarded?.some((base) => covers(base, path) || covers(path, base))) return FLAG.ignored;
    const isReadByPeople = !ignored && !isFolder && READ_BY_PEOPLE.test(name) && !isToolMade(dirname(`/${name}`));
    if (isToolMade(name) && !isReadByPeople) return FLAG.skipped;
    if (!ignored) return 0;
    const part = ignoredPart(name, rules), folders = part.split("/").slice(0, isFolder ? undefined : -1);
    const isWatched = !folders.some(isOutputFolder) &&
      (isFolder ? !repoAt(absolute(this.root, path)) : isNamed || mayBeHandMade(part));
    return isWatched ? FLAG.ignored : FLAG.ignored | FLAG.skipped;
  }

  /** Whether an ignored folder is one that people or an application fill. */
  holdsData(folder: string): boolean {
    const [{ rules }, name] = this.#locate(folder);
    return isHandMade(`${ignoredPart(name, rules)}/file`);
  }

  /** The blob that HEAD has for a file, if the index's stat data shows that the file is that blob. */
  cleanBlob({ path, size, modified, changed, inode }: Entry): string | undefined {
    const [place, name] = this.#locate(path), known = place.index?.get(name);
    const isClean = known && !known.stage && !known.intentToAdd && known.size > 0 && known.size === size % 2 ** 32 &&
      known.modified === modified && modified < place.index!.written &&
      (Deno.build.os === "windows" || (known.changed * 1000 === changed && known.inode === inode % 2 ** 32));
    return isClean && place.keepsCopies && place.isPlain(name) && !place.isStaged(name) ? known.id : undefined;
  }

  /** Whether the index has this file, or one beneath this folder. */
  isTracked(path: string): boolean {
    const [{ index }, name] = this.#locate(path);
    return !!index?.get(name) || !!index?.hasBeneath(name) || (isOutside(path) && !!repoAt(path));
  }

  /** Whether HEAD has this blob at this path. */
  isCommitted(path: string, id: string): boolean {
    const [place, name] = this.#locate(path), known = place.index?.get(name);
    return place.keepsCopies && known?.id === id && !known.stage && !known.intentToAdd && !place.isStaged(name);
  }

  /** Whether git would store the file as this blob, once it has converted it. */
  convertsTo(path: string, id: string): boolean {
    const [{ repo, index }, name] = this.#locate(path), known = index?.get(name);
    // Without a size, the index's stat data is not believed.
    return ifReadable(() => repo?.workTree.version(name, known && { ...known, size: 0 })?.id) === id;
  }

  #isOtherWorktree(path: string, name: string, index?: Repo["index"]): boolean {
    if (!this.repo || isOutside(path) || index?.hasBeneath(name)) return false;
    return repoAt(absolute(this.root, path))?.commonDir === this.repo.commonDir;
  }

  #locate(path: string): [Place, name: string] {
    const file = absolute(this.root, path), place = this.#placeOf(dirname(file));
    if (place === this.#top && !isOutside(path)) return [place, path];
    // A call has named the way to a file outside any tree, so the folders on it say nothing of its worth.
    return [place, place.repo ? relativeTo(place.root, file) : basename(file)];
  }

  #placeOf(folder: string): Place {
    let place = this.#places.get(folder);
    if (!place) {
      const above = basename(folder) ? this.#placeOf(dirname(folder)) : undefined;
      const isTracked = above?.index?.hasBeneath(relativeTo(above.root, folder));
      const location = isTracked ? undefined : repoAt(folder);
      place = location
        ? new Place(folder, new Repo(location, { home: this.options.home }), isWithin(this.root, folder))
        : above ?? new Place(folder);
      this.#places.set(folder, place);
    }
    return place;
  }
}
