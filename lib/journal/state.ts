// `journal/state.json` is written last, and names all else that a checkpoint wrote. So a kill or a full disk at any
// moment leaves the journal as it was before that checkpoint, and the next one finds the same changes again.
import { quickHash } from "../base/hash.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { Format, Store } from "../ledger/store.ts";
import type { Entry } from "./entry.ts";
import type { GitState } from "./git_state.ts";
import type { Author } from "./step.ts";

/** Where the journal stands. */
export interface State {
  /** Differs after every write, which tells a hook that another one came first. */
  serial: string;
  /** How much of the log counts. Undefined when all of it does. */
  logBytes?: number;
  /** The time of the latest checkpoint. */
  time?: number;
  /** The time of the latest step. */
  lastStep?: number;
  /** What the stored content takes, as counted at `swept` and added to since. */
  usage: { bytes: number; swept: number };
  trees: TreeState[];
  sessions: SessionState[];
  /** Files whose only earlier copy had to go for want of room, until a person is told. */
  evicted?: string[];
  /** A `rewind` or `undo` that has not finished, with the paths whose change is still to be found. */
  restoring?: { author: Author; tree?: string; paths: string[] };
}

/** One working tree at its latest checkpoint. */
export interface TreeState {
  /** Undefined for the tree that holds the journal, which may be moved. */
  root?: string;
  /** The file that lists its entries. */
  list?: string;
  /** The entries that changed since that was written, and the paths that are gone. */
  recent: (Entry | string)[];
  git?: GitState;
  /** When all of it was last looked at. */
  lookedAt: number;
  /** Its last look took longer than it should. */
  wasSlow?: boolean;
  /** It is too slow to look at around each call, or even at each turn. */
  coarse?: "turns" | "paths";
}

/** One session of an agent. */
export interface SessionState {
  id: string;
  host: string;
  started: number;
  lastSeen: number;
  turn: number;
  /** A turn has begun and has not been let end. */
  active: boolean;
  /** Its host tells of prompts. On other hosts the first call after a stop begins a turn. */
  prompted?: boolean;
  /** The calls that may still be changing files. */
  calls: OpenCall[];
  /** Stands for each thing that it was told cannot be saved. */
  told: number[];
}

/** What a call is expected to do. Paths are as in a step, and a folder stands for all beneath it. */
export interface CallPlan {
  /** The paths that it writes or deletes. */
  paths: string[];
  /** Those whose present content it discards. */
  replaces: string[];
  /** For each path that it fills from other files, those files. */
  copies: [to: string, from: string[]][];
  /** It is a shell's or a server's, so that it may do more than `paths` says. */
  shell: boolean;
  /** It runs a program that can change any file. */
  unseen: boolean;
  /** It brings back content from a stash or a patch, which may be anyone's work. */
  restores: boolean;
  /** Some of it goes on after the call has ended. */
  background: boolean;
}

/** A call that was let through. */
export interface OpenCall extends CallPlan {
  key: string;
  author: Author;
  tree?: string;
  /** The time of the checkpoint before it. */
  started: number;
  /** When its after-event came. It stays for its background job, or until a coarse journal next looks. */
  ended?: number;
  /** A later call of the same agent has ended, so the host has probably refused this one. */
  overtaken?: boolean;
  /** The files that its background job was seen to write. */
  wrote?: string[];
  /** The log holds steps of it. */
  recorded?: boolean;
}

const NAME = "journal/state.json";

const FORMAT: Format<State> = {
  version: 1,
  transient: true,
  accepts: ({ serial, usage, trees, sessions }) =>
    typeof serial === "string" && Number.isFinite(usage?.bytes) &&
    Array.isArray(trees) && trees.every((tree) => Array.isArray(tree?.recent)) &&
    Array.isArray(sessions) && sessions.every((one) => Array.isArray(one?.calls) && Array.isArray(one.told)),
};

/** The state of a journal that has just begun. */
export function newState(): State {
  return { serial: "", usage: { bytes: 0, swept: 0 }, trees: [], sessions: [] };
}

/** The stored state, or a new one. */
export function readState(store: Store): State {
  return store.read(NAME, FORMAT) ?? newState();
}

/** Makes a checkpoint count. The caller holds the store's lock. */
export function writeState(store: Store, state: State, { durable = false } = {}): void {
  store.write(NAME, { ...FORMAT, transient: !durable }, { ...state, serial: Math.random().toString(36).slice(2) });
}

/** What the events before and after one call have in common, also on a host that gives calls no id. */
export function callKey({ tool, agent }: HookEvent): string {
  const paths = tool!.files.map((file) => "path" in file ? file.path : "");
  // A command may hold a secret, so only its hash is kept.
  return tool!.id ?? String(quickHash(JSON.stringify([agent?.id, tool!.name, tool!.command ?? paths])));
}

/** The call that an event is about, if it was let through as one that may change files and has not ended. */
export function openCall(state: State, event: HookEvent): OpenCall | undefined {
  const key = callKey(event);
  return state.sessions.find(({ id }) => id === event.session)?.calls.find((call) => call.key === key && !call.ended);
}
