import { isRecord } from "../base/json.ts";
import { byExitCode, decodeEvent, jsonReply, sameNames, sampleOf, TIMEOUT_SECONDS, TOOL_EVENTS } from "./dialect.ts";
import type { Host } from "./host.ts";
import { homeOf } from "./payload.ts";

// The spelling of an event's key picks the payload's dialect. These give the one that `.claude` hooks get too.
const wired = sameNames("SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "Stop", "SessionEnd");

/** Whether a payload in the common dialect comes from Copilot CLI or from VS Code. */
export function isOfCopilotFamily(payload: Record<string, unknown>): boolean {
  return typeof payload.timestamp === "string" && !("permission_mode" in payload);
}

/** Of the two, VS Code gives each call an id and each event a transcript. The CLI names one only with a stop's reason. */
export function isOfVsCode(payload: Record<string, unknown>): boolean {
  return !("stop_reason" in payload || "tool_result" in payload || homeOf(copilot, payload.transcript_path)) &&
    ["tool_use_id", "transcript_path", "stop_hook_active"].some((field) => field in payload);
}

/** GitHub Copilot CLI. */
export const copilot: Host = {
  id: "copilot",
  name: "GitHub Copilot",
  programs: ["copilot"],
  environmentMarks: ["COPILOT_CLI"],
  payloadMarks: {
    fields: ["toolName", "sessionId"],
    transcripts: [".copilot/session-state"],
    resembles: (payload) => isOfCopilotFamily(payload) && !isOfVsCode(payload),
    twin: "vscode",
  },
  events: {
    ...wired,
    ...sameNames("PreCompact", "SubagentStart", "SubagentStop"),
    sessionStart: "SessionStart",
    userPromptSubmitted: "UserPromptSubmit",
    preToolUse: "PreToolUse",
    postToolUse: "PostToolUse",
    postToolUseFailure: "PostToolUseFailure",
    agentStop: "Stop",
    sessionEnd: "SessionEnd",
  },
  // Its own dialect has no event name, and a tool call in it is plain to see.
  eventOf: (payload) =>
    "toolName" in payload && !("toolResult" in payload || "error" in payload) ? "preToolUse" : undefined,
  decode(payload, source) {
    const input = payload.tool_input ?? payload.toolArgs;
    // With some models an edit is a patch, as a bare string.
    const isPatch = typeof input === "string" && input.trimStart().startsWith("*** ");
    const common = {
      ...payload,
      session_id: payload.session_id ?? payload.sessionId,
      transcript_path: payload.transcript_path ?? payload.transcriptPath,
      source: payload.source === "new" ? "startup" : payload.source,
      tool_name: isPatch ? "apply_patch" : payload.tool_name ?? payload.toolName,
      tool_input: isPatch ? { patch: input } : input,
      tool_response: payload.tool_result ?? payload.toolResult,
    };
    // A command that failed is still a "success", with its exit code at the end of the text.
    return decodeEvent(copilot, common, source, (output, event) => {
      if (!isRecord(output)) return "unknown";
      if ((output.result_type ?? output.resultType) !== "success") return "failure";
      return byExitCode(/exit code (-?\d+)>\s*$/g)(output.text_result_for_llm ?? output.textResultForLlm, event);
    });
  },
  // VS Code reads only the nested copy. It gets this reply when the command cannot start the hook that would tell it apart.
  encode({ block, context }, { name, hostName }) {
    const said = {
      ...block &&
        (name === "PreToolUse"
          ? { permissionDecision: block.kind, permissionDecisionReason: block.reason }
          : { decision: "block", reason: block.reason }),
      additionalContext: context,
    };
    const nests = hostName === name && (block || context);
    return jsonReply({ ...said, hookSpecificOutput: nests ? { hookEventName: name, ...said } : undefined });
  },
  refusalIn: (reply) => /^(deny|ask)$/.test(`${reply.permissionDecision}`) && reply.permissionDecisionReason,
  can: {
    ask: true,
    blockOn: ["PreToolUse", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS],
    noticeOn: [],
    reportsSuccess: true,
  },
  wiring: {
    files: {
      local: ".github/hooks/gatekit.local.json",
      shared: ".github/hooks/gatekit.json",
      user: ".copilot/hooks/gatekit.json",
    },
    movedBy: { variable: "COPILOT_HOME", folder: ".copilot" },
    preamble: { version: 1 },
    events: Object.keys(wired),
    usesBash: true,
    entry: ({ posix, powershell }) => ({ type: "command", bash: posix, powershell, timeoutSec: TIMEOUT_SECONDS }),
    sample: sampleOf("Bash"),
    signs: [".copilot", ".github/copilot-instructions.md", ".github/hooks"],
    trust: "Trust this folder when Copilot asks. In an untrusted one, `copilot -p` skips the hooks without a word.",
  },
  instructions: { rules: [".github/copilot-instructions.md", ".github/instructions"], globsKey: "applyTo" },
};
