import { lstat } from "../../../base/files.ts";
import { isWithin } from "../../../base/path.ts";
import { repoAt, type RepoLocation } from "../../../git/locate.ts";
import { type RepoOptions, viewOf } from "../../../git/repo.ts";
import { UnreadableRepo } from "../../../git/unreadable.ts";
import type { Action, Delete, Write } from "../../action.ts";
import { type GitCommand, has } from "../command_line.ts";
import { locationOf } from "../location.ts";
import { droppedBy, resolvePush } from "../push.ts";
import { canDiscard, reversedDiff, unpackedArchive } from "../risk.ts";
import { comparedBy, reverseDiff, unpackArchive } from "../steps/restore.ts";
import { STEPS } from "../steps/table.ts";
import { Disk } from "./disk.ts";
import { RepoState } from "./repo_state.ts";
import { Step } from "./step.ts";

/** Programs whose output does not stand in for the files that they read. */
const EXTRACTS = /^(git|head|tail|wc|[ef]?grep|rg|cut|diff|cmp|ls|stat|file|du|find|\w*sum)$/;
/** Options with which `git diff` prints no patch. */
const SUMMARIES = ["--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--no-patch", "--quiet"];

const timelines = new WeakMap<Action, Timeline>();

/** The timeline of a call, played as far as anyone has asked. All who look at one call share it. */
export function timelineOf(actions: readonly Action[], options: RepoOptions): Timeline {
  if (!actions.length) return new Timeline(options);
  return timelines.get(actions[0]) ?? timelines.set(actions[0], new Timeline(options)).get(actions[0])!;
}

/** Plays a call's actions out on the files and the repositories that they touch. Nothing is written. */
export class Timeline {
  readonly disk: Disk = new Disk();
  /** The working trees that have been looked at, by git directory. */
  readonly states: Map<string, RepoState> = new Map();
  /** Destructive runs of git whose target is not known, as sentences. */
  readonly doubts: { action: Action; reason: string }[] = [];
  readonly #options: RepoOptions;
  readonly #steps = new Map<Action, Step | undefined>();
  readonly #applied = new Set<Write | Delete>();
  #played = 0;

  constructor(options: RepoOptions) {
    this.#options = options;
  }

