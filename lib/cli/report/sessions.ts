import type { WorktreeEntry } from "../ledgers.ts";
import { isNotable, stops } from "./describe.ts";
import { type CallOutcome, type ShownEntry, shownEntry } from "./shown_entry.ts";
import { LruMap } from "./lru_map.ts";

/** One session's course. */
export interface SessionTimeline {
  session: string;
  host?: string;
  /** The root of its worktree, when the report was made in another. */
  worktree?: string;
  from: string;
  to: string;
  calls: number;
  stopped: number;
  warned: number;
  /** Oldest first. A number stands for that many entries that were left out. */
  moments: (ShownEntry | number)[];
}

const MAX_SESSIONS = 30;
/** A session is counted twice only if more than these came between two of its entries. */
const REMEMBERED_SESSIONS = 20_000;
/** A timeline has its latest entries, and before those the ones at which a gate spoke. */
const LATEST = 80;
const WITH_NOTABLE = 140;

/** Collects the latest sessions from entries that come newest first. */
export class Sessions {
  readonly #kept = new Map<string, SessionTimeline>();
  readonly #others = new LruMap<string, true>(REMEMBERED_SESSIONS);
  #otherCount = 0;

  constructor(private readonly root: string) {}

  /** An entry without a session, such as a run of `verify`, goes on a timeline of its own. */
  add(entry: WorktreeEntry, ending: CallOutcome): void {
    const { session = "", host, worktree, time, event, decision } = entry;
    let timeline = this.#kept.get(session);
    if (!timeline && session && this.#kept.size >= MAX_SESSIONS) {
      if (this.#others.get(session)) return;
      this.#others.set(session, true);
      this.#otherCount++;
      return;
    }
    timeline ??= { session, host, worktree, from: time, to: time, calls: 0, stopped: 0, warned: 0, moments: [] };
    this.#kept.set(session, timeline);
    timeline.from = time;
    if (event === "PreToolUse") timeline.calls++;
    if (stops(decision)) timeline.stopped++;
    if (decision === "warn") timeline.warned++;
    const { moments } = timeline;
    if (moments.length < (isNotable(entry) ? WITH_NOTABLE : LATEST)) {
      moments.push(shownEntry(entry, ending, this.root));
    } else if (typeof moments.at(-1) === "number") (moments[moments.length - 1] as number)++;
    else moments.push(1);
  }

  /** The number of all sessions, and the latest of them. */
  results(): { count: number; latest: SessionTimeline[] } {
    const latest = [...this.#kept.values()].map((one) => ({ ...one, moments: one.moments.toReversed() }))
      .sort((a, b) => Number(!a.session) - Number(!b.session));
    return { count: latest.filter(({ session }) => session).length + this.#otherCount, latest };
  }
}
