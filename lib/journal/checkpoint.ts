import { ifPresent } from "../base/files.ts";
import { quickHash } from "../base/hash.ts";
import { repoAt } from "../git/locate.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { Project } from "../ledger/project.ts";
import type { Bytes } from "./content.ts";
import { covers, type Entry, isOutside, isUnheld } from "./entry.ts";
import { FileList } from "./file_list.ts";
import { diskSize, type Limits, MEGABYTE } from "./limits.ts";
import { isChange, type Look } from "./look.ts";
import { beginCall, endCall, forgetOldCalls, passBoundary, sessionOf } from "./sessions.ts";
import { type CallPlan, type OpenCall, openCall, readState, type State, type TreeState, writeState } from "./state.ts";
import type { Step } from "./step.ts";
import { survey } from "./survey.ts";

/** Why a checkpoint is taken. */
export interface Occasion {
  project: Project;
  limits: Limits;
  /** The root of the worktree, when that is not the project's. A call's after-event takes the call's. */
  tree?: string;
  /** Undefined for a look by the command line. */
  event?: HookEvent;
  /** Before a call, what it is expected to do. */
  plan?: CallPlan;
  /** Paths that are watched even if git ignores them. */
  guarded?: readonly string[];
  /** The command line looks at these paths alone, `before` it replaces them or after. */
  only?: { paths: string[]; before: boolean };
}

const SWEEP_EVERY_MS = 3_600_000;
const MAX_LOG_BYTES = 16 * MEGABYTE;
/** Of more files that cannot be saved, a session is told of the largest. */
const MAX_TOLD = 100;

/** A look at a tree, and what it found. Nothing is written until `save`. */
export class Checkpoint {
  readonly state: State;
  readonly tree: TreeState;
  readonly list: FileList;
  /** The call that the event ends. */
  readonly ending?: OpenCall;
  /** When it was taken. It is later than every checkpoint so far, whatever the clock says. */
  readonly time: number;
  /** What has changed since the last checkpoint. */
  steps: Step[] = [];
  /** The content that it is about to store, by id. */
  fresh: Map<string, Bytes> = new Map();
  /** What the call puts at risk and cannot be saved, largest first, unless the session knows. */
  unsaved: string[] = [];
  /** What the person should know of the journal itself. */
  readonly notices: string[] = [];
  #isSaved = false;

  private constructor(readonly occasion: Occasion) {
    const { project: { store }, event } = occasion;
    const state = this.state = readState(store);
    this.time = state.time = Math.max(Date.now(), (state.time ?? 0) + 1);
    forgetOldCalls(state, Date.now());
    this.ending = event?.result && openCall(state, event);
    const root = this.ending ? this.ending.tree : occasion.tree;
    const known = state.trees.find((one) => one.root === root);
    this.tree = known ?? { root, recent: [], lookedAt: 0 };
    if (!known) state.trees.push(this.tree);
    this.list = new FileList(store, this.tree);
  }

  /** Looks at as much as the occasion calls for. */
  static async take(occasion: Occasion): Promise<Checkpoint> {
    let checkpoint = new Checkpoint(occasion);
    // Another hook may have replaced the list between the two reads.
    if (checkpoint.list.isLost) checkpoint = new Checkpoint(occasion);
    await checkpoint.#look();
    return checkpoint;
  }

  /** The absolute root of its tree. */
  get root(): string {
    return this.tree.root ?? this.occasion.project.root;
  }

