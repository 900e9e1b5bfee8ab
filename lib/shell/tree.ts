import type { Deadline } from "../base/errors.ts";
import { decodeText, ifPresent } from "../base/files.ts";
import { ancestors, basename, dirname, ignoresCase, resolvePath } from "../base/path.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import type { FileKind, FileView, Stream } from "./program.ts";

/** What an action left at a path. A `copy` is whatever was at `of` at an earlier time. */
export type Entry<Content = Stream> =
  | { kind: "file"; content: Content }
  | { kind: "link"; to: string }
  | { kind: "copy"; of: string; time: number }
  | { kind: "folder" | "gone" };

/** What is at a path at some moment. `disk` is what was at `path` before the call: the same path, or a copy's source. */
export type Place<Content = Stream> = Exclude<Entry<Content>, { kind: "copy" }> | { kind: "disk"; path: string };

/** Files that stand in for the disk, such as those of a commit. It has no symlinks and no times. Paths are absolute. */
export interface Snapshot {
  kind(path: string): FileKind | undefined;
  list(folder: string): string[];
  text(path: string): string | undefined;
}

const SYMLINK_HOPS = 40;
const UNREADABLE = ["PermissionDenied", "NotCapable", "FilesystemLoop", "IsADirectory"];

/**
 * The changes that a call makes to files, in order. Nothing is forgotten, so a view of any moment stays true.
 * `Content` is what its user knows of a written file.
 */
export class History<Content = Stream> {
  readonly log: { path: string; entry: Entry<Content> }[] = [];
  /** Positions in the log, by path. */
  readonly times = new Map<string, number[]>();
  /** The names in each folder that lead to a change. */
  readonly names = new Map<string, Set<string>>();
  readonly kinds = new Map<string, FileKind | undefined>();
  /** Whether the log and the disk together are all that there is to know. */
  certain = true;

  constructor(readonly deadline: Deadline, readonly snapshot?: Snapshot) {}

  set(path: string, entry: Entry<Content>): void {
    this.times.getOrInsert(path, []).push(this.log.push({ path, entry }) - 1);
    for (let parent = dirname(path); parent !== path; path = parent, parent = dirname(path)) {
      this.names.set(parent, (this.names.get(parent) ?? new Set<string>()).add(basename(path)));
    }
  }

  /** Sets a path, and makes the folders above it that are missing. */
  put(path: string, entry: Entry<Content>): void {
    const tree = this.view(), missing = [];
    for (const folder of ancestors(dirname(path))) {
      if (tree.kind(folder)) break;
      missing.push(folder);
    }
    for (const folder of missing.reverse()) this.set(folder, { kind: "folder" });
    this.set(path, entry.kind === "copy" ? this.#shortened(entry) : entry);
  }

  /** A copy of an unchanged copy is one of the original. Following each in turn would take quadratic time. */
  #shortened(copy: Entry & { kind: "copy" }): Entry<Content> {
    const tree = this.view(copy.time), source = tree.locate(copy.of);
    return source.kind === "disk" && !tree.changedNames(copy.of).size ? { ...copy, of: source.path, time: 0 } : copy;
  }

  view(time: number = this.log.length): Tree<Content> {
    return new Tree(this, time, this.certain);
  }

  /** Reads the disk. What may not be read counts as missing, but no branch is decided by that. */
  disk<T>(path: string, read: (path: string) => T): T | undefined {
    try {
      return this.snapshot || path.includes("\0") ? undefined : ifPresent(() => read(path));
    } catch (error) {
      if (!UNREADABLE.includes((error as Error).name)) throw error;
      this.certain = false;
    }
  }
}

/** The files at one moment of a call. */
export class Tree<Content = Stream> implements FileView {
  constructor(private history: History<Content>, readonly time: number, readonly certain: boolean) {}

  /** What is at `path`. `visit` hears of each path that it was copied from. */
  locate(path: string, visit?: (path: string) => void): Place<Content> {
    const { log, times } = this.history;
    for (let time = this.time;;) {
      visit?.(path);
      let latest = -1;
      for (const holder of time ? ancestors(path) : []) {
        latest = Math.max(latest, latestBefore(times.get(holder) ?? [], time));
      }
      if (latest < 0) return { kind: "disk", path };
      const { entry, path: holder } = log[latest];
      if (entry.kind !== "copy") return holder === path ? entry : { kind: "gone" };
      [path, time] = [entry.of + path.slice(holder.length), entry.time];
    }
  }

  kind(path: string): FileKind | undefined {
    const entry = this.locate(path), { kinds } = this.history;
    if (entry.kind !== "disk") return entry.kind === "gone" ? undefined : entry.kind;
    if (this.history.snapshot) return this.history.snapshot.kind(entry.path);
    // A name that is not UTF-8 shows only in its folder's listing.
    if (!kinds.has(entry.path) && basename(path).includes("\ufffd")) this.#onDisk(dirname(entry.path));
    if (!kinds.has(entry.path)) kinds.set(entry.path, kindOf(this.history.disk(entry.path, Deno.lstatSync)));
    return kinds.get(entry.path);
  }

