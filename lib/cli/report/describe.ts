import { quickHash } from "../../base/hash.ts";
import { counted } from "../../base/words.ts";
import type { JudgedFinding, LedgerEntry } from "../../ledger/entry.ts";

const ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz";
/** The fields of a tool's input that say most about the call, best first. */
const TELLING_FIELDS = ["command", "cmd", "file_path", "notebook_path", "pattern", "path", "url", "query", "prompt"];

/** Names an entry by its content, so that the name outlasts rotation. It is shorter than an approval's code. */
export function entryId({ time, event, session, tool, decision, ms, facts }: LedgerEntry): string {
  const hash = quickHash(
    [time, event, session, tool?.id ?? callText(tool), decision, ms, facts?.[0]?.summary].join(),
  );
  return Array.from({ length: 7 }, (_, place) => ID_LETTERS[Math.floor(hash / 32 ** place) % 32]).join("");
}

/** A call as a person knows it: the command, or the tool with what it worked on. Paths in `root` are shortened. */
export function callText(tool: LedgerEntry["tool"], root?: string): string {
  if (!tool?.input) return tool?.name ?? "";
  const { name, input } = tool;
  const field = TELLING_FIELDS.find((key) => typeof input[key] === "string");
  if (!field) return `${name} ${JSON.stringify(input)}`;
  const text = input[field] as string;
  if (field === "command" || field === "cmd") return /bash|shell|exec/i.test(name) ? text : `${name} ${text}`;
  return `${name} ${root && text.startsWith(`${root}/`) ? text.slice(root.length + 1) : text}`;
}

/** What an entry is about: its call, or else its event. */
export function entrySubject({ event, tool, outcome }: LedgerEntry, root?: string): string {
  if (!tool) return event;
  return event === "PreToolUse" ? callText(tool, root) : `${tool.name} ${outcome === "failure" ? "failed" : "ended"}`;
}

/** Whether a verdict or a finding's mode holds the call back. */
export function stops(mode: string | undefined): boolean {
  return mode === "deny" || mode === "ask";
}

/** The gates whose findings held a call back. */
export function stoppingGates(findings: JudgedFinding[]): string[] {
  return [...new Set(findings.filter(({ mode }) => stops(mode)).map(({ gate }) => gate))];
}

/** Whether a person's exception let this finding go. */
export function isOverridden({ changed }: JudgedFinding): boolean {
  return changed !== undefined && ["approval", "pause", "switch"].includes(changed.by);
}

/** Whether the gates had anything to say. */
export function isNotable({ decision, findings, facts, notices }: LedgerEntry): boolean {
  return decision !== "pass" || Boolean(findings?.length || facts?.length || notices?.length);
}

/** Says that lines of the ledger were passed over, and why. */
export function skippedLines(count: number): string {
  return `Skipped ${counted(count, "line")} of the ledger: torn, or written by a newer gatekit.`;
}

/** `2026-03-09 14:05:09`, in this machine's time zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
