import type { Deadline } from "../base/errors.ts";
import { lstat, namesIn, readText } from "../base/files.ts";
import { dirname, relativeTo, resolvePath } from "../base/path.ts";
import { Config } from "./config.ts";
import { isEncrypted } from "./filters.ts";
import { History } from "./history.ts";
import { IgnoreRules, ruleLines } from "./ignore.ts";
import { Index } from "./index_file.ts";
import { locateRepo, mainTreeOf, repoAt, type RepoLocation } from "./locate.ts";
import { ObjectStore } from "./objects.ts";
import { type FileVersion, MODE, Scope } from "./paths.ts";
import { currentBranch, Refs } from "./refs.ts";
import type { ReflogEntry } from "./reftable.ts";
import { resolveRevision } from "./revision.ts";
import { plain, readStatus, stagedFiles, type StatusEntry, workingFiles } from "./status.ts";
import { entryAt, walkTree } from "./trees.ts";
import { UnreadableRepo } from "./unreadable.ts";
import { WorkTree } from "./work_tree.ts";

/** What a repository is opened with. */
export interface RepoOptions {
  /** The user's home folder, for the global config and ignore rules. */
  home?: string;
  /** Belongs to one judgement, during which the repository is taken not to change. */
  deadline?: Deadline;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
} as const;

/** The repository around the absolute path `dir`. Nothing is read until it is asked for. */
export function openRepo(dir: string, options: RepoOptions = {}): Repo | undefined {
  const location = locateRepo(dir);
  return location && viewOf(location, options);
}

const views = new WeakMap<Deadline, Map<string, Repo>>();

/** A view of a repository. All who work under one deadline judge the same moment, so they share what it has read. */
export function viewOf(location: RepoLocation, options: RepoOptions = {}): Repo {
  const { deadline, home } = options, key = [location.root, location.gitDir, home].join("\0");
  if (!deadline) return new Repo(location, options);
  return views.getOrInsert(deadline, new Map()).getOrInsertComputed(key, () => new Repo(location, options));
}

/**
 * A read-only view of a repository, which never runs git. It keeps what it has read, so open a new one after a change.
 * Paths are given relative to `root` or absolute, and come back relative. What it cannot read throws `UnreadableRepo`.
 *
 * @internal
 */
export class Repo implements RepoLocation {
  readonly root: string;
  readonly gitDir: string;
  readonly commonDir: string;
  #config?: Config;
  #refs?: Refs;
  #objects?: ObjectStore;
  #history?: History;
  #index?: Index;
  #ignoreRules?: IgnoreRules;
  #workTree?: WorkTree;
  #namesInGitDir?: string[];

  constructor({ root, gitDir, commonDir }: RepoLocation, readonly options: RepoOptions = {}) {
    this.root = root;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
  }

  get config(): Config {
    return this.#config ??= new Config(this, this.options.home);
  }

  get refs(): Refs {
    return this.#refs ??= new Refs(this);
  }

