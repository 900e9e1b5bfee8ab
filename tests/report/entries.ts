import type { LedgerEntry } from "../../lib/ledger/entry.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Text that would act, were it taken for HTML, Markdown or a terminal's commands. */
export const HOSTILE = `</code></pre></script><img src=x onerror="document.title='run'"><script>document.title='run'` +
  "</script> ``` | [link](https://example.com) @octocat\n# Heading \x1b[2J\x1b]0;title\x07\x9b31m \u202e";

let serial = 0;

/** A ledger entry, a second later than the one before. */
export function entry(fields: Partial<LedgerEntry>): LedgerEntry {
  const time = new Date(Date.UTC(2026, 2, 9, 12) + 1000 * serial++).toISOString();
  return { version: 1, time, event: "PreToolUse", host: "claude", session: "s1", decision: "pass", ...fields };
}

export function called(command: string, fields: Partial<LedgerEntry> = {}) {
  return entry({ tool: { name: "Bash", id: `call-${serial}`, input: { command } }, ...fields });
}

export function stopped(command: string, gate: string, mode: "deny" | "ask" = "deny", fields = {}) {
  const findings = [{ gate, mode, cause: `${gate} objects.`, next: "Do it another way." }];
  return called(command, { decision: mode, findings, call: "c0de".repeat(16), ...fields });
}

/** A call, and the entry of its end. */
export function ran(before: LedgerEntry, outcome: "success" | "failure" = "success") {
  const event = outcome === "success" ? "PostToolUse" : "PostToolUseFailure";
  const { session, cwd, tool } = before;
  return [before, entry({ event, session, cwd, tool: { name: tool!.name, id: tool!.id }, outcome })];
}

/** Texts stand for lines as they are. */
export function jsonLines(lines: unknown[]) {
  return lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
}

export function withLedger(sandbox: Sandbox, lines: (LedgerEntry | string)[]) {
  return sandbox.write({ ".gatekit/ledger.jsonl": jsonLines(lines), ".gatekit/.gitignore": "*\n" });
}
