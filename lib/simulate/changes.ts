import type { FileChange, FileState } from "../base/change.ts";
import type { Deadline } from "../base/errors.ts";
import { ancestors, isWithin } from "../base/path.ts";
import type { Action, Write } from "../shell/action.ts";
import { History, type Place, type Tree } from "../shell/tree.ts";
import { fileOnDisk, WrittenFile } from "./file_states.ts";

/** A change that a call would make. */
export interface PredictedChange extends FileChange {
  /** A file that was moved onto this one. It is not `movedFrom`, since `before` is what it overwrites. */
  movedOver?: { path: string; file: FileState };
}

/** A file that is made of more than a few others is no move of one. */
const MAX_SOURCES = 8;

const predictions = new WeakMap<readonly Action[], Prediction>();

/** The files that a call would leave, worked out once for all who ask. */
export function predictionOf(actions: readonly Action[], deadline: Deadline): Prediction {
  if (!predictions.has(actions)) predictions.set(actions, new Prediction(actions, deadline));
  return predictions.get(actions)!;
}

/**
 * What a call changes if every action in it runs: one change for each file, also for those in a folder. Of a
 * folder that holds `root`, only `root` is walked.
 */
export function predictedChanges(actions: readonly Action[], deadline: Deadline, root?: string): FileChange[] {
  return predictionOf(actions, deadline).changes(root);
}

/** A call's writes and deletes, laid over the disk. No folder is walked unless `changes` is asked for. */
class Prediction {
  /** The file that each write leaves, in order. */
  readonly written: WrittenFile[] = [];
  readonly #history: History<WrittenFile>;
  /** When each path was last deleted. */
  readonly #deleted = new Map<string, number>();
  /** When each action began. */
  readonly #began = new Map<Action, number>();
  readonly #onDisk = new Map<string, FileState | undefined>();

  constructor(actions: readonly Action[], deadline: Deadline) {
    this.#history = new History(deadline);
    for (const action of actions) {
      deadline();
      this.#began.set(action, this.#history.log.length);
      for (const write of action.writes) this.#write(action, write);
      for (const { path } of action.deletes) {
        const time = this.#history.log.length;
        if (this.#history.view().locate(path).kind !== "gone") this.#deleted.set(path, time);
        this.#history.set(path, { kind: "gone" });
      }
    }
  }

  /** The last content that the call puts at a path. A later delete is left out, since it may not be reached. */
  writeTo(path: string): PredictedChange {
    const last = this.#history.view(), isGone = last.locate(path).kind === "gone";
    return this.#changeAt(path, isGone ? this.#history.view(Math.max(0, this.#deletedAt(path))) : last);
  }

  /** What has become of a file by the time that `action` runs, or else by the end of the call. */
  changeTo(path: string, action?: Action): PredictedChange {
    return this.#changeAt(path, this.#history.view(action && this.#began.get(action)));
  }

  /** The difference between the files before the call and after it, in the order of their paths. */
  changes(root?: string): FileChange[] {
    const [first, last] = [this.#history.view(0), this.#history.view()], paths = new Set<string>();
    for (const [path, times] of this.#history.times) {
      // A folder that is made for a file changes nothing by itself.
      if (times.every((time) => this.#history.log[time].entry.kind === "folder")) continue;
      paths.add(path);
      const walked = root && isWithin(path, root) ? root : path;
      for (const tree of [first, last]) for (const inner of tree.walk(walked)) paths.add(inner.path);
    }
    const changes = [...paths].sort().map((path) => this.#changeAt(path, last))
      .filter(({ before, after, movedFrom }) => before !== after || movedFrom);
    const moved = new Set(changes.map(({ movedFrom }) => movedFrom));
    return changes.filter(({ path, after }) => after || !moved.has(path));
  }

  #changeAt(path: string, tree: Tree<WrittenFile>): PredictedChange {
    const before = this.#before(path), place = tree.locate(path), after = this.#fileAt(place);
    const from = after &&
      sourcesOf(place).find((one) => one !== path && this.#deletedAt(one) >= 0 && this.#before(one));
    if (!from) return { path, before, after };
    const file = this.#before(from)!;
    return before
      ? { path, before, after, movedOver: { path: from, file } }
      : { path, before: file, after, movedFrom: from };
  }

  #write(action: Action, write: Write): void {
    const { path, kind, from = [], text, content } = write, tree = this.#history.view();
    if (kind === "touch" && (write.modeOnly || action.git || tree.kind(path))) return;
    if (kind === "replace" && text === undefined && !content && from.length === 1 && tree.kind(from[0]) === "folder") {
      return this.#history.put(path, { kind: "copy", of: from[0], time: tree.time });
    }
    if (tree.kind(path) === "folder") return;
    const place = tree.locate(path), earlier = this.#fileAt(place);
    const sources = [...new Set([...sourcesOf(place), ...from])].slice(0, MAX_SOURCES);
    const file = new WrittenFile(action, write, this.#before(path), earlier, sources);
    if (earlier instanceof WrittenFile && earlier.write.path === path) earlier.next = file;
    this.written.push(file);
    this.#history.put(path, { kind: "file", content: file });
  }

  #fileAt(place: Place<WrittenFile>): FileState | undefined {
    return place.kind === "file" ? place.content : place.kind === "disk" ? this.#before(place.path) : undefined;
  }

  #before(path: string): FileState | undefined {
    if (!this.#onDisk.has(path)) this.#onDisk.set(path, fileOnDisk(path, this.#history.view(0)));
    return this.#onDisk.get(path);
  }

  /** When a path or a folder above it was last deleted, or -1. */
  #deletedAt(path: string): number {
    return Math.max(...ancestors(path).map((holder) => this.#deleted.get(holder) ?? -1));
  }
}

function sourcesOf(place: Place<WrittenFile>): string[] {
  return place.kind === "file" ? place.content.sources : place.kind === "disk" ? [place.path] : [];
}
