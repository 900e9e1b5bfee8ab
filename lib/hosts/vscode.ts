// VS Code's own agent, which is not Copilot CLI, though each runs the other's hook files.
import { copilot, isOfCopilotFamily, isOfVsCode } from "./copilot.ts";
import { BASIC_EVENTS, decodeEvent, encodeAnswer, jsonReply, sameNames, sampleOf } from "./dialect.ts";
import type { ToolCall } from "./event.ts";
import type { Host } from "./host.ts";

const events = sameNames(...BASIC_EVENTS, "SubagentStart", "SubagentStop", "PreCompact");

/** Tools whose names would mislead. None of them runs a command or shows a file's content. */
const ONLY_LOOKS =
  /^(get_terminal_output|(await|kill)_terminal|terminal_(selection|last_command)|(file|test)_search|get_errors|switch_agent|memory)$/;

/** Where it keeps the agent's data, from the home folder. */
const DATA_FOLDERS = [
  ".config/Code",
  "Library/Application Support/Code",
  "AppData/Roaming/Code",
  ".vscode-server/data",
];

/** VS Code's agent (Copilot Chat). */
export const vscode: Host = {
  id: "vscode",
  name: "VS Code",
  // `code` starts an editor, which says nothing of its agent.
  programs: [],
  environmentMarks: ["COPILOT_AGENT"],
  payloadMarks: { resembles: (payload) => isOfCopilotFamily(payload) && isOfVsCode(payload), twin: "copilot" },
  events,
  async decode(payload, source) {
    const common = {
      ...payload,
      source: payload.source === "new" ? "startup" : payload.source,
      // It calls an MCP tool `mcp_server_tool`.
      ...typeof payload.tool_name === "string" &&
        { tool_name: payload.tool_name.replace(/^mcp_([^_]+)_/, "mcp__$1__") },
    };
    // A command's exit code is in the text only when it is not 0, and only with the terminal's shell integration.
    const event = await decodeEvent(vscode, common, source, (text, { tool }) => {
      if (tool!.group !== "shell" && !tool!.name.endsWith("_task")) return "success";
      return /Command exited with code -?[1-9]\d*\s*$/.test(String(text)) ? "failure" : "unknown";
    });
    if (event.tool) Object.assign(event.tool, correctionsTo(event.tool));
    if (/^(create_and_)?run_task$/.test(event.tool?.name ?? "")) (await import("./vscode_tasks.ts")).readTask(event);
    return event;
  },
  encode(answer, source) {
    const { block, notice } = answer;
    if (!block || !source.name.endsWith("Stop")) return encodeAnswer(answer, source);
    const hookSpecificOutput = { hookEventName: source.hostName, decision: "block", reason: block.reason };
    return jsonReply({ systemMessage: notice, hookSpecificOutput });
  },
  can: {
    ask: true,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"],
    noticeOn: [...BASIC_EVENTS, "SubagentStop"],
    reportsSuccess: false,
  },
  wiring: {
    files: {
      local: ".github/hooks/gatekit-vscode.local.json",
      shared: ".github/hooks/gatekit-vscode.json",
      user: ".copilot/hooks/gatekit-vscode.json",
    },
    // Copilot CLI reads these files too, and blocks every call over an entry that it cannot run.
    preamble: copilot.wiring.preamble,
    entry: copilot.wiring.entry,
    events: Object.keys(events),
    sample(command, call) {
      const { event, payload } = sampleOf("run_in_terminal")(command, call);
      return { event, payload: { ...payload, timestamp: new Date().toISOString(), tool_use_id: "sample" } };
    },
    signs: DATA_FOLDERS.map((folder) => `${folder}/User/globalStorage/github.copilot-chat`),
    trust: "Open the project's root as a trusted workspace, and leave the setting chat.useHooks on.",
  },
  offSwitches: {
    files: { project: [".vscode/settings.json"], home: DATA_FOLDERS.map((folder) => `${folder}/User/settings.json`) },
    settings: {
      "chat.useHooks": (value) => value === false,
      "chat.hookFilesLocations": (places) =>
        Object.entries(places ?? {}).some(([place, isOn]) => isOn === false && /\.(github|copilot)\/hooks/.test(place)),
    },
  },
};

function correctionsTo({ name, input, files }: ToolCall): Partial<ToolCall> {
  if (ONLY_LOOKS.test(name)) return { group: "other", files: [], shell: undefined };
  if (name === "grep_search") return { files: files.map((file) => ({ ...file, ignoreCase: true })) };
  return input.isBackground === true || input.mode === "async" ? { background: true } : {};
}
