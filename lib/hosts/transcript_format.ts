import type { ToolResult } from "./event.ts";

/** A call or its end, as one record of a transcript tells it. */
export interface TranscriptEvent {
  session?: string;
  agent?: string;
  cwd?: string;
  /** A call whose input cannot be worked out has none. */
  tool: { name: string; id?: string; input?: Record<string, unknown> };
  outcome?: ToolResult["outcome"];
}

/** How one host stores its sessions, as JSON Lines with a `timestamp` on each record. */
export interface TranscriptFormat {
  host: string;
  /** The folders that may hold sessions of the projects at `roots`. */
  folders(home: string, roots: string[]): string[];
  /** The directory in which the session began, if this record names it. */
  directoryOf(record: Record<string, unknown>): unknown;
  /** Makes a reader for the records of one file, in order. It gives undefined for a record that it does not know. */
  reader(): (record: Record<string, unknown>) => TranscriptEvent[] | Promise<TranscriptEvent[]> | undefined;
}

/** A field's value if it is text. */
export function stringOrNothing(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
