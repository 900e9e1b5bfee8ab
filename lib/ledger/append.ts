import { GatekitError } from "../base/errors.ts";
import { ifPresent } from "../base/files.ts";
import type { LedgerEntry } from "./entry.ts";
import { redact } from "./redact.ts";
import type { Store } from "./store.ts";

/** The ledger's files, newest first. */
export const LEDGER_FILES: readonly string[] = ["ledger.jsonl", "ledger.1.jsonl", "ledger.2.jsonl", "ledger.3.jsonl"];

const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_TEXT = 4000;
const MAX_LINE = 64_000;
const TAIL_BYTES = 16_000;
const NEWLINE = 10;

/** Appends an entry, with secrets redacted and long texts cut. The caller holds the store's lock. */
export function appendEntry(store: Store, entry: Omit<LedgerEntry, "version" | "time">): void {
  const full: LedgerEntry = { version: 1, time: new Date().toISOString(), ...entry };
  const bytes = new TextEncoder().encode(`\n${serialize(full)}\n`);
  let size: number;
  {
    using file = Deno.openSync(store.prepare(LEDGER_FILES[0]), { read: true, append: true, create: true, mode: 0o600 });
    size = file.seekSync(0, Deno.SeekMode.End);
    // A line torn by a crash must not swallow this one.
    const last = new Uint8Array([NEWLINE]);
    if (size && file.seekSync(-1, Deno.SeekMode.End) >= 0) file.readSync(last);
    const line = bytes.subarray(last[0] === NEWLINE ? 1 : 0);
    if (file.writeSync(line) < line.length) throw new GatekitError("The disk is full.", "Free some space.");
  }
  if (size > MAX_FILE_BYTES) rotate(store);
}

/** The end of the ledger as text, enough to hold its latest few entries. */
export function ledgerTail(store: Store): string {
  using file = ifPresent(() => Deno.openSync(store.path(LEDGER_FILES[0])));
  if (!file) return "";
  const tail = new Uint8Array(Math.min(TAIL_BYTES, file.seekSync(0, Deno.SeekMode.End)));
  file.seekSync(-tail.length, Deno.SeekMode.End);
  file.readSync(tail);
  return new TextDecoder().decode(tail);
}

function serialize(entry: LedgerEntry): string {
  let cut = false;
  const line = JSON.stringify(entry, function (this: unknown, _key, value) {
    // The entry's own strings are names, ids and times. Text from outside lies deeper.
    if (typeof value !== "string" || this === entry || this === entry.tool || this === entry.delivery) return value;
    // Redacting comes before cutting, which could leave half a secret that no pattern knows.
    const safe = redact(value.slice(0, 4 * MAX_TEXT));
    if (value.length <= MAX_TEXT) return safe;
    cut = true;
    return `${safe.slice(0, MAX_TEXT)}…`;
  });
  if (!entry.tool?.input) return line;
  if (line.length > MAX_LINE) return serialize({ ...entry, tool: { ...entry.tool, input: undefined, cut: true } });
  return cut && !entry.tool.cut ? serialize({ ...entry, tool: { ...entry.tool, cut } }) : line;
}

function rotate(store: Store): void {
  for (let older = LEDGER_FILES.length - 1; older > 0; older--) {
    ifPresent(() => Deno.renameSync(store.path(LEDGER_FILES[older - 1]), store.path(LEDGER_FILES[older])));
  }
}
