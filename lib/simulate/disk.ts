import type { Deadline } from "../base/errors.ts";
import { basename, dirname } from "../base/path.ts";
import { MODE } from "../git/paths.ts";
import type { Action, Write } from "../shell/action.ts";
import { childOf, History, type Place } from "../shell/tree.ts";

/** What a file holds at some point in a call. */
export interface Content {
  mode: number;
  /** A blob's id. Content that the call makes up gets one that starts with `new:`. */
  id: string;
  /** What lives on in it: absolute paths, which stand for what is there before the call, and blob ids. */
  carries?: string[];
  /** The write that made it. */
  write?: Write;
}

/** Who destroys something, and how. */
export interface Cause {
  action: Action;
  /** The call spells the path out. */
  named: boolean;
  /** git does it, as part of a subcommand. */
  byGit?: boolean;
}

/** A file or folder from before the call, a copy of which is overwritten or deleted. */
export interface OverwrittenPath extends Cause {
  path: string;
  deleted: boolean;
}

/** The files in one course of a call, with where their content came from and what it took the place of. */
export class Disk {
  readonly overwritten: OverwrittenPath[] = [];
  readonly #history: History<Content>;
  #made = 0;

  constructor(deadline: Deadline = () => {}) {
    this.#history = new History(deadline);
  }

  locate(path: string): Place<Content> {
    return this.#history.view().locate(path);
  }

  /** Whether a file or a folder is there. A symlink counts as a file, as it does for git. */
  kind(path: string): "file" | "folder" | undefined {
    const kind = this.#history.view().kind(path);
    return kind === "link" ? "file" : kind;
  }

  /** What lives on at and beneath `path`, in the terms of `Content.carries`. */
  carriedAt(path: string): string[] {
    return [this.locate(path), ...this.changesIn(path).map(([, place]) => place)]
      .flatMap((place) => place.kind === "disk" ? [place.path] : place.kind === "file" ? carriedBy(place.content) : []);
  }

  /** Content that nothing held before. */
  fresh(carries: string[], write?: Write): Content {
    // Only what was there before the call can be lost, and the ids of all the drafts since would pile up.
    const earlier = new Set(carries.filter((carried) => !isNew(carried)));
    return { mode: MODE.file, id: `new:${++this.#made}`, carries: [...earlier], write };
  }

  /** Makes a file hold `content`, or removes a file or folder. With a `cause`, what was there is noted as overwritten. */
  set(path: string, content: Content | undefined, cause?: Cause): void {
    if (cause) this.#note(path, cause, !content);
    if (content) this.#history.put(path, { kind: "file", content });
    else this.#history.set(path, { kind: "gone" });
  }

  copy(from: string, to: string, cause: Cause): void {
    this.#note(to, cause, !this.kind(from));
    this.#history.put(to, { kind: "copy", of: from, time: this.#history.log.length });
  }

  /** A moment for `setSince`. */
  get time(): number {
    return this.#history.log.length;
  }

  /** The paths that were written or removed from a moment on. */
  setSince(time: number): string[] {
    return this.#history.log.slice(time).map(({ path }) => path);
  }

  /** Whether anything has been done to this very path so far. */
  wasSet(path: string): boolean {
    return this.#history.times.has(path);
  }

  /** Whether what is at `path` is other than what came with the folder that holds it. */
  isChanged(path: string): boolean {
    return differs(this.locate(path), this.locate(dirname(path)), basename(path));
  }

  /** Each path beneath a folder that `isChanged`, with what is there. Without a folder, all of them. */
  *changesIn(folder?: string, { outermost = false } = {}): Generator<[string, Place<Content>]> {
    if (folder === undefined) {
      for (const root of this.#history.names.keys()) if (dirname(root) === root) yield* this.changesIn(root);
      return;
    }
    const tree = this.#history.view(), parent = tree.locate(folder);
    for (const name of parent.kind === "gone" ? [] : [...tree.changedNames(folder)].sort()) {
      this.#history.deadline();
      const path = childOf(folder, name), place = tree.locate(path);
      const isChanged = differs(place, parent, name);
      if (isChanged) yield [path, place];
      if (place.kind !== "file" && !(isChanged && outermost)) yield* this.changesIn(path, { outermost });
    }
  }

  /** The files at and beneath `path`, leaving out any `.git`. */
  *filesAt(path: string): Generator<string> {
    if (this.kind(path) === "file") return yield path;
    for (const name of this.#history.view().list(path)) if (name !== ".git") yield* this.filesAt(childOf(path, name));
  }

  #note(path: string, cause: Cause, deleted: boolean): void {
    for (const lost of this.carriedAt(path).filter(isPath)) this.overwritten.push({ ...cause, path: lost, deleted });
  }
}

function differs(place: Place<Content>, parent: Place<Content>, name: string): boolean {
  if (parent.kind !== "disk") return place.kind !== "gone";
  return place.kind !== "disk" || place.path !== childOf(parent.path, name);
}

/** All that lives on in some content, its own id included. */
export function carriedBy(content: Content | undefined): string[] {
  return content ? [content.id, ...content.carries ?? []] : [];
}

/** The whole text of some content, where the call spells it out. */
export function spelledText({ write }: Content): string | undefined {
  return write?.kind === "replace" ? write.text : undefined;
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
