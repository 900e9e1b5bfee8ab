import { isRecord } from "../base/json.ts";
import { BASIC_EVENTS, decodeEvent, nestedEntry, sampleOf, TIMEOUT_SECONDS } from "./dialect.ts";
import type { HookEvent, ToolResult } from "./event.ts";
import type { Host } from "./host.ts";

/** Gemini CLI. */
export const gemini: Host = {
  id: "gemini",
  name: "Gemini CLI",
  programs: ["gemini"],
  environmentMarks: ["GEMINI_CLI"],
  payloadMarks: { transcripts: [".gemini/tmp"] },
  events: {
    SessionStart: "SessionStart",
    BeforeAgent: "UserPromptSubmit",
    BeforeTool: "PreToolUse",
    AfterTool: "PostToolUse",
    AfterAgent: "Stop",
    PreCompress: "PreCompact",
    Notification: "Notification",
    SessionEnd: "SessionEnd",
  },
  async decode(payload, source) {
    // It fires ahead of every request to the model, whether or not anything is compressed.
    if (source.name === "PreCompact" && payload.trigger !== "manual") return undefined;
    const common = { ...payload, last_assistant_message: payload.prompt_response };
    const event = await decodeEvent(gemini, common, source, outcomeOf);
    if (event.prompt?.startsWith("<hook_context>")) {
      event.prompt = event.prompt.split("</hook_context>").at(-1)!.trimStart();
    }
    return event;
  },
  // Denying a call that has run puts the reason in place of its output, and drops the context.
  // With nothing on stdout, stderr would be read.
  encode({ block, context, notice, output }, { hostName }) {
    const shown = isRecord(output) && typeof output.llmContent === "string" ? output.llmContent : undefined;
    const reason = block?.reason ?? (shown && context ? `${shown}\n\n${context}` : shown);
    return {
      stdout: JSON.stringify({
        ...reason !== undefined && { decision: hostName === "AfterAgent" ? "block" : "deny", reason },
        systemMessage: notice,
        hookSpecificOutput: context && { hookEventName: hostName, additionalContext: context },
      }),
    };
  },
  refusalIn: ({ decision, reason }) => (decision === "deny" || decision === "block") && reason,
  can: {
    // "Ask" hangs a headless run, and no field tells whether this is one.
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
    noticeOn: BASIC_EVENTS,
    replaceOutput: true,
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".gemini/settings.json", shared: ".gemini/settings.json", user: ".gemini/settings.json" },
    events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"],
    usesBash: true,
    expandsVariables: true,
    entry: (command) => nestedEntry(command, { name: "gatekit", timeout: TIMEOUT_SECONDS * 1000 }),
    sample: sampleOf("run_shell_command", "BeforeTool"),
    signs: [".gemini", "GEMINI.md"],
    trust: "Trust this folder when Gemini CLI asks. With --skip-trust it runs no project hooks.",
    gap: "Started in a subdirectory, it loads no project hooks.",
  },
  offSwitches: {
    words: /^--skip-trust(=|$)/,
    settings: {
      "hooksConfig.enabled": (value) => value === false,
      "hooksConfig.disabled": (names) => String(names).includes("gatekit"),
    },
  },
  instructions: { rules: ["GEMINI.md"], nested: ["GEMINI.md"] },
};

/** A command's result has an `Exit Code` line only when it failed. */
function outcomeOf(output: unknown, { tool }: HookEvent): ToolResult["outcome"] {
  if (!isRecord(output)) return "unknown";
  if (output.error) return "failure";
  if (tool!.group !== "shell") return "success";
  const text = String(output.llmContent);
  if (/^(Exit Code: -?[1-9]|Signal: [^(])/m.test(text)) return "failure";
  return /^Output: /m.test(text) && !/^Background PIDs: \d|^Command (was|moved)/m.test(text) ? "success" : "unknown";
}
