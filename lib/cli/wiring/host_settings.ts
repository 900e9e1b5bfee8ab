import type { Host } from "../../hosts/host.ts";
import { ownEntries, type OwnEntry } from "../../hosts/own_entries.ts";
import type { JsonFile } from "./json_file.ts";

/** By event: the one item that gatekit wants in that event's list. */
export type Entries = Record<string, Record<string, unknown>>;

/** The entries that run `command` on each of a host's events. */
export function entriesFor({ wiring }: Host, command: (event: string) => string, strict: boolean): Entries {
  return Object.fromEntries(wiring.events.map((event) => [event, wiring.entry(command(event), { event, strict })]));
}

/** Leaves exactly these entries of gatekit's in a settings file. One that is right already stays where it is. */
export function setEntries(file: JsonFile, wanted: Entries): void {
  const missing = new Map(Object.entries(wanted));
  const stale = ownEntries(file.get()).filter(({ path, item }) => {
    const event = String(path.at(-2));
    return !(JSON.stringify(item) === JSON.stringify(missing.get(event)) && missing.delete(event));
  });
  // From the end, so that the positions of the others hold.
  for (const entry of stale.reverse()) removeOwn(file, entry);
  for (const [event, item] of missing) file.append(["hooks", event], item);
}

function removeOwn(file: JsonFile, { path, nested }: OwnEntry): void {
  const isShared = nested !== undefined && (file.get([...path, "hooks"]) as unknown[]).length > 1;
  file.remove(isShared ? [...path, "hooks", nested] : path);
}

/** Whether the entries in a file block a call when the hook cannot run. */
export function isStrict(file: JsonFile): boolean {
  return ownEntries(file.get()).some(({ handler }) => handler.onFailure === "block");
}

/** Whether a file has entries that work on any machine. */
export function isPortable(file: JsonFile): boolean {
  const entries = ownEntries(file.get());
  return entries.length > 0 && entries.every(({ handler }) => JSON.stringify(handler).includes(" jsr:@gatekit/"));
}
