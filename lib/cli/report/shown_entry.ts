import type { JudgedFinding, LedgerEntry, Verdict } from "../../ledger/entry.ts";
import type { WorktreeEntry } from "../ledgers.ts";
import { entryId, entrySubject } from "./describe.ts";

/** How a call ended. Undefined when no end was recorded. */
export type CallOutcome = LedgerEntry["outcome"];

/** An entry as a report shows it, with the end of its call, and every text cut to a size. */
export interface ShownEntry {
  id: string;
  time: string;
  session?: string;
  isCall: boolean;
  text: string;
  decision: Verdict;
  ending: CallOutcome;
  findings: JudgedFinding[];
  notes: string[];
}

const MAX_TEXT = 500;
const MAX_LISTED = 5;

/** A copy of the start of a text. A slice would keep the whole text in memory. */
export function clipped(text: string, most = MAX_TEXT): string {
  return text.length > most ? [...text.slice(0, most - 1), "…"].join("") : text;
}

/** Keeps what a report needs of an entry. */
export function shownEntry(entry: WorktreeEntry, ending: CallOutcome, root: string): ShownEntry {
  const { time, session, event, decision, findings = [], facts = [], notices = [] } = entry;
  const notes = [...facts.map(({ gate, summary }) => `[${gate}] ${summary}`), ...notices];
  return {
    id: entryId(entry),
    time,
    session,
    isCall: event === "PreToolUse",
    text: clipped(entrySubject(entry, entry.worktree ?? root)),
    decision,
    ending,
    findings: findings.slice(0, MAX_LISTED)
      .map((finding) => ({ ...finding, cause: clipped(finding.cause), next: clipped(finding.next ?? "") })),
    notes: notes.slice(0, MAX_LISTED).map((note) => clipped(note)),
  };
}
