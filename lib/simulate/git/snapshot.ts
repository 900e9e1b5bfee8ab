import { SortedMap } from "../../base/sorted_map.ts";
import { comparePaths, MODE, Scope } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import { stagedChanges } from "../../git/status.ts";
import { diffTrees, entryAt, walkTree } from "../../git/trees.ts";
import { type Content, same } from "../disk.ts";

/** The base of a snapshot that starts from the index as it is before the call. */
export const INDEX = "index";

/** The files of a commit or of the index: a stored tree or the stored index, with what the call changes in it. */
export class Snapshot {
  constructor(
    private readonly repo: Repo,
    /** A tree's id, `INDEX`, or undefined for no files. */
    readonly base?: string,
    readonly changes: SortedMap<Content | undefined> = new SortedMap(),
  ) {}

  get(path: string): Content | undefined {
    if (this.changes.has(path) || !this.base) return this.changes.get(path);
    this.repo.objects.deadline();
    const entry = this.base === INDEX ? this.repo.index.get(path) : entryAt(this.repo.objects, this.base, path);
    return entry?.mode === MODE.tree ? undefined : entry;
  }

  /** The same, with each of `paths` as `source` has it. */
  with(paths: readonly string[], source: (path: string) => Content | undefined): Snapshot {
    const changes = this.changes.copy();
    for (const path of paths) changes.set(path, source(path));
    return new Snapshot(this.repo, this.base, changes);
  }

  /** Every path in scope, in git's order. */
  paths(scope: Scope): string[] {
    const { index, objects } = this.repo;
    const stored = this.base === INDEX
      ? index.within(scope)
      : [...this.base ? walkTree(objects, this.base, ({ path }) => scope.reaches(path)) : []];
    const all = [...stored.map(({ path }) => path), ...this.#changed(scope)];
    return sorted(all).filter((path) => scope.has(path) && (!this.changes.has(path) || this.changes.get(path)));
  }

  /** The paths in scope at which the two differ. */
  differences(other: Snapshot, scope: Scope = new Scope()): string[] {
    const [a, b] = [this.base, other.base];
    const stored = a === b
      ? []
      : a === INDEX || b === INDEX
      ? stagedChanges(this.repo, a === INDEX ? b : a, scope)
      : diffTrees(this.repo.objects, a, b, scope);
    const changed = scope.has("")
      ? this.changes.differences(other.changes)
      : [...this.#changed(scope), ...other.#changed(scope)];
    return sorted([...stored.map(({ path }) => path), ...changed])
      .filter((path) => scope.has(path) && !same(this.get(path), other.get(path)));
  }

  #changed({ roots }: Scope): string[] {
    const { changes } = this;
    return roots.flatMap((root) => [...changes.has(root) ? [root] : [], ...changes.keys(root && `${root}/`)]);
  }
}

/** Paths in git's order, once each. */
export function sorted(paths: Iterable<string>): string[] {
  return [...new Set(paths)].sort(comparePaths);
}
