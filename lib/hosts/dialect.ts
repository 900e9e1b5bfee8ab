// Claude Code's payloads, answers and wiring, which most other hosts follow with small changes.
import { isRecord } from "../base/json.ts";
import { isWindowsPath, resolvePath } from "../base/path.ts";
import type { EventName, HookEvent, ToolResult } from "./event.ts";
import type { Answer, EventSource, HookCommand, Host, Reply, Wiring } from "./host.ts";
import { optionalText, requiredRecord, requiredText, toolCall } from "./payload.ts";

/** Tells how a call ended from the host's answer to it. */
type OutcomeReader = (output: unknown, event: HookEvent) => ToolResult["outcome"];

/** The events before and after a tool call. */
export const TOOL_EVENTS: EventName[] = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** The events that nearly every host fires. */
export const BASIC_EVENTS: EventName[] = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

/** The same, for a host that has an event of its own for a call that failed. */
export const TURN_EVENTS: EventName[] = ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "Stop"];

/** The seconds after which a host gives up on the hook. The engine answers well before. */
export const TIMEOUT_SECONDS = 30;

const OWN_DIRECTORY = ["cwd", "workdir", "dir_path", "directory", "working_directory"];

/** The event table of a host that uses Claude Code's names. */
export function sameNames(...names: EventName[]): Record<string, EventName> {
  return Object.fromEntries(names.map((name) => [name, name]));
}

/** Reads a payload. */
export async function decodeEvent(
  host: Host,
  payload: Record<string, unknown>,
  { name, cwd: hookCwd }: EventSource,
  outcomeOf: OutcomeReader,
): Promise<HookEvent> {
  const text = (key: string) => optionalText(payload, key);
  const given = text("cwd") || hookCwd;
  const agentId = text("agent_id");
  const window = isRecord(payload.context_window) ? payload.context_window.context_window_size : payload.context_limit;
  const event: HookEvent = {
    name,
    host: host.id,
    session: text("session_id")?.trim() ?? "",
    cwd: resolvePath(isWindowsPath(given) ? given : hookCwd, given),
    agent: agentId ? { id: agentId, type: text("agent_type") ?? "" } : undefined,
    source: text("source") ?? text("trigger"),
    transcript: text("transcript_path"),
    model: typeof payload.model === "string" ? payload.model : undefined,
    permissionMode: text("permission_mode"),
    contextWindow: typeof window === "number" ? window : undefined,
  };
  if (name === "UserPromptSubmit") event.prompt = requiredText(payload, "prompt");
  if (name === "Stop" || name === "SubagentStop") {
    const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks : [];
    const waiting = tasks.some((task) => isRecord(task) && task.id !== agentId);
    event.stop = {
      message: text("last_assistant_message") ?? "",
      repeated: payload.stop_hook_active === true,
      waiting,
    };
  }
  if (!TOOL_EVENTS.includes(name)) return event;

  const input = requiredRecord(payload, "tool_input");
  const tool = event.tool = await toolCall(requiredText(payload, "tool_name"), input, text("tool_use_id"));
  if (tool.group === "shell") {
    event.cwd = resolvePath(event.cwd, OWN_DIRECTORY.map((key) => optionalText(input, key)).find(Boolean));
    const namesBash = /bash/i.test(tool.name) && !host.wiring.callsAnyShellBash;
    if (isWindowsPath(event.cwd) && !host.wiring.usesGitBash && !namesBash) tool.shell = "powershell";
  }
  if (name === "PostToolUseFailure") event.result = { outcome: "failure", output: payload.error };
  if (name === "PostToolUse") {
    const output = payload.tool_response;
    event.result = { outcome: tool.background ? "unknown" : outcomeOf(output, event), output };
  }
  return event;
}

/** A command ended as the last exit code in its text says: it can print such a line too, but not last. */
export function byExitCode(pattern: RegExp): OutcomeReader {
  return (text, { tool }) => {
    if (tool!.group !== "shell") return "success";
    const code = typeof text === "string" ? [...text.matchAll(pattern)].at(-1)?.[1] : undefined;
    return code === undefined ? "unknown" : Number(code) === 0 ? "success" : "failure";
  };
}

/** A JSON reply without its undefined keys, or none when it would be empty. */
export function jsonReply(value: Record<string, unknown>): Reply {
  const stdout = JSON.stringify(value);
  return stdout === "{}" ? {} : { stdout };
}

/** Writes an answer. One null, or a wrong `hookEventName`, makes some hosts discard all of it. */
export function encodeAnswer({ block, context, notice, output }: Answer, { name, hostName }: EventSource): Reply {
  const isPermission = name === "PreToolUse";
  const specific = {
    permissionDecision: isPermission ? block?.kind : undefined,
    permissionDecisionReason: isPermission ? block?.reason : undefined,
    additionalContext: context,
    updatedToolOutput: output ?? undefined,
  };
  const hasSpecific = Object.values(specific).some((value) => value !== undefined);
  return jsonReply({
    ...block && !isPermission && { decision: "block", reason: block.reason },
    systemMessage: notice,
    hookSpecificOutput: hasSpecific ? { hookEventName: hostName, ...specific } : undefined,
  });
}

/** How Claude Code reads a reply before a tool call. */
export function nestedRefusal({ hookSpecificOutput: nested }: Record<string, unknown>, event: string): unknown {
  const refuses = isRecord(nested) && nested.hookEventName === event &&
    /^(deny|ask)$/.test(`${nested.permissionDecision}`);
  return refuses ? nested.permissionDecisionReason : undefined;
}

/** A list item that holds one handler, with no matcher, so that the hook sees every call. */
export function nestedEntry(command: HookCommand, more: Record<string, unknown> = {}): Record<string, unknown> {
  return { hooks: [{ type: "command", command: command[command.shell], timeout: TIMEOUT_SECONDS, ...more }] };
}

/** The `sample` of a host whose shell tool is `tool_name`. */
export function sampleOf(tool_name: string, event = "PreToolUse"): Wiring["sample"] {
  return (command, { cwd, session }) => ({
    event,
    payload: { hook_event_name: event, session_id: session, cwd, tool_name, tool_input: { command } },
  });
}
