import { lstat, visibleIn } from "../base/files.ts";
import { Attributes } from "./attributes.ts";
import { storedId } from "./convert.ts";
import { type FilterNotes, noteKey, readFilterNotes } from "./filters.ts";
import { isUnopenable } from "./unopenable.ts";
import type { IndexEntry } from "./index_entries.ts";
import { repoAt } from "./locate.ts";
import { type FileStat, LookAhead } from "./look_ahead.ts";
import { comparePaths, type FileVersion, MODE, parentOf, sameVersion, type Scope } from "./paths.ts";
import type { Repo } from "./repo.ts";
import type { TreeChange } from "./trees.ts";

/** Something on disk that is not in the index. */
export interface Untracked {
  path: string;
  ignored: boolean;
  /** A folder is given whole when it is ignored or is a repository of its own. Otherwise its files are. */
  kind: "file" | "folder" | "repository";
}

/** From this many files on, a second thread saves more than it costs to start. */
const MANY_FILES = 20_000;

/** The files on disk, as git would see them. */
export class WorkTree {
  readonly #trusts: { mode: boolean; links: boolean; changeTime: boolean; inode: boolean };
  readonly #realFolders = new Map([["", true]]);
  readonly #hashed = new Map<string, FileVersion>();
  #lastFolder = "";
  #attributes?: Attributes;
  #filterNotes?: FilterNotes;
  #allChanges?: TreeChange[];
  #allUntracked?: Untracked[];

