import { parseDuration } from "../base/duration.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import { type CliCall, type Flag, UsageError } from "./command.ts";

/** The flags that choose a part of the past. */
export const SPAN_FLAGS: Record<string, Flag> = {
  session: { value: "ID", repeats: true, description: "Only the session whose id starts like this." },
  since: { value: "TIME", description: "From this time on: 2h, 7d, today, 2026-03-09 or 2026-03-09T14:00." },
  until: { value: "TIME", description: "Up to this time. A day is taken whole." },
};

/** The flags that choose entries by what the gates said. */
export const VERDICT_FLAGS: Record<string, Flag> = {
  gate: { value: "ID", repeats: true, description: "Only what this gate or rule found or recorded." },
  decision: {
    value: "KIND",
    repeats: true,
    choices: ["stopped", "deny", "ask", "warn", "observe", "pass"],
    description: "Only what ended this way.",
  },
};

/** What the filter flags of a command select. */
export interface EntryFilter {
  /** The earliest time that can match, in milliseconds since 1970. */
  since: number;
  /** Whether any filter was given. */
  narrows: boolean;
  matches(entry: Pick<LedgerEntry, "time" | "session"> & Partial<LedgerEntry>): boolean;
}

/** Reads `SPAN_FLAGS` and `VERDICT_FLAGS`. Different flags must all hold; of one flag's values, any. */
export function entryFilter({ value, values, has }: CliCall): EntryFilter {
  const since = has("since") ? parseTime("since", value("since")!) : -Infinity;
  const until = has("until") ? parseTime("until", value("until")!) : Infinity;
  if (since > until) throw new UsageError("--since is later than --until.", "Swap the two.");
  const isTimed = has("since") || has("until");
  const [sessions, gates] = [values("session"), values("gate")];
  const decisions = values("decision").flatMap((kind) => kind === "stopped" ? ["deny", "ask"] : [kind]);
  const isNamed = ({ gate, data }: { gate: string; data?: Record<string, unknown> }) =>
    gates.includes(gate) || gates.includes(data?.rule as string);
  return {
    since,
    narrows: isTimed || sessions.length + gates.length + decisions.length > 0,
    matches({ time, session, decision, findings, facts }) {
      if (sessions.length && !sessions.some((start) => session?.startsWith(start))) return false;
      if (gates.length && !findings?.some(isNamed) && !facts?.some(isNamed)) return false;
      if (decisions.length && !decisions.includes(decision!)) {
        if (!decisions.includes("observe") || !findings?.some(({ mode }) => mode === "observe")) return false;
      }
      return !isTimed || (since <= Date.parse(time) && Date.parse(time) <= until);
    },
  };
}

function parseTime(flag: "since" | "until", written: string): number {
  const text = written.trim().toLowerCase().replace(/ ago$/, "");
  const ago = parseDuration(text.replace(/^(\d+) ?w(?:eeks?)?$/, (_, weeks) => `${weeks * 7}d`));
  if (ago !== undefined) return Date.now() - ago;
  const day = dayNamed(text);
  if (day) return flag === "since" ? day.setHours(0, 0, 0, 0) : day.setHours(23, 59, 59, 999);
  const moment = dayNamed(text.slice(0, 10)) && Date.parse(text.toUpperCase());
  if (moment) return moment;
  throw new UsageError(`--${flag} cannot be "${written}".`, "Give a time such as 2h, 7d, today or 2026-03-09T14:00.");
}

/** Some moment of the local day that `text` names, if there is such a day. */
function dayNamed(text: string): Date | undefined {
  const daysBack = ["today", "yesterday"].indexOf(text);
  const now = new Date();
  if (daysBack >= 0) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack, 12);
  const date = new Date(`${text}T12:00`);
  // `Date` takes 31 February for a day in March.
  return /^\d{4}-\d\d-\d\d$/.test(text) && date.getDate() === Number(text.slice(8)) ? date : undefined;
}

/** The value of `--limit`, or `byDefault`. `--all` lifts it. */
export function limitOf({ value, has }: CliCall, byDefault: number): number {
  const written = value("limit");
  if (written === undefined) return has("all") ? Infinity : byDefault;
  if (/^[1-9]\d*$/.test(written)) return Number(written);
  throw new UsageError(`--limit cannot be "${written}".`, "Give a whole number from 1 up, or use --all.");
}
