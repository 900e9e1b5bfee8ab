import { isRecord, parseOrNothing } from "../base/json.ts";
import { parseJsonc } from "../base/jsonc.ts";
import type { Host } from "./host.ts";
import { ownEntries } from "./own_entries.ts";

/** What an edit of a host's settings would do to the guards. */
export interface SettingsRisk {
  mode: "deny" | "ask";
  /** Follows "This would": `change gatekit's hook entries`. */
  effect: string;
}

/** Variables by which the settings' `env` could switch a gate off or run something else in the hook's place. */
const HOOK_VARIABLES = /^(GATEKIT_|DENO_|JSR_URL$|HOME$|TMPDIR$|BASH_ENV$|ENV$|LD_PRELOAD$)/;
const PERMISSION_KEYS = [["permissions"], ["sandbox"], ["hooks", "PermissionRequest"], ["env", "PATH"]];

function valueAt(settings: unknown, path: string[]): unknown {
  return path.reduce((above, key) => isRecord(above) ? above[key] : undefined, settings);
}

function keysAt(settings: unknown, key: string): string[] {
  const value = valueAt(settings, [key]);
  return isRecord(value) ? Object.keys(value) : [];
}

/** The same text for the same value, whatever the order of its keys. */
function canonical(value: unknown): string | undefined {
  const sorted = (record: object) => Object.fromEntries(Object.entries(record).sort(([a], [b]) => a < b ? -1 : 1));
  return JSON.stringify(value, (_key, item) => isRecord(item) ? sorted(item) : item);
}

function wiringOf(settings: unknown): string {
  return ownEntries(settings).map(({ event, item, handler }) => canonical([event, { ...item, hooks: handler }]))
    .sort().join("\n");
}

/** The settings by which these parsed settings keep a host from running gatekit's hook. */
export function offSwitches(settings: unknown, hosts: Host[]): string[] {
  const switches = hosts.flatMap((host) => Object.entries(host.offSwitches?.settings ?? {}));
  const isOffPlugin = (name: string) =>
    /^gatekit\b/.test(name) && valueAt(settings, ["enabledPlugins", name]) === false;
  return [
    ...switches.filter(([key, isOff]) => isOff(valueAt(settings, [key]) ?? valueAt(settings, key.split(".")))).map((
      [key],
    ) => key),
    ...keysAt(settings, "enabledPlugins").filter(isOffPlugin),
  ];
}

/** Each of these hosts' files that could switch hooks off without holding any. */
export function switchFiles(hosts: Host[], { root, home }: { root: string; home?: string }): string[] {
  return hosts.flatMap(({ offSwitches }) => offSwitches?.files ?? []).flatMap((files) => [
    ...files.project.map((name) => `${root}/${name}`),
    ...home ? files.home.map((name) => `${home}/${name}`) : [],
  ]);
}

/** Judges a change of a file that holds no hooks, but could switch them off. */
export function switchRisk(hosts: Host[], beforeText = "", afterText = ""): SettingsRisk | undefined {
  const [before, after] = [beforeText, afterText].map((text) => offSwitches(parseJsonc(text).value, hosts));
  const switched = after.find((key) => !before.includes(key));
  return switched ? { mode: "deny", effect: `switch hooks off with "${switched}"` } : undefined;
}

/** Judges a change of a settings file key by key. Text that is undefined stands for no file. */
export function settingsRisk(hosts: Host[], beforeText = "", afterText = ""): SettingsRisk | undefined {
  const [before, after] = [parseJsonc(beforeText), parseJsonc(afterText)];
  const changes = (path: string[]) => canonical(valueAt(before.value, path)) !== canonical(valueAt(after.value, path));
  const namesUnder = (key: string) => [...keysAt(before.value, key), ...keysAt(after.value, key)];
  const deny = (effect: string): SettingsRisk => ({ mode: "deny", effect });

  // Hosts read strict JSON and drop a whole file that is not.
  if (afterText.trim() && !isJson(afterText) && (isJson(beforeText) || after.errors.length)) {
    return {
      mode: wiringOf(before.value) ? "deny" : "ask",
      effect: "leave the file as JSON that the host cannot load",
    };
  }
  if (wiringOf(before.value) !== wiringOf(after.value)) return deny("change gatekit's hook entries");
  const switched = switchRisk(hosts, beforeText, afterText);
  if (switched) return switched;
  const plugin = namesUnder("enabledPlugins").find((name) =>
    /^gatekit\b/.test(name) && changes(["enabledPlugins", name])
  );
  if (plugin) return deny(`change whether the plugin "${plugin}" is on`);
  const steersHook = (name: string) =>
    HOOK_VARIABLES.test(name) ||
    hosts.some((host) => name === host.wiring.projectVariable || host.offSwitches?.variables?.test(name));
  const variable = namesUnder("env").find((name) => steersHook(name) && changes(["env", name]));
  if (variable) return deny(`change ${variable} in the hook's environment`);
  const permission = PERMISSION_KEYS.find(changes);
  return permission && { mode: "ask", effect: `change "${permission.join(".")}", which says what the agent may do` };
}

function isJson(text: string): boolean {
  return isRecord(parseOrNothing(text));
}
