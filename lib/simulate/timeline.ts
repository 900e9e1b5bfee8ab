import { lstat } from "../base/files.ts";
import { ancestors, isWithin } from "../base/path.ts";
import { repoAt, type RepoLocation } from "../git/locate.ts";
import { type RepoOptions, viewOf } from "../git/repo.ts";
import { UnreadableRepo } from "../git/unreadable.ts";
import type { Action, Delete, Write } from "../shell/action.ts";
import { type GitCommand, has } from "../shell/git/command_line.ts";
import { locationOf } from "../shell/git/location.ts";
import { canDiscard, reversedDiff, unpackedArchive } from "./git/risk.ts";
import { loadPlayer, type Player } from "./git/steps/table.ts";
import { carriedBy, Disk } from "./disk.ts";
import { RepoState } from "./git/repo_state.ts";
import { Step } from "./git/step.ts";

/** Programs whose output does not stand in for the files that they read. */
const EXTRACTS = /^(git|head|tail|wc|[ef]?grep|rg|cut|diff|cmp|ls|stat|file|du|find|\w*sum)$/;
/** Options with which `git diff` prints no patch. */
const SUMMARIES = ["--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--no-patch", "--quiet"];

/** The effects that were recorded from a step. Each timeline works those out for itself. */
export const fromSteps: WeakSet<Write | Delete> = new WeakSet();

const timelines = new WeakMap<Action, Timeline[]>();

/**
 * A timeline of a call that has not yet passed `action`, shared by all who look at the call. It only runs forward, and
 * an output is worked out when it is wanted, so a question about an earlier moment starts another one.
 */
export function timelineOf(actions: readonly Action[], options: RepoOptions, action?: Action): Timeline {
  const started = actions.length ? timelines.getOrInsert(actions[0], []) : [];
  const usable = started.find((timeline) => !action || timeline.isBefore(actions, action));
  // The first is the one that goes on to the end of the call. Of the others only the latest is kept.
  return usable ?? (started[Math.min(started.length, 1)] = new Timeline(options));
}

/** The actions up to `action` that take effect when it runs after a failure. Undefined when that changes nothing. */
export function afterFailureOf(actions: readonly Action[], action: Action): Action[] | undefined {
  const idle = new Set(action.insteadOf), unwritten = action.insteadOf?.flatMap(({ writes }) => writes) ?? [];
  if (!unwritten.length && !action.insteadOf?.some(({ git }) => git)) return undefined;
  // Putting back a copy that was never made fails too.
  const lacksSource = ({ insteadOf, writes }: Action) =>
    insteadOf && writes.some(({ from }) => unwritten.some(({ path }) => from?.includes(path) && !lstat(path)));
  return actions.slice(0, actions.indexOf(action) + 1).filter((one) => !idle.has(one) && !lacksSource(one));
}

/** Plays a call's actions out on the files and the repositories that they touch. Nothing is written. */
export class Timeline {
  readonly disk: Disk;
  /** The working trees that have been looked at, by git directory. */
  readonly states: Map<string, RepoState> = new Map();
  /** Destructive runs of git whose target is not known, as sentences. */
  readonly unknownTargets: { action: Action; reason: string }[] = [];
  readonly #players = new Map<Action, Player | undefined>();
  readonly #steps = new Map<Action, Step | undefined>();
  readonly #applied = new Set<Write | Delete>();
  #played = 0;

  constructor(private readonly options: RepoOptions) {
    this.disk = new Disk(options.deadline);
  }

  /** The state of a working tree at the point reached. */
  stateOf(location: RepoLocation): RepoState {
    const open = () => new RepoState(viewOf(location, this.options), this.disk);
    return this.states.getOrInsertComputed(location.gitDir, open);
  }

  /** Plays on to the git `action`, and gives the repository that it acts on. Undefined outside of one. */
  async stateBefore(actions: readonly Action[], action: Action): Promise<RepoState | undefined> {
    const location = action.git && locationOf(action.git as GitCommand);
    return location && (await this.play(actions, action)).stateOf(location);
  }

