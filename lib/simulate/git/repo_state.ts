import { isWithin, resolvePath } from "../../base/path.ts";
import { comparePaths, MODE, Scope } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import { unstagedChanges } from "../../git/status.ts";
import type { Untracked } from "../../git/work_tree.ts";
import { type Content, type Disk, same } from "../disk.ts";
import { Graph } from "./graph.ts";
import { INDEX, Snapshot, sorted } from "./snapshot.ts";

/** An answer about the whole tree. The next starts from it, or each of many `git add -A` would go over all before it. */
interface Answer {
  paths: string[];
  index: Snapshot;
  time: number;
}

/** One working tree at some point in a call: the stored repository with what earlier actions did to it. */
export class RepoState {
  readonly graph: Graph;
  readonly storedIndex: Snapshot;
  index: Snapshot;
  /** Paths whose staged version was discarded together with the file, and whether the call named them. */
  readonly discarded: Map<string, boolean> = new Map();
  /** Commits were turned back into changes, so the files that they held rest on the working tree. */
  uncommitted = false;
  /** What the call wipes of git's own safety net. */
  readonly expired: Set<"reflog" | "objects"> = new Set();
  #modified?: Answer;
  #untracked?: Answer;

  /** `repo` is the repository as it is before the call. */
  constructor(readonly repo: Repo, readonly disk: Disk) {
    this.graph = new Graph(repo);
    this.index = this.storedIndex = new Snapshot(repo, INDEX);
  }

  /** The files of the commit that is checked out. */
  get committed(): Snapshot {
    return this.graph.filesOf(this.graph.head);
  }

  absolute(path: string): string {
    return resolvePath(this.repo.root, path);
  }

  /** What is on disk at a path of the working tree. */
  working(path: string): Content | undefined {
    const absolute = this.absolute(path), place = this.disk.locate(absolute);
    if (place.kind !== "disk") return place.kind === "file" ? place.content : undefined;
    if (place.path !== absolute) {
      const isFile = this.disk.kind(absolute) === "file";
      return isFile ? { mode: MODE.file, id: `new:${place.path}`, carries: [place.path] } : undefined;
    }
    const version = this.repo.workTree.version(path);
    return version && { mode: version.mode, id: version.id, carries: [absolute] };
  }

  /** The files on disk at and beneath a path of the working tree. */
  filesAt(path: string): string[] {
    return Array.from(this.disk.filesAt(this.absolute(path)), (file) => this.repo.relative(file));
  }

  isConflicted(path: string): boolean {
    return this.index.base === INDEX && !this.index.changes.has(path) && !!this.repo.index.get(path)?.stage;
  }

  /** The tracked paths in scope whose file differs from the index, or is in conflict. */
  modified(scope: Scope): string[] {
    const last = startingPoint(this.#modified, scope), touched = this.#touched(scope, last);
    const paths = sorted([
      ...last?.paths ?? unstagedChanges(this.repo, scope).map(({ path }) => path),
      ...this.index.differences(last?.index ?? this.storedIndex, scope),
      ...touched.length ? this.index.paths(new Scope(touched.map((path) => this.repo.relative(path)))) : [],
    ]).filter((path) =>
      scope.has(path) && this.index.get(path) &&
      (this.isConflicted(path) || !same(this.working(path), this.index.get(path)))
    );
    if (scope.has("")) this.#modified = { paths: [...paths], index: this.index, time: this.disk.time };
    return paths;
  }

  /** What is in scope, on disk and not in the index. Ignored things are included. */
  untracked(scope: Scope): Untracked[] {
    const { repo, disk } = this;
    const stored = repo.workTree.untracked(scope);
    const whole = new Scope(stored.map(({ path }) => path));
    const last = startingPoint(this.#untracked, scope);
    const isLoose = (path: string) => !this.index.get(path) && disk.kind(this.absolute(path));
    const later = sorted([
      ...last?.paths.filter((path) => disk.kind(this.absolute(path)) === "file") ?? [],
      ...this.index.differences(last?.index ?? this.storedIndex, scope),
      ...this.#touched(scope, last).flatMap((path) => this.filesAt(repo.relative(path))),
    ]).filter((path) => scope.has(path) && !whole.has(path) && !/(^|\/)\.git\//.test(path) && isLoose(path));
    if (scope.has("")) this.#untracked = { paths: later, index: this.index, time: disk.time };
    return [
      ...stored.filter(({ path }) => isLoose(path)),
      ...later.map((path): Untracked => ({ path, kind: "file", ignored: repo.ignoreRules.ignores(path, false) })),
    ].sort((a, b) => comparePaths(a.path, b.path));
  }

  /** What a stash changes, with the untracked files that it holds. */
  stashed(id: string): { path: string; before?: Content; after?: Content }[] {
    const [base, , untracked] = this.graph.parentsOf(id);
    return [[base, id], ...untracked ? [[undefined, untracked]] : []].flatMap((pair) => {
      const [from, to] = pair.map((commit) => this.graph.filesOf(commit));
      return from.differences(to).map((path) => ({ path, before: from.get(path), after: to.get(path) }));
    });
  }

  /** The absolute paths in this working tree at or beneath which the call has changed something in scope. */
  #touched(scope: Scope, since?: Answer): string[] {
    const { root } = this.repo, recent = since && this.disk.setSince(since.time);
    if (recent && !recent.some((path) => isWithin(path, root))) return recent.filter((path) => isWithin(root, path));
    return scope.roots.map((root) => this.absolute(root)).flatMap((root) => {
      const place = this.disk.locate(root);
      if (place.kind !== "disk" || place.path !== root) return root;
      return Array.from(this.disk.changesIn(root, { outermost: true }), ([path]) => path);
    });
  }
}

function startingPoint(earlier: Answer | undefined, scope: Scope): Answer | undefined {
  return scope.has("") ? earlier : undefined;
}
