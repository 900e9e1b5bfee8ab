import type { Journal } from "../../journal/journal.ts";
import { type ChangedByCall, sessionChanges } from "../session_changes.ts";

/** What one session changed, cut to a size for a report. */
export interface ChangedInSession {
  session: string;
  /** How many files it changed, and how many of them in a call that did not name them. */
  files: number;
  unpredicted: number;
  /** Its latest calls that changed something, oldest first. */
  turns: { turn: number; calls: (ChangedByCall & { moreFiles: number })[] }[];
  earlierCalls: number;
}

const MAX_CALLS = 100;
const MAX_FILES = 20;

/** The changes of those of `sessions` that made any. `wants` picks calls by their time. */
export async function changesOfSessions(
  journals: Journal[],
  sessions: string[],
  wants: (call: { session: string; time: string }) => boolean,
  diffs: boolean,
): Promise<ChangedInSession[]> {
  const found: ChangedInSession[] = [];
  for (const session of sessions) {
    const calls = (await sessionChanges(journals, session, { diffs }))
      .flatMap(({ turn, calls }) => calls.map((call) => ({ turn, call })))
      .filter(({ call: { time } }) => wants({ session, time }));
    if (!calls.length) continue;
    const files = calls.flatMap(({ call }) =>
      call.files.map((file) => ({ ...file, path: `${call.root}/${file.path}` }))
    );
    const count = (some: typeof files) => new Set(some.map(({ path }) => path)).size;
    found.push({
      session,
      files: count(files),
      unpredicted: count(files.filter(({ predicted }) => !predicted)),
      turns: Array.from(Map.groupBy(calls.slice(-MAX_CALLS), ({ turn }) => turn), ([turn, some]) => ({
        turn,
        calls: some.map(({ call }) => ({
          ...call,
          files: call.files.slice(0, MAX_FILES),
          moreFiles: Math.max(0, call.files.length - MAX_FILES),
        })),
      })),
      earlierCalls: Math.max(0, calls.length - MAX_CALLS),
    });
  }
  return found;
}
