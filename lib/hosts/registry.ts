import { GatekitError } from "../base/errors.ts";
import { claude } from "./claude.ts";
import type { Host } from "./host.ts";

const HOSTS: Record<string, () => Host | Promise<Host>> = {
  claude: () => claude,
  codex: async () => (await import("./codex.ts")).codex,
  gemini: async () => (await import("./gemini.ts")).gemini,
  qwen: async () => (await import("./qwen.ts")).qwen,
  copilot: async () => (await import("./copilot.ts")).copilot,
  cursor: async () => (await import("./cursor.ts")).cursor,
  codebuddy: async () => (await import("./codebuddy.ts")).codebuddy,
  kiro: async () => (await import("./kiro.ts")).kiro,
  devin: async () => (await import("./devin.ts")).devin,
  cascade: async () => (await import("./cascade.ts")).cascade,
};

/** The ids by which people name hosts. `devin` stands for Windsurf's Cascade too. */
export const HOST_IDS: readonly string[] = Object.keys(HOSTS).filter((id) => id !== "cascade");

/** Whether an id names a host, and not the CLI or the library. */
export function isHost(id: string): boolean {
  return Object.hasOwn(HOSTS, id);
}

/** Loads one host. */
export async function loadHost(id: string): Promise<Host> {
  if (isHost(id)) return await HOSTS[id]();
  throw new GatekitError(`There is no host "${id}".`, `Use one of: ${HOST_IDS.join(", ")}.`);
}

/** Loads every host, or those that people know by these ids. */
export async function loadHosts(ids: readonly string[] = HOST_IDS): Promise<Host[]> {
  return (await Promise.all(Object.keys(HOSTS).map(loadHost))).filter(({ id, partOf }) => ids.includes(partOf ?? id));
}

/**
 * The host that really sent a payload. Copilot, Cursor and Devin also run the hooks in Claude Code's settings, and
 * wiring gets copied from one host to another, so the hook's `--contract` may not be the sender.
 */
export async function senderOf(payload: Record<string, unknown>, wiredFor: Host): Promise<Host> {
  const event = payload.hook_event_name;
  if ("cursor_version" in payload) return loadHost("cursor");
  if ("agent_action_name" in payload) return loadHost("cascade");
  if ("toolName" in payload || "sessionId" in payload) return loadHost("copilot");
  if (wiredFor === claude) {
    const id = /\/\.(claude|codex|gemini|qwen|copilot|codebuddy)\/(?:projects|sessions|tmp|session-state)\//
      .exec(String(payload.transcript_path).replaceAll("\\", "/"))?.[1];
    if (id) return loadHost(id);
    if (/^(execute_(bash|pwsh)|fs_\w+|str_replace)$/.test(String(payload.tool_name))) return loadHost("kiro");
    if (!("permission_mode" in payload) && Object.hasOwn(claude.events, String(event))) {
      if (typeof payload.timestamp === "string") return loadHost("copilot");
      if (!("cwd" in payload) && ("prompt_id" in payload || payload.tool_name === "exec")) return loadHost("devin");
    }
  }
  if (typeof event !== "string" || Object.hasOwn(wiredFor.events, event)) return wiredFor;
  const others = await loadHosts();
  // Another host's tool call must not pass as an event that this one does not have.
  return others.find((host) => host.events[event] === "PreToolUse" || host.events[event] === "Stop") ?? wiredFor;
}