  async #look(): Promise<void> {
    const { occasion: { project, limits, event, plan, only }, state, tree, list, ending } = this;
    if (list.isLost) {
      this.notices.push("The journal's list of files was damaged, so it starts again from the files as they are.");
    }
    const { look, git, isWhole } = await survey(this);
    const atRisk = plan?.replaces ?? only?.paths ?? [], retries = isWhole && !event?.tool && !event?.stop;
    if (look.seen.size || ((retries || atRisk.length) && list.where(isUnheld).length)) {
      const given = { store: project.store, limits, digits: tree.git?.digits ?? 40, atRisk, retries };
      this.fresh = await (await import("./identify.ts")).identify(look, given);
    }
    if (git || ending?.recorded || [...look.seen.values()].some(isChange)) {
      const { stepsFound } = await import("./steps_found.ts");
      const moment = { sessions: state.sessions, tree: tree.root, now: this.time, event, ending };
      this.steps = await stepsFound(look, git, { ...moment, project, state, treeState: tree });
    }
    this.#apply(look);
    if (event && state.evicted) {
      const paths = (await import("../base/words.ts")).listed(state.evicted, 5);
      this.notices.push(
        `The journal is full, and has dropped an earlier copy of ${paths}. Raise \`maxMegabytes\` to keep more.`,
      );
      state.evicted = undefined;
    }
    if (isWhole) {
      tree.lookedAt = this.time;
      if (state.restoring && state.restoring.tree === tree.root) state.restoring.paths = [];
      for (const session of state.sessions) {
        session.calls = session.calls.filter((call) => call.tree !== tree.root || !call.ended || call.background);
      }
    }
    if (event && plan) this.#findUnsaved(event, plan);
  }

  #apply(look: Look): void {
    for (const [path, { after }] of look.seen) {
      if (after) this.list.set(after);
      else this.list.delete(path);
    }
  }

  #findUnsaved(event: HookEvent, { replaces, unseen }: CallPlan): void {
    const session = sessionOf(this.state, event, Date.now());
    const unheld = this.list.where(isUnheld).filter(({ id, size }) => size || !id).sort((a, b) => b.size - a.size);
    const isNamed = ({ path }: Entry) => replaces.some((named) => covers(named, path));
    // A call that names a file is a greater danger to it than one that merely might touch it.
    const markOf = (entry: Entry) => quickHash(`${isNamed(entry)} ${entry.path}`);
    const atRisk = unheld.filter((entry) => unseen || isNamed(entry));
    const marks = [...atRisk.filter(isNamed).slice(0, MAX_TOLD), ...unseen ? unheld.slice(0, MAX_TOLD) : []].map(
      markOf,
    );
    if (marks.every((mark) => session.told.includes(mark))) return;
    this.unsaved = atRisk.filter((entry) => !session.told.includes(markOf(entry))).map(({ path }) => path);
    session.told = [...new Set([...session.told, ...marks])].slice(-3 * MAX_TOLD);
  }

  /** Stores it, once. The caller holds the store's lock. `holds` when the event is a stop that was sent back. */
  async save({ holds = false, durable = false } = {}): Promise<void> {
    if (this.#isSaved) return;
    this.#isSaved = true;
    const isOvertaken = readState(this.occasion.project.store).serial !== this.state.serial;
    const checkpoint = isOvertaken ? await Checkpoint.take(this.occasion) : this;
    checkpoint.#noteEvent(holds);
    await checkpoint.write({ durable });
  }

  /** Writes content, the list and the steps, and then the state that makes them count. */
  async write({ durable = false } = {}): Promise<void> {
    const { occasion: { project, limits }, state, tree, list, steps } = this, { store } = project, { usage } = state;
    const named = [...state.sessions.flatMap(({ calls }) => calls), state.restoring ?? { paths: [] }]
      .flatMap(({ paths }) => paths.filter(isOutside));
    for (const { path } of list.recent()) {
      if (isOutside(path) && !named.some((one) => covers(one, path))) list.delete(path);
    }
    for (const [id, bytes] of this.fresh) {
      (await import("./content.ts")).storeContent(store, id, bytes, { durable });
      usage.bytes += diskSize(bytes.length);
    }
    const oldList = tree.list;
    list.saveTo(store, tree);
    if (steps.length) {
      (await import("./log.ts")).appendToLog(store, state, steps, { durable });
      state.lastStep = this.time;
    }
    state.trees = state.trees.filter(({ root }) => !root || repoAt(root));
    writeState(store, state, { durable });
    if (oldList && oldList !== tree.list) ifPresent(() => Deno.removeSync(store.path(`journal/${oldList}`)));

    const isFull = usage.bytes > limits.maxMegabytes * MEGABYTE || (state.logBytes ?? 0) > MAX_LOG_BYTES;
    const isDue = Math.abs(Date.now() - usage.swept) > Math.min(SWEEP_EVERY_MS, limits.keep);
    if (!durable && (isFull || isDue)) (await import("./sweep.ts")).sweep(store, state, limits, MAX_LOG_BYTES);
  }

  #noteEvent(holds: boolean): void {
    const { occasion: { event, plan }, state, tree, ending } = this, now = Date.now();
    if (!event) return;
    const session = sessionOf(state, event, now);
    if (event.name !== "SessionEnd") session.lastSeen = this.time;
    if (plan) beginCall(session, event, plan, this.time, tree.root);
    else if (!event.tool) passBoundary(session, event, holds);
    else if (ending) {
      ending.background ||= event.tool.background;
      endCall(session, ending, now, tree.coarse === "turns" && ending.unseen);
    }
  }
}
