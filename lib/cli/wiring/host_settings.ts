import type { Host } from "../../hosts/host.ts";
import { ownEntries, type OwnEntry } from "../../hosts/own_entries.ts";
import { pluginFrame } from "../../hosts/plugin.ts";
import { hookCommand, type HookLaunch } from "./hook_command.ts";
import type { JsonFile } from "./json_file.ts";

function entriesFor(host: Host, launch: HookLaunch): Map<string, Record<string, unknown>> {
  const { events, entry } = host.wiring;
  return new Map(events.map((event) => {
    const item = entry(hookCommand(host, event, launch), { event, strict: launch.strict });
    const mayFetch = launch.origin === "shared" && launch.npm && host.events[event] === "SessionStart";
    return [event, mayFetch ? withLongTimeout(item) : item];
  }));
}

/** A host ends a slow hook without a word, and fetching Deno can take minutes. Hosts count time in different units. */
function withLongTimeout(item: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(item), (key, value) => key.startsWith("timeout") ? value * 10 : value);
}

/** A whole settings file that holds nothing but gatekit's wiring. */
export function settingsFor(host: Host, launch: HookLaunch): Record<string, unknown> {
  const entries = [...entriesFor(host, launch)];
  const hooks = host.wiring.oneList
    ? entries.map(([, item]) => item)
    : Object.fromEntries(entries.map(([event, item]) => [event, [item]]));
  return { ...host.wiring.preamble, hooks };
}

/** The text of that file. */
export function settingsText(host: Host, launch: HookLaunch): string {
  const json = JSON.stringify(settingsFor(host, launch), null, 2);
  return host.wiring.plugin ? pluginFrame(host).join(json) : `${json}\n`;
}

/** Leaves exactly one entry of gatekit's for each event in a settings file. One that is right stays where it is. */
export function wire(file: JsonFile, host: Host, launch: HookLaunch): void {
  if (host.wiring.plugin) file.frame = pluginFrame(host);
  const missing = entriesFor(host, launch);
  const isRight = ({ event, item }: OwnEntry) =>
    JSON.stringify(item) === JSON.stringify(missing.get(event)) && missing.delete(event);
  removeEntries(file, ownEntries(file.get()).filter((entry) => !isRight(entry)));
  for (const [key, value] of Object.entries(host.wiring.preamble ?? {})) {
    if (file.get([key]) === undefined) file.set([key], value);
  }
  for (const [event, item] of missing) file.append(host.wiring.oneList ? ["hooks"] : ["hooks", event], item);
}

/** Takes gatekit's entries out of a file, and with them the keys in `created`, or else the lists left empty. */
export function unwire(file: JsonFile, host: Host, created?: string[][]): void {
  const entries = ownEntries(file.get());
  if (!entries.length) return;
  removeEntries(file, entries);
  const paths = created ?? [...entries.map(({ path }) => path.slice(0, -1) as string[]), ["hooks"]];
  file.prune(paths);
  const left = Object.keys(file.get() as object);
  if (paths.some((path) => !path.length) && left.every((key) => key in (host.wiring.preamble ?? {}))) {
    for (const key of left) file.remove([key]);
    file.prune([[]]);
  }
}

/** From the end, so that the positions of the others hold. */
function removeEntries(file: JsonFile, entries: OwnEntry[]): void {
  for (const { path, nested } of entries.toReversed()) {
    const hasOthers = nested !== undefined && (file.get([...path, "hooks"]) as unknown[]).length > 1;
    file.remove(hasOthers ? [...path, "hooks", nested] : path);
  }
}

/** Whether the entries in a file block a call when the hook cannot start. */
export function isStrict(file: JsonFile): boolean {
  return ownEntries(file.get()).some(({ handler }) => /exit 2\b/.test(JSON.stringify(handler)));
}

/** Whether one of gatekit's entries in a file has this text. */
export function mentions(file: JsonFile, text: string): boolean {
  return ownEntries(file.get()).some(({ handler }) => JSON.stringify(handler).includes(text));
}

/** Whether a file has the team's wiring, which works on any machine. */
export function isShared(file: JsonFile): boolean {
  const entries = ownEntries(file.get());
  return entries.length > 0 && entries.every(({ handler }) => JSON.stringify(handler).includes("--origin shared"));
}
