import { GatekitError } from "../base/errors.ts";
import { ifPresent, writeAll } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";
import type { Store } from "../ledger/store.ts";
import type { State } from "./state.ts";
import type { Step } from "./step.ts";

const NAME = "journal/log.jsonl";
const VERSION = 1;

/** The steps, oldest first. With `holding`, only those in which that value stands, which is much faster. */
export function readLog(store: Store, { logBytes }: State, holding?: string): Step[] {
  const bytes = ifPresent(() => Deno.readFileSync(store.path(NAME)))?.subarray(0, logBytes);
  const wanted = holding === undefined ? "" : JSON.stringify(holding);
  return new TextDecoder().decode(bytes).split("\n").filter((line) => line && line.includes(wanted)).flatMap((line) => {
    const stored = parseOrNothing(line);
    if (!isRecord(stored)) return [];
    const { version, ...step } = stored;
    if (Number(version) > VERSION) {
      throw new GatekitError(
        `${store.dir}/${NAME} was written by a newer gatekit (format ${version}; this one reads ${VERSION}).`,
        "Upgrade gatekit. The file was left as it is.",
      );
    }
    return isStep(step) ? step : [];
  });
}

function isStep(value: object): value is Step {
  const { id, time, changes } = value as Partial<Step>;
  return typeof id === "string" && Number.isFinite(time) && Array.isArray(changes) &&
    changes.every((change) => typeof change?.path === "string");
}

/** Adds steps, in place of any that a killed checkpoint left. They count once `state` is written. */
export function appendToLog(store: Store, state: State, steps: Step[], { durable = false } = {}): void {
  using file = Deno.openSync(store.prepare(NAME), { write: true, create: true, mode: 0o600 });
  const { size } = file.statSync(), end = Math.min(size, state.logBytes ?? size), bytes = encode(steps);
  if (end < size) file.truncateSync(end);
  file.seekSync(end, Deno.SeekMode.Start);
  writeAll(file, bytes);
  if (durable) file.syncDataSync();
  state.logBytes = end + bytes.length;
}

/** Replaces the log with some of its steps. */
export function rewriteLog(store: Store, state: State, steps: Step[]): void {
  const bytes = encode(steps);
  store.writeBytes(NAME, bytes);
  state.logBytes = bytes.length;
}

/** A line starts with a line break, so that it stands apart even from a torn one. */
function encode(steps: Step[]): Uint8Array {
  return new TextEncoder().encode(steps.map((step) => `\n${JSON.stringify({ version: VERSION, ...step })}`).join(""));
}
