import { GatekitError } from "../base/errors.ts";
import type { Action } from "../shell/action.ts";
import { claude } from "./claude.ts";
import type { Host } from "./host.ts";
import { hasOwnField, homeOf, isUnmarked } from "./payload.ts";

/** The host whose dialect the others follow. It stands in wherever no host is named. */
export const defaultHost: Host = claude;

const HOSTS: Record<string, () => Host | Promise<Host>> = {
  claude: () => claude,
  codex: async () => (await import("./codex.ts")).codex,
  gemini: async () => (await import("./gemini.ts")).gemini,
  qwen: async () => (await import("./qwen.ts")).qwen,
  copilot: async () => (await import("./copilot.ts")).copilot,
  vscode: async () => (await import("./vscode.ts")).vscode,
  cursor: async () => (await import("./cursor.ts")).cursor,
  opencode: async () => (await import("./opencode.ts")).opencode,
  pi: async () => (await import("./pi.ts")).pi,
  codebuddy: async () => (await import("./codebuddy.ts")).codebuddy,
  kiro: async () => (await import("./kiro.ts")).kiro,
  devin: async () => (await import("./devin.ts")).devin,
  cascade: async () => (await import("./cascade.ts")).cascade,
};

/** The ids by which people name hosts. `devin` stands for Windsurf's Cascade too. */
export const HOST_IDS: readonly string[] = Object.keys(HOSTS).filter((id) => id !== "cascade");

/** Loads one host. */
export async function loadHost(id: string): Promise<Host> {
  if (Object.hasOwn(HOSTS, id)) return await HOSTS[id]();
  throw new GatekitError(`There is no host "${id}".`, `Use one of: ${HOST_IDS.join(", ")}.`);
}

/** Loads every host, or those that people know by these ids. */
export async function loadHosts(ids: readonly string[] = HOST_IDS): Promise<Host[]> {
  return (await Promise.all(Object.keys(HOSTS).map(loadHost))).filter(({ id, partOf }) => ids.includes(partOf ?? id));
}

/** The host of an event. The CLI and the library send events too, which count as the default host's. */
export async function hostOf({ host }: { host: string }): Promise<Host> {
  return Object.hasOwn(HOSTS, host) ? await HOSTS[host]() : defaultHost;
}

/** Whether a command could be a host that starts without its gates. It loads no host. */
export function mayStartHost({ program, env }: Pick<Action, "program" | "env">): boolean {
  return Boolean(env.GATEKIT_OFF) || HOST_IDS.includes(program.split("-")[0]);
}

/** The names of all hosts' settings files: from a project's root, and from the home folder. */
export async function settingsNames(): Promise<{ project: string[]; home: string[] }> {
  const files = (await loadHosts()).map(({ wiring }) => wiring.files);
  return {
    project: [...new Set(files.flatMap(({ local, shared, legacy = local }) => [local, shared, legacy]))],
    home: files.map(({ user }) => user),
  };
}

/**
 * The host that really sent a payload. Some also run the hooks in the default host's settings, and wiring gets copied
 * from one host to another, so the hook's `--contract` may not be the sender.
 */
export async function senderOf(payload: Record<string, unknown>, wiredFor: Host): Promise<Host> {
  const isExpected = isExpectedBy(wiredFor, payload);
  if (hasOwnField(wiredFor, payload)) return wiredFor;
  const { twin, resembles } = wiredFor.payloadMarks ?? {};
  const other = twin && !resembles!(payload) ? await loadHost(twin) : undefined;
  if (other?.payloadMarks?.resembles?.(payload) && isExpectedBy(other, payload)) return other;
  if (isExpected && (homeOf(wiredFor, payload.transcript_path) || isUnmarked(payload, wiredFor === defaultHost))) {
    return wiredFor;
  }
  const { markedSender } = await import("./sender.ts");
  return markedSender(payload, wiredFor, await loadHosts(), wiredFor === defaultHost);
}

function isExpectedBy({ events }: Host, payload: Record<string, unknown>): boolean {
  return Object.hasOwn(events, String(payload.hook_event_name));
}
