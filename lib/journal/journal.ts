import type { FileChange, FileState } from "../base/change.ts";
import { decodeText } from "../base/files.ts";
import type { Project } from "../ledger/project.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { storedContent } from "./content.ts";
import { absolute } from "./entry.ts";
import { readLog } from "./log.ts";
import type { Ownership } from "./ownership.ts";
import { isBusy } from "./sessions.ts";
import { newState, readState, type State } from "./state.ts";
import { fileOnly, kindOf, LINK, type PathChange, sameContent, type Step, type Version } from "./step.ts";
import type { Versions } from "./versions.ts";

/** What some steps together did to one file. Folders and changes of mode alone are left out. */
export interface ObservedChange extends FileChange {
  /** Each of the steps was foreseen by its call, so the gates judged that path beforehand. */
  predicted: boolean;
  /** git ignores it, as it does `.env` or a local database. Build output is not watched at all. */
  ignored: boolean;
  /** Someone else changed the file too, between or after these steps. `after` is what the last of them left. */
  shared: boolean;
  /** When the last of them was seen, in milliseconds since 1970. */
  time: number;
  /** The two sides as the journal names them. */
  versions: { before?: Version; after?: Version };
}

/** Picks some of the agent's steps in one session. */
export interface Selection {
  session: string;
  /** A subagent's id, or "" for the main agent alone. By default all. */
  agent?: string;
  turn?: number | "current";
  /** Only steps after this time. */
  since?: number;
}

/** A session as the journal knows it. Times are in milliseconds since 1970. */
export interface SessionSummary {
  session: string;
  host: string;
  started: number;
  lastSeen: number;
  turn: number;
  /** It is in the middle of a turn: not stopped, ended, or idle for half an hour. */
  busy: boolean;
}

/** What a session made in git: commits and stashes by id, branches by short name, and worktrees by root. */
export type Made = Record<"commits" | "branches" | "stashes" | "worktrees", Set<string>>;

const MAX_TEXT_BYTES = 4_000_000;

/** Answers what changed, when, by whose call, and what was there before. Paths are absolute. It changes nothing. */
export class Journal {
  readonly project: Project;
  readonly #state: State;
  readonly #checkpoint?: Checkpoint;
  #steps?: Step[];
  #versions?: Versions;

  /** What is stored, and with a checkpoint that is not saved yet, what that found. */
  constructor(project: Project, checkpoint?: Checkpoint, state: State = checkpoint?.state ?? readState(project.store)) {
    this.project = project;
    this.#checkpoint = checkpoint;
    this.#state = state;
  }

  /** A journal that knows nothing. */
  static empty(project: Project): Journal {
    const journal = new Journal(project, undefined, newState());
    journal.#steps = [];
    return journal;
  }

  /** Every step, oldest first, or the agent's steps in a selection. */
  steps(selection?: Selection): Step[] {
    const all = this.#steps ??= [...readLog(this.project.store, this.#state), ...this.#checkpoint?.steps ?? []];
    if (!selection) return all;
    const { session, agent, since = 0 } = selection;
    const turn = selection.turn === "current"
      ? this.#state.sessions.find(({ id }) => id === session)?.turn
      : selection.turn;
    return all.filter((step) =>
      step.by === "agent" && step.session === session && step.time > since &&
      (agent === undefined || agent === (step.agent ?? "")) && (turn === undefined || turn === step.turn)
    );
  }

