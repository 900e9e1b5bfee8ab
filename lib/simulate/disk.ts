import { lstat } from "../base/files.ts";
import { ancestors, comparable } from "../base/path.ts";
import { SortedMap } from "../base/sorted_map.ts";
import { namesIn } from "../git/folders.ts";
import { MODE } from "../git/paths.ts";
import type { Action } from "../shell/action.ts";
import { childOf } from "../shell/tree.ts";

/** What a file holds at some point in a call. */
export interface Content {
  mode: number;
  /** A blob's id. Content that the call makes up gets one that starts with `new:`. */
  id: string;
  /** What lives on in it: absolute paths, which stand for what is there before the call, and blob ids. */
  carries?: string[];
  /** The text, where the call spells it out. */
  text?: string;
}

/** What is at a path: nothing, new content, or what is at `path` before the call. */
export type Place = { kind: "gone" } | { kind: "file"; content: Content } | { kind: "real"; path: string };

/** Who destroys something, and how. */
export interface Cause {
  action: Action;
  /** The call spells the path out. */
  named: boolean;
  /** git does it, as part of a subcommand. */
  byGit?: boolean;
}

/** A file or folder from before the call, a copy of which is overwritten or deleted. */
export interface Casualty extends Cause {
  path: string;
  deleted: boolean;
}

/** The files during a call, followed by where their content came from. Paths are absolute. */
export class Disk {
  readonly casualties: Casualty[] = [];
  /** What the call has put at each path. The nearest entry at or above a path counts. */
  readonly changes: Map<string, Place> = new Map();
  /** The keys of `changes`, so that those in one folder are found without a search. */
  readonly #paths = new SortedMap<string>();
  #made = 0;

  locate(path: string): Place {
    for (const above of this.changes.size ? ancestors(path) : []) {
      const place = this.changes.get(above);
      if (place?.kind === "real") return { kind: "real", path: place.path + path.slice(above.length) };
      if (place) return above === path ? place : { kind: "gone" };
    }
    return { kind: "real", path };
  }

  /** Whether a file or a folder is there. */
  kind(path: string): "file" | "folder" | undefined {
    const place = this.locate(path);
    if (place.kind === "file") return "file";
    const info = place.kind === "real" && lstat(place.path);
    if (info) return info.isDirectory ? "folder" : "file";
    return this.#beneath(path).some(([, { kind }]) => kind !== "gone") ? "folder" : undefined;
  }

  /** What lives on at and beneath `path`, in the terms of `Content.carries`. */
  carriedAt(path: string): string[] {
    const places = [this.locate(path), ...this.#beneath(path).map(([, place]) => place)];
    return places.flatMap((place) => {
      if (place.kind === "gone") return [];
      return place.kind === "real" ? [place.path] : carriedBy(place.content);
    });
  }

  /** Content that nothing held before. */
  fresh(carries: string[], text?: string): Content {
    // Only what was there before the call can be lost, and the ids of all the drafts since would pile up.
    const earlier = new Set(carries.filter((carried) => !isNew(carried)));
    return { mode: MODE.file, id: `new:${++this.#made}`, carries: [...earlier], text };
  }

  /** Puts something at `path`. With a `cause`, what was there is noted as a casualty. */
  set(path: string, place: Place, cause?: Cause): void {
    for (const carried of cause ? this.carriedAt(path) : []) {
      if (isPath(carried)) this.casualties.push({ ...cause!, path: carried, deleted: place.kind === "gone" });
    }
    for (const [inner] of this.#beneath(path)) {
      this.changes.delete(inner);
      this.#paths.delete(keyStart(inner) + inner);
    }
    if (!this.changes.has(path)) this.#paths.set(keyStart(path) + path, path);
    this.changes.set(path, place);
  }

  copy(from: string, to: string, cause?: Cause): void {
    const inner = this.#beneath(from);
    this.set(to, this.locate(from), cause);
    for (const [path, place] of inner) this.set(to + path.slice(from.length), place);
  }

  /** Whether `changes` has this very path. */
  isChanged(path: string): boolean {
    return this.#paths.keys(keyStart(path)).length > 0;
  }

  /** The keys of `changes` at, above and beneath `path`. */
  touching(path: string): string[] {
    if (!this.changes.size) return [];
    const starts = [...ancestors(path).map(keyStart), childOf(comparable(path), "")];
    return starts.flatMap((start) => this.#paths.values(start));
  }

  /** The files at and beneath `path` that come from one entry, leaving out any `.git`. */
  *filesAt(path: string): Generator<string> {
    const place = this.locate(path), kind = this.kind(path);
    if (kind === "file") yield path;
    if (kind !== "folder" || place.kind !== "real") return;
    for (const name of namesIn(place.path)) if (name !== ".git") yield* this.filesAt(`${path}/${name}`);
  }

  #beneath(dir: string): [string, Place][] {
    return this.#paths.values(childOf(comparable(dir), "")).filter((path) => path !== dir)
      .map((path) => [path, this.changes.get(path)!]);
  }
}

/** How the keys of all the spellings of one path start. No longer path's key does. */
function keyStart(path: string): string {
  return `${comparable(path)}\0`;
}

/** All that lives on in some content, its own id included. */
export function carriedBy(content: Content | undefined): string[] {
  return content ? [content.id, ...content.carries ?? []] : [];
}

/** Whether two contents are the same, or both absent. */
export function same(a?: Content, b?: Content): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Whether the call makes up this commit or blob, so that the repository does not have it yet. */
export function isNew(id: string): boolean {
  return id.startsWith("new:");
}

/** Whether an item of `Content.carries` is a path, and not an id. */
export function isPath(carried: string): boolean {
  return /^(\w:)?\//.test(carried);
}