  get objects(): ObjectStore {
    if (this.#objects) return this.#objects;
    const format = this.config.get("extensions.objectFormat") ?? "sha1";
    if (format !== "sha1" && format !== "sha256") throw new UnreadableRepo(`it uses ${format}`, "Update gatekit.");
    return this.#objects = new ObjectStore(`${this.commonDir}/objects`, format, this.options.deadline ?? (() => {}));
  }

  get history(): History {
    return this.#history ??= new History(this.objects, ruleLines(`${this.commonDir}/shallow`));
  }

  get index(): Index {
    return this.#index ??= new Index(`${this.gitDir}/index`, this.objects);
  }

  get ignoreRules(): IgnoreRules {
    if (this.#ignoreRules) return this.#ignoreRules;
    const files = [this.config.file("core.excludesFile", "ignore"), `${this.commonDir}/info/exclude`];
    const patterns = files.flatMap((file) => ruleLines(file, true));
    return this.#ignoreRules = new IgnoreRules(patterns, this.config.flag("core.ignoreCase"), this.root);
  }

  get workTree(): WorkTree {
    return this.#workTree ??= new WorkTree(this);
  }

  /** The commit that is checked out. Undefined before the first one. */
  head(): string | undefined {
    return this.refs.get("HEAD");
  }

  /** The short name of the branch that is checked out. */
  branch(): string | undefined {
    return currentBranch(this);
  }

  /** The id of what a revision names: `HEAD~2`, `@{u}`, `stash@{1}`, a short id, `v1^{commit}`, `main:a.txt`. */
  resolve(revision: string): string | undefined {
    return resolveRevision(this, revision);
  }

  /** The tree of a revision. */
  tree(revision: string): string | undefined {
    const id = this.resolve(revision);
    return id && this.history.peel(id, "tree");
  }

  /** The content of a file in a revision. */
  readFile(revision: string, path: string): Uint8Array | undefined {
    const tree = this.tree(revision);
    const entry = tree ? entryAt(this.objects, tree, this.#fromRoot(path)) : undefined;
    if (!entry || entry.mode === MODE.tree || entry.mode === MODE.submodule) return undefined;
    return this.objects.read(entry.id).data;
  }

  /** Whether the index holds this file, or a file beneath this folder. */
  isTracked(path: string): boolean {
    const relative = this.relative(path);
    return !!this.index.get(relative) || this.index.hasBeneath(relative);
  }

  /** Whether `git add -A` would pass over this path, which need not exist. */
  isIgnored(path: string): boolean {
    const isFolder = path.endsWith("/") || !!lstat(resolvePath(this.root, path))?.isDirectory;
    return this.ignoreRules.ignores(this.#fromRoot(path), isFolder) && !this.isTracked(path);
  }

  /** Whether git stores this file encrypted, as under git-crypt. */
  isEncrypted(path: string): boolean {
    return isEncrypted(this.workTree.attributes.of(this.#fromRoot(path)), this.config);
  }

  /** What is staged, changed or untracked, everywhere or at and beneath `paths`. */
  status(paths?: readonly string[]): StatusEntry[] {
    return readStatus(this, this.tree("HEAD"), this.#scope(paths));
  }

  /** Every file on disk that is tracked or not ignored. This and the next two list equal content equally. */
  workingFiles(paths?: readonly string[]): Iterable<FileVersion> {
    return workingFiles(this, this.#scope(paths)).map(plain);
  }

  /** Every file in the index. */
  stagedFiles(paths?: readonly string[]): Iterable<FileVersion> {
    return stagedFiles(this, this.#scope(paths));
  }

  /** Every file in a revision. Throws when there is no such revision. */
  *committedFiles(revision: string, paths?: readonly string[]): Iterable<FileVersion> {
    const [tree, scope] = [this.tree(revision), this.#scope(paths)];
    if (!tree) throw new UnreadableRepo(`"${revision}" names no commit`, "Name a branch, a tag or a commit's id.");
    for (const file of walkTree(this.objects, tree, ({ path }) => scope.reaches(path))) {
      if (scope.has(file.path)) yield file;
    }
  }

  /** The stashes, from `stash@{0}` on. `to` is each one's commit. */
  stashes(): ReflogEntry[] {
    return this.refs.get("refs/stash") ? this.refs.log("refs/stash") : [];
  }

  /** Every working tree of the repository, this one included. Its folder may have been deleted. */
  worktrees(): RepoLocation[] {
    const { commonDir } = this;
    const main = mainTreeOf(this);
    const linked = namesIn(`${commonDir}/worktrees`).sort().flatMap((name) => {
      const gitDir = `${commonDir}/worktrees/${name}`;
      const pointer = readText(`${gitDir}/gitdir`)?.trim();
      return pointer ? { root: dirname(resolvePath(gitDir, pointer)), gitDir, commonDir } : [];
    });
    return main ? [{ root: main, gitDir: commonDir, commonDir }, ...linked] : linked;
  }

  /** The submodules that are checked out. */
  submodules(): Repo[] {
    return this.index.entries.flatMap(({ mode, path }) => mode === MODE.submodule && this.nested(path) || []);
  }

  /** The repository whose working tree starts at `path`. */
  nested(path: string): Repo | undefined {
    const location = repoAt(resolvePath(this.root, path));
    return location && viewOf(location, this.options);
  }

  /** A nested repository as one entry: its commit, if any, or when it has changes an id that follows its content. */
  nestedVersion(path: string): FileVersion | undefined {
    const repo = this.nested(path);
    const id = repo?.head();
    if (!repo || !id) return undefined;
    if (!repo.status().length) return { path, mode: MODE.submodule, id };
    const listing = new TextEncoder().encode(JSON.stringify([...repo.workingFiles()]));
    return { path, mode: MODE.submodule, id: this.objects.idOf(listing), inexact: true };
  }

  /** What git is in the middle of. */
  operation(): "rebase" | "merge" | "cherry-pick" | "revert" | "bisect" | undefined {
    const names = this.#namesInGitDir ??= namesIn(this.gitDir);
    return Object.entries(OPERATIONS).find(([marker]) =>
      names.includes(marker) || (names.includes("reftable") && this.refs.get(marker))
    )?.[1];
  }

  /** A path as git spells it: from the root, which is "", and in the letter case in which it is tracked. */
  relative(path: string): string {
    const relative = this.#fromRoot(path);
    const mayDiffer = this.config.flag("core.ignoreCase") && !relative.startsWith("/");
    return mayDiffer ? this.index.spellingOf(relative) : relative;
  }

  #fromRoot(path: string): string {
    return relativeTo(this.root, resolvePath(this.root, path)).replace(/^\.$/, "");
  }

  #scope(paths?: readonly string[]): Scope {
    return new Scope(paths?.map((path) => this.relative(path)));
  }
}