  constructor(private readonly repo: Repo) {
    const posix = Deno.build.os !== "windows";
    const thorough = posix && repo.config.get("core.checkStat") !== "minimal";
    this.#trusts = {
      mode: posix && repo.config.flag("core.fileMode", true),
      links: repo.config.flag("core.symlinks", true),
      changeTime: thorough && repo.config.flag("core.trustCtime", true),
      inode: thorough,
    };
  }

  get attributes(): Attributes {
    return this.#attributes ??= new Attributes(this.repo, this.repo.config);
  }

  /** What `git add` would stage for a file. It is `entry` itself when the file's times show that it is unchanged. */
  version(path: string, entry: IndexEntry | undefined = this.repo.index.get(path)): FileVersion | undefined {
    this.repo.objects.deadline();
    return this.#version(path, entry);
  }

  #version(path: string, entry?: IndexEntry, seen?: FileStat): FileVersion | undefined {
    const { root, objects, config } = this.repo;
    const info = this.#isRealFolder(parentOf(path)) ? seen ?? lstat(`${root}/${path}`) : undefined;
    if (!info && isUnopenable(`${root}/${path}`)) {
      return entry ?? { path, mode: MODE.file, id: objects.idOf(new TextEncoder().encode(path)), inexact: true };
    }
    if (!info) return entry?.skipWorktree ? entry : undefined;
    if (info.isDirectory) return this.repo.nestedVersion(path) ?? (entry?.mode === MODE.submodule ? entry : undefined);
    if (!info.isFile && !info.isSymlink) return undefined;
    const mode = this.#modeOf(info, entry);
    if (entry?.mode === mode && this.#isUnchanged(entry, info)) return entry;
    if (info.isSymlink) {
      const target = Deno.readLinkSync(`${root}/${path}`);
      const stored = Deno.build.os === "windows" ? target.replaceAll("\\", "/") : target;
      return { path, mode, id: objects.idOf(new TextEncoder().encode(stored)) };
    }
    return this.#hashed.getOrInsertComputed(path, () => {
      objects.deadline();
      const attributes = this.attributes.of(path);
      const staged = entry?.mode === MODE.submodule ? undefined : entry?.id;
      const stored = storedId(`${root}/${path}`, info.size, { objects, config, attributes, staged });
      const noted = stored.inexact && (this.#filterNotes ??= readFilterNotes(root))[noteKey(path, stored.id)];
      return { path, mode, ...noted ? { id: noted } : stored };
    });
  }

  /** Prepares for both `changes` and `untracked` of the whole tree, which is faster than one after the other. */
  scan(scope: Scope): void {
    if (scope.has("") && !this.#allChanges) this.#findChanges(scope, () => this.untracked(scope));
  }

  /** How the tracked files in scope differ from the index. Every path in conflict is included. */
  changes(scope: Scope): TreeChange[] {
    return this.#allChanges?.filter(({ path }) => scope.has(path)) ?? this.#findChanges(scope);
  }

  #findChanges(scope: Scope, meanwhile?: () => void): TreeChange[] {
    const { root, index, objects } = this.repo, entries = index.within(scope), changes: TreeChange[] = [];
    const usesTwoCores = entries.length >= MANY_FILES && navigator.hardwareConcurrency > 1;
    using ahead = usesTwoCores ? new LookAhead(root, entries.map(({ path }) => path)) : undefined;
    meanwhile?.();
    for (let at = 0; at < entries.length; at++) {
      if (at % 64 === 0) objects.deadline();
      const entry = entries[at];
      if (entry.stage && changes.at(-1)?.path === entry.path) continue;
      const after = this.#version(entry.path, entry, ahead?.take(at));
      if (entry.stage || entry.intentToAdd || !sameVersion(entry, after)) {
        changes.push({ path: entry.path, before: entry.intentToAdd ? undefined : entry, after });
      }
    }
    if (scope.has("")) this.#allChanges = [...changes];
    return changes;
  }

  /** What is in scope and not tracked, in git's order. Ignored things are included. */
  untracked(scope: Scope): Untracked[] {
    return scope.has("") ? [...this.#allUntracked ??= this.#findUntracked(scope)] : this.#findUntracked(scope);
  }

  #findUntracked(scope: Scope): Untracked[] {
    const { root, index, ignoreRules, objects, config } = this.repo;
    const composes = config.flag("core.precomposeUnicode"), ignoresCase = config.flag("core.ignoreCase");
    const found: Untracked[] = [];
    const visit = (path: string, isFolder: boolean) => {
      const entry = index.get(ignoresCase ? index.spellingOf(path) : path);
      if (isFolder ? entry?.mode === MODE.submodule : entry) return;
      const isRepository = isFolder && !index.hasBeneath(path) && repoAt(`${root}/${path}`);
      const ignored = ignoreRules.ignores(path, isFolder);
      if (!isFolder) found.push({ path, ignored, kind: "file" });
      else if (isRepository) found.push({ path, ignored, kind: "repository" });
      else if (ignored && !index.hasBeneath(path)) found.push({ path, ignored, kind: "folder" });
      else if (!index.hasBeneath(path) && isUnopenable(`${root}/${path}`)) found.push({ path, ignored, kind: "file" });
      else list(path);
    };
    const list = (dir: string) => {
      objects.deadline();
      const prefix = dir && `${dir}/`;
      const tracked = new Set(index.namesIn(prefix).files);
      for (const child of visibleIn(`${root}/${dir}`)) {
        const name = composes ? child.name.normalize() : child.name;
        if (name === ".git" || (!child.isDirectory && tracked.has(name))) continue;
        if (child.isDirectory || child.isFile || child.isSymlink) visit(prefix + name, child.isDirectory);
      }
    };
    for (const path of scope.roots) {
      if (!path) list(path);
      else if (this.#isRealFolder(parentOf(path)) && !/(^|\/)\.git(\/|$)/.test(path)) {
        const info = lstat(`${root}/${path}`);
        if (info || isUnopenable(`${root}/${path}`)) visit(path, info?.isDirectory ?? index.hasBeneath(path));
      }
    }
    return found.sort((a, b) => comparePaths(a.path, b.path));
  }

  /** git does not look through a link to a folder. */
  #isRealFolder(dir: string): boolean {
    if (dir === this.#lastFolder) return true;
    const look = () => this.#isRealFolder(parentOf(dir)) && !!lstat(`${this.repo.root}/${dir}`)?.isDirectory;
    const real = this.#realFolders.getOrInsertComputed(dir, look);
    if (real) this.#lastFolder = dir;
    return real;
  }

  #modeOf(info: FileStat, entry?: IndexEntry): number {
    if (info.isSymlink || (!this.#trusts.links && entry?.mode === MODE.link)) return MODE.link;
    const executable = this.#trusts.mode ? (info.mode ?? 0) & 0o100 : entry?.mode === MODE.executable;
    return executable ? MODE.executable : MODE.file;
  }

  #isUnchanged(entry: IndexEntry, info: FileStat): boolean {
    // git sets the size to 0 when it doubts an entry's times.
    return entry.size > 0 && entry.size === info.size % 2 ** 32 && entry.modified === info.mtime?.getTime() &&
      entry.modified < this.repo.index.written && !entry.stage &&
      (!this.#trusts.changeTime || entry.changed === Math.floor((info.ctime?.getTime() ?? 0) / 1000)) &&
      (!this.#trusts.inode || entry.inode === (info.ino ?? 0) % 2 ** 32);
  }
}
