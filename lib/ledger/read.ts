import { ifPresent } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";
import { LEDGER_FILES } from "./append.ts";
import type { LedgerEntry } from "./entry.ts";
import type { Store } from "./store.ts";

/** How to read the ledger. */
export interface ReadOptions {
  /** Start at the latest entry and go back. */
  newestFirst?: boolean;
  /** Stop after this many lines. */
  lines?: number;
  /** Pass over the lines without this text, which is far quicker than parsing them. */
  holding?: string;
  /** Called for each line that is torn, or of a format that this version does not know. */
  onSkipped?: () => void;
  /** Called with the length of each line, for showing progress. */
  onRead?: (length: number) => void;
}

const CHUNK_BYTES = 2 ** 16;
const NEWLINE = 10;
const VERDICTS: unknown[] = ["pass", "warn", "ask", "deny"];
const FINDING_MODES: unknown[] = ["observe", "warn", "ask", "deny"];

/** Streams the ledger's entries, oldest first, holding one chunk in memory at a time. */
export function* readLedger(store: Store, options: ReadOptions = {}): Generator<LedgerEntry> {
  const { newestFirst, holding = "", onSkipped, onRead } = options;
  let left = options.lines ?? Infinity;
  for (const name of newestFirst ? LEDGER_FILES : LEDGER_FILES.toReversed()) {
    using file = ifPresent(() => Deno.openSync(store.path(name)));
    if (!file) continue;
    for (const line of newestFirst ? linesBackward(file) : linesForward(file)) {
      if (left-- <= 0) return;
      onRead?.(line.length + 1);
      if (!line.includes(holding)) continue;
      const entry = parseEntry(line);
      if (entry) yield entry;
      else if (line.trim()) onSkipped?.();
    }
  }
}

/** The entry on one line of the ledger, or undefined if the line is not one. */
export function parseEntry(line: string): LedgerEntry | undefined {
  const value = parseRecord(line);
  return isEntry(value) ? value : undefined;
}

/** The JSON object on one line, or undefined if the line is torn or holds something else. */
export function parseRecord(line: string): Record<string, unknown> | undefined {
  const value = parseOrNothing(line);
  return isRecord(value) ? value : undefined;
}

const isText = (value: unknown) => typeof value === "string";
const isTextOrAbsent = (value: unknown) => value === undefined || isText(value);
const isListOf = (list: unknown, test: (item: unknown) => boolean) =>
  list === undefined || (Array.isArray(list) && list.every(test));
const isFact = (fact: unknown) => isRecord(fact) && [fact.gate, fact.kind, fact.summary].every(isText);
const isFinding = (one: unknown) =>
  isRecord(one) && [one.gate, one.cause, one.next ?? ""].every(isText) && FINDING_MODES.includes(one.mode) &&
  (one.changed === undefined || (isRecord(one.changed) && isText(one.changed.by) && isText(one.changed.note)));

/** Checks every field that a reader relies on, so that one damaged line cannot end a report. */
function isEntry(value: unknown): value is LedgerEntry {
  if (!isRecord(value) || value.version !== 1) return false;
  const { time, event, decision, host, session, agent, cwd, outcome, call, tool, gateMs } = value;
  return isText(time) && !Number.isNaN(Date.parse(time)) && isText(event) && VERDICTS.includes(decision) &&
    [host, session, agent, cwd, outcome, call].every(isTextOrAbsent) &&
    (tool === undefined || (isRecord(tool) && isText(tool.name) && isRecord(tool.input ?? {}))) &&
    isListOf(value.findings, isFinding) && isListOf(value.facts, isFact) && isListOf(value.notices, isText) &&
    (gateMs === undefined || isRecord(gateMs));
}

/** The lines of an open file from its current position on. */
export function* linesForward(file: Deno.FsFile): Generator<string> {
  const decoder = new TextDecoder();
  const chunk = new Uint8Array(CHUNK_BYTES);
  let rest = "";
  for (let count; (count = file.readSync(chunk));) {
    const lines = decoder.decode(chunk.subarray(0, count), { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
  if (rest) yield rest;
}

function* linesBackward(file: Deno.FsFile): Generator<string> {
  const decoder = new TextDecoder();
  let rest = new Uint8Array();
  for (let end = file.seekSync(0, Deno.SeekMode.End); end > 0;) {
    const start = file.seekSync(Math.max(0, end - Math.max(CHUNK_BYTES, rest.length)), Deno.SeekMode.Start);
    const bytes = new Uint8Array(end - start + rest.length);
    for (let done = 0; done < end - start;) done += file.readSync(bytes.subarray(done, end - start)) ?? Infinity;
    bytes.set(rest, end - start);
    // The bytes before the first line break belong to a line that began in an earlier chunk.
    const whole = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
    yield* decoder.decode(bytes.subarray(whole)).split("\n").reverse();
    rest = bytes.slice(0, whole);
    end = start;
  }
}