  list(path: string): string[] {
    if (this.kind(path) !== "folder") return [];
    const entry = this.locate(path), names = this.changedNames(path), untouched = !names.size;
    if (entry.kind === "disk") this.#onDisk(entry.path).forEach((name) => names.add(name));
    return [...names].filter((name) => untouched || this.kind(childOf(path, name))).sort();
  }

  /** The names in a folder before the call. Their kinds are noted on the way. */
  #onDisk(folder: string): string[] {
    const children = this.history.disk(folder, () => [...Deno.readDirSync(folder)]) ?? [];
    for (const child of children) this.history.kinds.set(childOf(folder, child.name), kindOf(child));
    return this.history.snapshot?.list(folder) ?? children.map(({ name }) => name);
  }

  /** The names in a folder that may lead to a change, be it made here or in a folder that this is a copy of. */
  changedNames(folder: string): Set<string> {
    const names = new Set<string>();
    this.locate(folder, (source) => this.history.names.get(source)?.forEach((name) => names.add(name)));
    return names;
  }

  *walk(path: string, enter: (folder: string) => boolean = () => true): Iterable<{ path: string; kind: FileKind }> {
    const children = (folder: string) => this.list(folder).map((name) => childOf(folder, name)).reverse();
    const pending = children(path);
    for (let count = 1; pending.length; count++) {
      checkLimit("entries", count);
      this.history.deadline();
      const next = pending.pop()!, kind = this.kind(next)!;
      yield { path: next, kind };
      if (kind === "folder" && enter(next)) { for (const child of children(next)) pending.push(child); }
    }
  }

  async text(this: Tree, path: string): Promise<string | undefined> {
    const entry = this.locate(this.real(path));
    if (entry.kind === "file") return await entry.content.text();
    if (entry.kind !== "disk") return undefined;
    if (this.history.snapshot) return this.history.snapshot.text(entry.path);
    const info = this.history.disk(entry.path, Deno.statSync);
    if (!info?.isFile || info.size > LIMITS.file) return undefined;
    return this.history.disk(entry.path, (file) => decodeText(Deno.readFileSync(file)));
  }

  info(path: string): Deno.FileInfo | undefined {
    const entry = this.locate(path);
    return entry.kind === "disk" && entry.path === path ? this.history.disk(path, Deno.lstatSync) : undefined;
  }

  /** The text that a symlink holds. */
  target(path: string): string | undefined {
    const entry = this.locate(path);
    if (entry.kind === "disk" && this.kind(path) === "link") return this.history.disk(entry.path, Deno.readLinkSync);
    return entry.kind === "link" ? entry.to : undefined;
  }

  /** As the kernel does, this resolves each symlink before a `..` that follows it. */
  real(path: string, follow = true): string {
    const pending = path.split("/").reverse();
    if (pending.length > LIMITS.folders) return resolvePath(path);
    let resolved = `${pending.pop()}/`;
    if (path.startsWith("//")) return path;
    for (let hops = 0; pending.length;) {
      const name = pending.pop()!;
      const next = name === ".." ? dirname(resolved) : name && name !== "." ? childOf(resolved, name) : resolved;
      const stays = hops >= SYMLINK_HOPS || !(follow || pending.length) || /^\/(dev|proc)(\/|$)/.test(next);
      const to = stays ? undefined : this.target(next);
      if (to === undefined) resolved = this.#spelled(next);
      else {
        hops++;
        const segments = (resolved[0] === "/" ? to : resolvePath(resolved, to)).split("/");
        if (resolved[0] !== "/" || to[0] === "/") resolved = `${segments.shift()}/`;
        pending.push(...segments.reverse());
      }
    }
    return resolved;
  }

  /** Where letter case is ignored, the name that the disk has, so that one file has one path. */
  #spelled(path: string): string {
    if (!ignoresCase(path) || this.info(path)?.isSymlink !== false) return path;
    return resolvePath(path, this.history.disk(path, Deno.realPathSync));
  }

  changed(path: string): boolean {
    const { log, times, names } = this.history;
    if ([...ancestors(path)].some((holder) => (times.get(holder)?.[0] ?? Infinity) < this.time)) return true;
    return names.has(path) && log.some((change, at) => at < this.time && change.path.startsWith(childOf(path, "")));
  }
}

/** The path of `name` in `folder`. */
export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The last of some rising times that is before `time`, or -1. */
function latestBefore(times: number[], time: number): number {
  let low = 0, high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low ? times[low - 1] : -1;
}

function kindOf(info: { isSymlink: boolean; isDirectory: boolean } | undefined): FileKind | undefined {
  return info && (info.isSymlink ? "link" : info.isDirectory ? "folder" : "file");
}