  /** Anyone's steps after a time. The log is read only if it has some. */
  stepsAfter(time: number): Step[] {
    const steps = (this.#state.lastStep ?? 0) > time ? this.steps() : this.#checkpoint?.steps ?? [];
    return steps.filter((step) => step.time > time);
  }

  /** The steps of the call that this event ends, with those that may be someone else's. */
  stepsOfCall(): Step[] {
    const call = this.#checkpoint?.ending;
    return call?.recorded ? this.stepsAfter(call.started).filter(({ id }) => id === call.author.id) : [];
  }

  /** The net changes of a session, a subagent or a turn, each with the content before. What was put back is left out. */
  changes(selection: Selection): ObservedChange[] {
    return this.changesOf(this.steps(selection));
  }

  /** The net changes of some steps. What `rewind` or `undo` then did to their files counts with them. */
  changesOf(steps: Step[]): ObservedChange[] {
    const chosen = new Set(steps), net = new Map<string, PathChange & { shared: boolean; time: number }>();
    for (const step of steps.length ? new Set([...this.stepsAfter(steps[0].time - 1), ...steps]) : []) {
      for (const change of step.changes) {
        const path = this.pathOf(step, change), first = net.get(path);
        if (chosen.has(step) || (first && step.by === "gatekit")) {
          const { before, shared = false, predicted } = first ?? { ...change, shared: false };
          net.set(path, { ...change, before, shared, predicted: predicted && change.predicted, time: step.time });
        } else if (first && !sameContent(change.before, change.after)) first.shared = true;
      }
    }
    const files = [...net].map(([path, one]) => ({
      ...one,
      path,
      before: fileOnly(one.before),
      after: fileOnly(one.after),
    }))
      .filter(({ before, after }) => !sameContent(before, after));
    const gone = Map.groupBy(files.filter(({ before, after }) => before?.size && !after), ({ before }) => before!.id);
    return files.map(({ path, before, after, predicted = false, ignored = false, shared, time }) => {
      const moved = before ? undefined : gone.get(after!.id)?.pop();
      return {
        path,
        before: this.#fileState(moved?.path ?? path, moved?.before ?? before),
        after: this.#fileState(path, after),
        ...moved && { movedFrom: moved.path },
        ...{ predicted, ignored, shared, time, versions: { before, after } },
      };
    });
  }

  /** Whose the unsaved content of a file is, as it is on disk now. Let it go only if it is `own` and `held`. */
  async ownership(session: string, path: string): Promise<Ownership> {
    return (await import("./ownership.ts")).ownershipOf(this, session, path, this.#checkpoint);
  }

  /** What a session made in git. A branch or worktree that someone else has made anew since is left out. */
  made(session: string): Made {
    const made: Made = { commits: new Set(), branches: new Set(), stashes: new Set(), worktrees: new Set() };
    for (const step of this.steps()) {
      const { commits = [], branches = {}, stashes, worktrees } = step.git ?? {};
      const isOwn = step.by === "agent" && step.session === session && session !== "";
      const note = (set: Set<string>, names: string[] = []) =>
        names.forEach((one) => isOwn ? set.add(one) : set.delete(one));
      // Each worktree sees a branch appear, so another's word on it counts for nothing.
      if (!isOwn && step.tree !== this.#checkpoint?.tree.root) continue;
      note(made.commits, commits.map(({ id }) => id));
      note(made.branches, Object.keys(branches).filter((name) => branches[name][0] === null));
      note(made.stashes, stashes?.made);
      note(made.worktrees, worktrees?.made);
    }
    return made;
  }

  /** Whether a new look could find nothing that a session or gatekit did. */
  isComplete(session: string): boolean {
    return !this.#state.restoring && !this.#state.sessions.find(({ id }) => id === session)?.calls.length;
  }

  /** The sessions, the most recently active first. */
  sessions(): SessionSummary[] {
    return this.#state.sessions.toSorted((a, b) => b.lastSeen - a.lastSeen).map((one) => {
      const { id: session, host, started, lastSeen, turn } = one;
      return { session, host, started, lastSeen, turn, busy: isBusy(one, Date.now()) };
    });
  }

  /** The other sessions that are in the middle of a turn, with the files that each has changed since it began. */
  busySessions(except: string): (SessionSummary & { files: string[] })[] {
    return this.sessions().filter(({ session, busy }) => busy && session && session !== except)
      .map((one) => ({ ...one, files: this.changes({ session: one.session }).map(({ path }) => path) }));
  }

  /** The absolute path of a step's change. */
  pathOf({ tree }: Pick<Step, "tree">, { path }: Pick<PathChange, "path">): string {
    return absolute(tree ?? this.project.root, path);
  }

  /** The bytes of a version. Git's reader is loaded only if the journal does not have them. */
  async content(path: string, version: Version): Promise<Uint8Array | undefined> {
    const own = version.held === "journal" &&
      (this.#checkpoint?.fresh.get(version.id) ?? await storedContent(this.project.store, version.id));
    return own || (await this.versions()).content(path, version);
  }

  /** Finds the content of versions. */
  async versions(): Promise<Versions> {
    return this.#versions ??= new (await import("./versions.ts")).Versions(this.project, this.#checkpoint?.fresh);
  }

  #fileState(path: string, version?: Version): FileState | undefined {
    let text: Promise<string | undefined> | undefined;
    const read = async () => {
      if (version!.size > MAX_TEXT_BYTES) return undefined;
      const bytes = await this.content(path, version!);
      const decoded = bytes && decodeText(bytes);
      return decoded?.includes("\0") ? undefined : decoded;
    };
    return version && { text: () => text ??= read(), ...kindOf(version) === LINK && { symlink: true } };
  }
}
