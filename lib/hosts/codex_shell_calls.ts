// Codex's payloads give neither a command's own directory nor its exit code. Both are in its transcript by then, in an
// internal format, so whatever cannot be found there is simply not known.
import { ifPresent, readable } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";

const TAIL_BYTES = 2 ** 19;

function parsed(text: unknown): Record<string, unknown> {
  const value = parseOrNothing(String(text));
  return isRecord(value) ? value : {};
}

/** The payloads of the latest records that mention a call. */
function recordsOf(transcript: string | undefined, id: string | undefined): Record<string, unknown>[] {
  using file = transcript && id ? ifPresent(() => Deno.openSync(readable(transcript, Infinity))) : undefined;
  if (!file) return [];
  const tail = new Uint8Array(Math.min(TAIL_BYTES, file.statSync().size));
  file.seekSync(-tail.length, Deno.SeekMode.End);
  const lines = new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0)).split("\n");
  return lines.filter((line) => line.includes(JSON.stringify(id))).map((line) => parsed(line).payload).filter(isRecord);
}

/** The directory that a shell call asked to run in. */
export function workdirOf(transcript: string | undefined, id: string | undefined): string | undefined {
  const call = recordsOf(transcript, id).findLast((record) => record.call_id === id && record.arguments);
  const { workdir } = parsed(call?.arguments);
  return typeof workdir === "string" ? workdir : undefined;
}

/** The exit code of a shell call that has ended. */
export function exitCodeOf(transcript: string | undefined, id: string | undefined): number | undefined {
  const items = recordsOf(transcript, id).map((record) => record.item).filter(isRecord);
  return items.filter((item) => item.id === id).map((item) => item.exit_code).findLast((code) =>
    typeof code === "number"
  );
}
