import { isRecord } from "../base/json.ts";
import { byExitCode, decodeEvent, jsonReply, sameNames, sampleOf, TIMEOUT_SECONDS, TOOL_EVENTS } from "./dialect.ts";
import type { Host } from "./host.ts";

// The spelling of an event's key picks the payload's dialect. These give the one that `.claude` hooks get too.
const wired = sameNames("SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "Stop", "SessionEnd");

/** GitHub Copilot CLI. */
export const copilot: Host = {
  id: "copilot",
  name: "GitHub Copilot",
  programs: ["copilot"],
  environmentMarks: ["COPILOT_CLI"],
  payloadMarks: {
    fields: ["toolName", "sessionId"],
    transcripts: [".copilot/session-state"],
    resembles: (payload) => typeof payload.timestamp === "string" && !("permission_mode" in payload),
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
  encode: ({ block, context }, { name }) =>
    jsonReply({
      ...block && (name === "PreToolUse"
        ? { permissionDecision: block.kind, permissionDecisionReason: block.reason }
        : { decision: "block", reason: block.reason }),
      additionalContext: context,
    }),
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
    preamble: { version: 1 },
    events: Object.keys(wired),
    entry: ({ posix, powershell }) => ({ type: "command", bash: posix, powershell, timeoutSec: TIMEOUT_SECONDS }),
    sample: sampleOf("Bash"),
    signs: [".copilot", ".github/copilot-instructions.md", ".github/hooks"],
    trust: "Trust this folder when Copilot asks. In an untrusted one, `copilot -p` skips the hooks without a word.",
  },
  instructions: { rules: [".github/copilot-instructions.md", ".github/instructions"], globsKey: "applyTo" },
};
