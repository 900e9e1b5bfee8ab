import type { LedgerEntry } from "../../ledger/entry.ts";
import { CODE_LENGTH } from "../../policy/grants.ts";
import { callText, isOverridden, stops } from "./describe.ts";
import { type Ending, type Moment, momentOf } from "./moment.ts";
import { Recent } from "./recent.ts";

/** What came of a stop, in words. */
export const SEQUELS = {
  dialog: "A person allowed it in the host's dialog",
  overridden: "A person made an exception, and it went ahead",
  passed: "It was tried again later, and passed",
  retried: "It was tried again, and stopped again",
  moved: "The agent went on another way",
  released: "The agent was let go without doing it",
  finished: "The agent did more work, and could then finish",
  nothing: "Nothing more was recorded in this session",
} as const;

/** Something that was stopped, and what followed. */
export interface Stop extends Moment {
  /** The code by which a person can allow the call once. */
  code?: string;
  sequel: keyof typeof SEQUELS;
  /** The same agent's next calls. */
  followedBy: Moment[];
}

const MAX_STOPS = 100;
const SHOWN_AFTER = 3;
/** How far ahead a second try is looked for. */
const LOOK_AHEAD = 30;
const OPEN_SESSIONS = 20;

type Later = { entry: LedgerEntry; ending: Ending };

/** Collects the latest stops from entries that come newest first. */
export class Stops {
  /** Newest first. */
  readonly latest: Stop[] = [];
  readonly #later = new Recent<string, Later[]>(OPEN_SESSIONS);
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  add(entry: LedgerEntry, ending: Ending): void {
    if (this.latest.length >= MAX_STOPS) return;
    const actor = `${entry.session} ${entry.agent}`;
    let later = this.#later.get(actor);
    if (!later) this.#later.set(actor, later = []);
    if (stops(entry.decision)) {
      this.latest.push({
        ...momentOf(entry, ending, this.#root),
        code: entry.call?.slice(0, CODE_LENGTH),
        sequel: ending ? "dialog" : sequelOf(entry, later),
        followedBy: later.filter((next) => next.entry.event === "PreToolUse").slice(0, SHOWN_AFTER)
          .map((next) => momentOf(next.entry, next.ending, this.#root)),
      });
    }
    if (later.unshift({ entry, ending }) > LOOK_AHEAD) later.pop();
  }
}

function sequelOf({ event, tool }: LedgerEntry, later: Later[]): Stop["sequel"] {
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
