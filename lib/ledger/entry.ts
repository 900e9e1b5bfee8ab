import type { ToolResult } from "../hosts/event.ts";

/** How an event ended. `warn` lets it go on with a message for the agent. */
export type Verdict = "pass" | "warn" | "ask" | "deny";

/** A finding after the policy was applied to it. */
export interface JudgedFinding {
  /** The gate or rule that made it. */
  gate: string;
  /** What it came to. `observe` is only recorded. */
  mode: "observe" | "warn" | "ask" | "deny";
  /** What is wrong. */
  cause: string;
  /** What to do instead. */
  next: string;
  /** Why `mode` is not what the policy says. */
  changed?: {
    /** The kind of reason. */
    by: "promotion" | "approval" | "pause" | "switch" | "cap" | "unattended" | "host";
    /** The reason as a sentence. */
    note: string;
  };
}

/** Something worth keeping that is not a finding, such as a pipeline step or the evidence behind a push. */
export interface Fact {
  /** The gate or command that recorded it. */
  gate: string;
  /** What sort of fact it is. */
  kind: string;
  /** One line for a person. */
  summary: string;
  /** Details for a program. */
  data?: Record<string, unknown>;
}

/** One line of the ledger. */
export interface LedgerEntry {
  /** The version of this line's format. */
  version: 1;
  /** When it was written, in ISO 8601. */
  time: string;
  /** The name of a hook event, or of the CLI command that made the entry. */
  event: string;
  /** The host that sent the event. */
  host?: string;
  /** The session's id. */
  session?: string;
  /** The subagent's id. */
  agent?: string;
  /** The directory of the call. */
  cwd?: string;
  /** The call. Its input is kept before it runs, with secrets redacted and long texts cut. */
  tool?: { name: string; id?: string; input?: Record<string, unknown>; cut?: boolean };
  /** How the call ended, after it ran. */
  outcome?: ToolResult["outcome"];
  /** No gate needed the end of this call, so an entry for it follows only if it failed. */
  settled?: true;
  /** How the event ended. */
  decision: Verdict;
  /** Every finding, whatever became of it. */
  findings?: JudgedFinding[];
  /** What gates recorded besides. */
  facts?: Fact[];
  /** What the person was told. */
  notices?: string[];
  /** The SHA-256 of a stopped call. Its first characters are the code by which a person allows it once. */
  call?: string;
  /** Milliseconds from reading the event to this entry. */
  ms?: number;
  /** Milliseconds in each gate that ran. */
  gateMs?: Record<string, number>;
  /** The wiring that started the hook, and a hash by which another wiring knows the same event. */
  delivery?: { key: number; origin: string; at: number };
}
