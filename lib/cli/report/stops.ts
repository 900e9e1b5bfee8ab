import type { LedgerEntry } from "../../ledger/entry.ts";
import { CODE_LENGTH } from "../../policy/grants.ts";
import { callText, isOverridden, stops } from "./describe.ts";
import { type CallOutcome, type ShownEntry, shownEntry } from "./shown_entry.ts";
import { LruMap } from "./lru_map.ts";

/** What came of a stop, in words. */
export const FOLLOW_UPS = {
  dialog: "A person allowed it in the host's dialog",
  overridden: "A person made an exception, and it went ahead",
  passed: "It was tried again later, and passed",
  retried: "It was tried again, and stopped again",
  moved: "The agent went on another way",
  released: "The agent was allowed to stop without doing it",
  finished: "The agent did more work, and could then finish",
  nothing: "Nothing more was recorded in this session",
} as const;

/** Something that was stopped, and what followed. */
export interface Stop extends ShownEntry {
  /** The code by which a person can allow the call once. */
  code?: string;
  sequel: keyof typeof FOLLOW_UPS;
  /** The same agent's next calls. */
  followedBy: ShownEntry[];
}

const MAX_STOPS = 100;
const SHOWN_AFTER = 3;
/** How far ahead a second try is looked for. */
const LOOK_AHEAD = 30;
const OPEN_SESSIONS = 20;

type LaterEntry = { entry: LedgerEntry; ending: CallOutcome };

/** Collects the latest stops from entries that come newest first. */
export class Stops {
  /** Newest first. */
  readonly latest: Stop[] = [];
  readonly #later = new LruMap<string, LaterEntry[]>(OPEN_SESSIONS);

  constructor(private readonly root: string) {}

  add(entry: LedgerEntry, ending: CallOutcome): void {
    if (this.latest.length >= MAX_STOPS) return;
    const actor = `${entry.session} ${entry.agent}`;
    let later = this.#later.get(actor);
    if (!later) this.#later.set(actor, later = []);
    if (stops(entry.decision)) {
      this.latest.push({
        ...shownEntry(entry, ending, this.root),
        code: entry.call?.slice(0, CODE_LENGTH),
        sequel: ending ? "dialog" : followUpOf(entry, later),
        followedBy: later.filter((next) => next.entry.event === "PreToolUse").slice(0, SHOWN_AFTER)
          .map((next) => shownEntry(next.entry, next.ending, this.root)),
      });
    }
    if (later.unshift({ entry, ending }) > LOOK_AHEAD) later.pop();
  }
}

function followUpOf({ event, tool }: LedgerEntry, later: LaterEntry[]): Stop["sequel"] {
  // An edit is the same only if its text is; a command, whatever description comes with it.
  const identity = (call: LedgerEntry["tool"]) => call?.input?.command ? callText(call) : JSON.stringify(call?.input);
  const again = later.find(({ entry }) => entry.event === event && identity(entry.tool) === identity(tool));
  if (!again) return later.some(({ entry }) => entry.event === "PreToolUse") ? "moved" : "nothing";
  const { decision, findings = [] } = again.entry;
  if (stops(decision)) return again.ending ? "dialog" : "retried";
  if (findings.some(isOverridden)) return "overridden";
  if (findings.some(({ changed }) => changed?.by === "cap")) return "released";
  return event.endsWith("Stop") ? "finished" : "passed";
}