  /** The state of a working tree at the point reached. */
  stateOf(location: RepoLocation): RepoState {
    const state = this.states.get(location.gitDir) ?? new RepoState(viewOf(location, this.#options), this.disk);
    return this.states.set(location.gitDir, state).get(location.gitDir)!;
  }

  /** Plays the actions before `end`, or all of them. */
  play(actions: readonly Action[], end?: Action): this {
    for (; this.#played < actions.length && actions[this.#played] !== end; this.#played++) {
      this.#options.deadline?.();
      this.#applyFiles(actions[this.#played]);
    }
    // A program that runs others can record effects of its own after theirs.
    if (!end) { for (const action of actions) this.#applyFiles(action); }
    return this;
  }

  /** Plays the git part of the next action, once. Undefined when it has none, or its repository cannot be read. */
  step(action: Action): Step | undefined {
    if (this.#steps.has(action)) return this.#steps.get(action);
    let step;
    try {
      step = this.#run(action);
    } catch (error) {
      if (!(error instanceof UnreadableRepo)) throw error;
      if (canDiscard(action)) this.doubts.push({ action, reason: `${error.message} ${error.next}` });
    }
    for (const reason of step?.doubts ?? []) this.doubts.push({ action, reason });
    this.#steps.set(action, step);
    return step;
  }

  #run(action: Action): Step | undefined {
    const diff = reversedDiff(action), archive = unpackedArchive(action);
    const git = (action.git ?? diff ?? archive) as GitCommand | undefined;
    const plays = git && (diff || archive || git.name === "push" || Object.hasOwn(STEPS, git.name));
    if (!plays || has(git, "--dry-run")) return undefined;
    if (git.adrift && canDiscard(action)) {
      this.doubts.push({ action, reason: `git ${git.name} would run in a directory that is not known.` });
    }
    const step = git.adrift ? undefined : this.#open(action, git);
    if (!step) return undefined;
    if (diff) reverseDiff(step, diff);
    else if (archive) unpackArchive(step);
    else if (git.name !== "push") STEPS[git.name](step);
    else {
      for (const update of resolvePush(git, step.state)) {
        const { tracking, commit, deleted } = update;
        const isTaken = deleted || (commit && (update.forced || !droppedBy(update, step.state).length));
        if (tracking && isTaken) step.state.graph.set(tracking, commit, true);
      }
    }
    return step;
  }

  #open(action: Action, git: GitCommand): Step | undefined {
    const location = locationOf(git);
    if (!location || this.#isNewRepository(git.dir, location)) return undefined;
    return new Step(action, git, this.stateOf(location), (root) => {
      const inner = repoAt(root);
      return inner && this.stateOf(inner);
    });
  }

  /** Whether the call itself makes the repository that `dir` is in, by a clone, an init or a new worktree. */
  #isNewRepository(dir: string, found: RepoLocation): boolean {
    if (!lstat(dir) && this.disk.kind(dir) !== "folder") return true;
    return [...this.disk.changes.keys()].some((path) => {
      const root = path.replace(/\/\.git$/, "");
      return root !== path && isWithin(root, dir) && isWithin(found.root, root);
    });
  }

  #applyFiles(action: Action): void {
    const { disk } = this;
    const own = new Set(this.step(action)?.changes.flatMap(({ path, movedTo }) => [path, movedTo]));
    const isNext = (effect: Write | Delete) =>
      !own.has(effect.path) && !this.#applied.has(effect) && !!this.#applied.add(effect);
    for (const write of action.writes.filter(isNext)) this.#write(action, write);
    for (const { path, movedTo, named = true } of action.deletes.filter(isNext)) {
      const moves = movedTo ? disk.changes.has(movedTo) : action.program === "mv" && action.unknown.length > 0;
      disk.set(path, { kind: "gone" }, moves ? undefined : { action, named });
    }
  }

  #write(action: Action, { path, kind, from = [], text }: Write): void {
    const { disk } = this, present = disk.kind(path), cause = { action, named: true };
    if (present === "folder" || (present && kind === "touch")) return;
    if (from.length === 1 && disk.kind(from[0]) === "folder" && /^(cp|mv|rsync|ditto|)$|-item$/i.test(action.program)) {
      return disk.copy(from[0], path, cause);
    }
    const feeders = [action, ...action.fedBy];
    const carries = [
      ...kind !== "replace" && present ? disk.carriedAt(path) : [],
      ...feeders.some(({ program }) => EXTRACTS.test(program)) && !from.includes(path)
        ? []
        : from.flatMap((source) => disk.carriedAt(source)),
      ...feeders.flatMap((feeder) => this.#patched(feeder)),
    ];
    const content = disk.fresh(carries, kind === "replace" ? text : undefined);
    disk.set(path, { kind: "file", content }, kind === "replace" && present ? cause : undefined);
  }

  /** What lives on in the patch that a `git diff` prints. */
  #patched(action: Action): string[] {
    const git = action.git as GitCommand | undefined;
    const step = git?.name === "diff" && !has(git, ...SUMMARIES) && this.#open(action, git);
    const sides = step && comparedBy(step, git);
    if (!sides) return [];
    const { state } = step, { scope, matches } = step.select(sides.words);
    const staged = sides.source ? state.index.differences(state.committed, scope) : [];
    return [...staged, ...has(git, "--cached") ? [] : state.modified(scope)].filter(matches).flatMap((path) => {
      const content = has(git, "--cached") ? state.index.get(path) : state.working(path);
      return content ? [content.id, ...content.carries ?? []] : [];
    });
  }
}
