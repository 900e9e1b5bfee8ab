import { isRecord } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import type { EventName, HookEvent, ToolResult } from "./event.ts";
import { optionalText, requiredRecord, requiredText } from "./fields.ts";
import type { Host } from "./host.ts";
import { toolCall } from "./tool_call.ts";

const TOOL_EVENTS: EventName[] = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];
const WIRED_EVENTS: EventName[] = [
  "SessionStart",
  "UserPromptSubmit",
  ...TOOL_EVENTS,
  "Stop",
  "SessionEnd",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
  "Notification",
  "Elicitation",
];

/** Claude Code. */
export const claude: Host = {
  id: "claude",
  name: "Claude Code",
  // WorktreeCreate is understood but never wired: such a hook replaces the built-in behaviour and must print a path.
  events: Object.fromEntries([...WIRED_EVENTS, "WorktreeCreate" as const].map((name) => [name, name])),

  async decode(payload, { name, cwd }) {
    const text = (key: string) => optionalText(payload, key);
    const given = text("cwd") || cwd;
    const agentId = text("agent_id");
    const window = isRecord(payload.context_window) ? payload.context_window.context_window_size : undefined;
    const event: HookEvent = {
      name,
      host: "claude",
      session: text("session_id")?.trim() ?? "",
      cwd: resolvePath(/^[A-Za-z]:/.test(given) ? given : cwd, given),
      agent: agentId ? { id: agentId, type: text("agent_type") ?? "" } : undefined,
      source: text("source") ?? text("trigger"),
      transcript: text("transcript_path"),
      model: typeof payload.model === "string" ? payload.model : undefined,
      permissionMode: text("permission_mode"),
      contextWindow: typeof window === "number" ? window : undefined,
    };
    if (name === "UserPromptSubmit") event.prompt = requiredText(payload, "prompt");
    if (TOOL_EVENTS.includes(name)) {
      const input = requiredRecord(payload, "tool_input");
      event.tool = await toolCall(requiredText(payload, "tool_name"), input, text("tool_use_id"));
      if (name !== "PreToolUse") event.result = resultOf(name, payload);
      event.tool.background ||= event.result?.outcome === "unknown";
    }
    if (name === "Stop" || name === "SubagentStop") {
      // Compaction ends with a SubagentStop of no type, which no subagent is behind.
      if (name === "SubagentStop" && payload.agent_type === "") return undefined;
      const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks : [];
      event.stop = {
        message: text("last_assistant_message") ?? "",
        repeated: payload.stop_hook_active === true,
        waiting: tasks.some((task) => isRecord(task) && task.id !== agentId),
      };
    }
    return event;
  },

  // One null, or a wrong `hookEventName`, makes Claude Code discard the whole answer. Undefined keys are left out.
  encode({ block, context, notice, output }, { name }) {
    const isPermission = name === "PreToolUse";
    const specific = {
      permissionDecision: isPermission ? block?.kind : undefined,
      permissionDecisionReason: isPermission ? block?.reason : undefined,
      additionalContext: context,
      updatedToolOutput: output ?? undefined,
    };
    const hasSpecific = Object.values(specific).some((value) => value !== undefined);
    const stdout = JSON.stringify({
      ...block && !isPermission && { decision: "block", reason: block.reason },
      systemMessage: notice,
      hookSpecificOutput: hasSpecific ? { hookEventName: name, ...specific } : undefined,
    });
    return stdout === "{}" ? {} : { stdout };
  },

  can: {
    ask: true,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop"],
    // Context on Stop would force another turn, and anything printed around compaction lands in the summary.
    contextOn: ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "SubagentStart"],
    noticeOn: ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "Stop", "SubagentStop"],
    replaceOutput: true,
  },

  wiring: {
    // The root's local settings load even when the CLI starts in a subdirectory. `settings.json` does not.
    files: { local: ".claude/settings.local.json", shared: ".claude/settings.json", user: ".claude/settings.json" },
    events: WIRED_EVENTS,
    projectVariable: "CLAUDE_PROJECT_DIR",
    entry: (command, { event, strict }) => ({
      hooks: [{ type: "command", command, timeout: 30, ...strict && event === "PreToolUse" && { onFailure: "block" } }],
    }),
    sample: (command, { cwd, session }) => ({
      event: "PreToolUse",
      payload: { hook_event_name: "PreToolUse", session_id: session, cwd, tool_name: "Bash", tool_input: { command } },
    }),
  },
};

/** PostToolUse also fires when a command moves to the background, or exits 1 in a way that Claude Code excuses. */
function resultOf(name: EventName, payload: Record<string, unknown>): ToolResult {
  if (name === "PostToolUseFailure") return { outcome: "failure", output: payload.error };
  const output = payload.tool_response;
  const details = isRecord(output) ? output : {};
  if (details.interrupted || details.returnCodeInterpretation) return { outcome: "failure", output };
  const goesOn = details.backgroundTaskId || details.status === "async_launched" || payload.tool_name === "Monitor";
  return { outcome: goesOn ? "unknown" : "success", output };
}
