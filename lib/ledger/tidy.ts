// Keeps a store from growing without bound. No passing call loads this.
import { ifPresent, lstat, visibleIn } from "../base/files.ts";
import { readLedger } from "./read.ts";
import { fileOf } from "./session.ts";
import type { Store } from "./store.ts";

const DAY_MS = 86_400_000;

/** How much is kept. */
export const KEPT = {
  /** Past this many sessions, the least recently active go until a fifth of the room is free. */
  sessions: 1000,
  /** Twice as long as Claude Code keeps a session for resuming. */
  sessionMs: 60 * DAY_MS,
  /** Approved policies. A branch with an older one asks for approval again. */
  policies: 200,
  damagedMs: 30 * DAY_MS,
  /** No write takes this long, so an older draft's writer is dead. */
  draftMs: 60_000,
} as const;

const FOLDERS = [
  "",
  "sessions/",
  "receipts/",
  "policies/",
  "undo/",
  "undo/saves/",
  "undo/content/",
  "journal/",
  "journal/content/",
];
const LEDGER_LINES = 20_000;

/** A stored file, and when it was last written. */
export interface Aged {
  name: string;
  at: number;
}

/** The documents, drafts and damaged files in a folder. `folder` is empty or ends with a slash. */
export function filesIn(store: Store, folder: string): Aged[] {
  return visibleIn(store.path(folder)).flatMap(({ name }) => {
    const info = /\.(json|tmp|damaged)$/.test(name) ? lstat(`${store.dir}/${folder}${name}`) : undefined;
    return info?.isFile ? { name: folder + name, at: info.mtime?.getTime() ?? Date.now() } : [];
  });
}

/** Removes files, which another process may be removing too. */
export function removeFiles(store: Store, files: Aged[]): void {
  for (const { name } of files) ifPresent(() => Deno.removeSync(`${store.dir}/${name}`));
}

/** Removes drafts that a kill left, old damaged files and the state of idle sessions other than `current`. */
export function tidy(store: Store, current = ""): void {
  const files = FOLDERS.flatMap((folder) => filesIn(store, folder)).filter(({ name }) => name !== fileOf(current));
  const isLeftOver = ({ name, at }: Aged) =>
    Date.now() - at > (name.endsWith(".tmp") ? KEPT.draftMs : name.endsWith(".damaged") ? KEPT.damagedMs : Infinity);
  removeFiles(store, files.filter(isLeftOver));

  const sessions = files.filter(({ name }) => name.startsWith("sessions/") && name.endsWith(".json"));
  const isIdle = ({ at }: Aged) => Date.now() - at > KEPT.sessionMs;
  const isFull = sessions.length >= KEPT.sessions;
  if (!isFull && !sessions.some(isIdle)) return;
  noteActivity(store, sessions);
  const room = isFull ? KEPT.sessions * 0.8 : Infinity;
  removeFiles(store, sessions.sort((a, b) => b.at - a.at).filter((one, place) => place >= room || isIdle(one)));
}

/** A session's file is written only when its state changes, so the ledger tells which ones are still at work. */
function noteActivity(store: Store, sessions: Aged[]): void {
  const unseen = new Map(sessions.map((file) => [file.name, file]));
  for (const { session = "", time } of readLedger(store, { newestFirst: true, lines: LEDGER_LINES })) {
    const file = unseen.get(fileOf(session));
    if (!file || !unseen.delete(file.name) || Date.parse(time) <= file.at) continue;
    file.at = Date.parse(time);
    Deno.utimeSync(`${store.dir}/${file.name}`, new Date(time), new Date(time));
  }
}