  /** Whether it can still stop before `action`. */
  isBefore(actions: readonly Action[], action: Action): boolean {
    return actions.includes(action, this.#played);
  }

  /** Plays the actions before `end`, or all of them. */
  async play(actions: readonly Action[], end?: Action): Promise<this> {
    // A program that runs others can record effects of its own after theirs.
    for (const outer of actions[this.#played]?.via ?? []) if (this.#steps.has(outer)) this.#applyFiles(outer);
    for (let at = this.#played; at < actions.length; at++) {
      this.#players.set(actions[at], await loadPlayer(actions[at]));
      if (actions[at] === end) break;
    }
    for (; this.#played < actions.length && actions[this.#played] !== end; this.#played++) {
      this.options.deadline?.();
      this.#applyFiles(actions[this.#played]);
    }
    if (!end) { for (const action of actions) this.#applyFiles(action); }
    return this;
  }

  /** Plays the git part of the action that `play` stopped at, once. Undefined when it has none that can be read. */
  step(action: Action): Step | undefined {
    if (this.#steps.has(action)) return this.#steps.get(action);
    let step;
    try {
      step = this.#run(action);
    } catch (error) {
      if (!(error instanceof UnreadableRepo)) throw error;
      if (canDiscard(action)) this.unknownTargets.push({ action, reason: `${error.message} ${error.next}` });
    }
    for (const reason of step?.unknownTargets ?? []) this.unknownTargets.push({ action, reason });
    this.#steps.set(action, step);
    return step;
  }

  #run(action: Action): Step | undefined {
    const player = this.#players.get(action);
    if (!player) return undefined;
    const git = (action.git ?? reversedDiff(action) ?? unpackedArchive(action)) as GitCommand;
    if (has(git, "--dry-run")) return undefined;
    if (git.adrift && canDiscard(action)) {
      this.unknownTargets.push({ action, reason: `git ${git.name} would run in a directory that is not known.` });
    }
    const step = git.adrift ? undefined : this.#open(action, git);
    if (step) player(step);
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
    // A folder that is only made to hold some file is no repository.
    const isMade = (path: string) => this.disk.isChanged(path) && this.disk.locate(path).kind !== "folder";
    return [...ancestors(dir)].some((root) => isWithin(found.root, root) && isMade(`${root}/.git`));
  }

  #applyFiles(action: Action): void {
    const { disk } = this;
    const own = new Set(this.step(action)?.changes.flatMap(({ path, movedTo }) => [path, movedTo]));
    const isPending = (effect: Write | Delete) =>
      !own.has(effect.path) && !fromSteps.has(effect) && !this.#applied.has(effect);
    const writes = action.writes.filter(isPending), deletes = action.deletes.filter(isPending);
    for (const effect of [...writes, ...deletes]) this.#applied.add(effect);
    for (const write of writes) this.#write(action, write);
    for (const { path, movedTo, named = true } of deletes) {
      const moves = movedTo ? disk.wasSet(movedTo) : action.program === "mv" && action.unknown.length > 0;
      disk.set(path, undefined, moves ? undefined : { action, named });
    }
  }

  #write(action: Action, write: Write): void {
    const { path, kind, from = [] } = write;
    if (isWithin("/dev/null", path)) return;
    const { disk } = this, present = disk.kind(path), cause = { action, named: true };
    if (present === "folder" || (present && kind === "touch")) return;
    if (from.length === 1 && disk.kind(from[0]) === "folder" && /^(cp|mv|rsync|ditto|)$|-item$/i.test(action.program)) {
      return disk.copy(from[0], path, cause);
    }
    const feeders = [action, ...action.fedBy];
    const isExtract = feeders.some(({ program }) => EXTRACTS.test(program)) && !from.includes(path);
    const carries = [
      ...kind !== "replace" && present ? disk.carriedAt(path) : [],
      ...isExtract ? [] : from.flatMap((source) => disk.carriedAt(source)),
      ...feeders.flatMap((feeder) => this.#patched(feeder)),
    ];
    disk.set(path, disk.fresh(carries, write), kind === "replace" && present ? cause : undefined);
  }

  /** What lives on in the patch that a `git diff` prints. */
  #patched(action: Action): string[] {
    const git = action.git as GitCommand | undefined;
    const step = git?.name === "diff" && !has(git, ...SUMMARIES) && this.#open(action, git);
    const sides = step && step.compared();
    if (!sides) return [];
    const { state } = step, { scope, matches } = step.select(sides.words);
    const staged = sides.source ? state.index.differences(state.committed, scope) : [];
    const paths = [...staged, ...has(git, "--cached") ? [] : state.modified(scope)].filter(matches);
    return paths.flatMap((path) => carriedBy(has(git, "--cached") ? state.index.get(path) : state.working(path)));
  }
}
