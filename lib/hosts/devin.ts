import { isRecord } from "../base/json.ts";
import { BASIC_EVENTS, byExitCode, decodeEvent, jsonReply, nestedEntry, sameNames, sampleOf } from "./dialect.ts";
import type { Host } from "./host.ts";

const events: Host["events"] = { ...sameNames(...BASIC_EVENTS, "SessionEnd"), PostCompaction: "PostCompact" };

/** Devin CLI and Devin Local. */
export const devin: Host = {
  id: "devin",
  name: "Devin",
  programs: ["devin"],
  payloadMarks: {
    resembles: (payload) =>
      !("permission_mode" in payload || "cwd" in payload) && ("prompt_id" in payload || payload.tool_name === "exec"),
  },
  events,
  decode: (payload, source) =>
    decodeEvent(devin, payload, source, (response, event) => {
      if (!isRecord(response)) return "unknown";
      if (response.success === false) return "failure";
      return byExitCode(/Exit code: (-?\d+)\s*$/g)(response.output, event);
    }),
  encode: ({ block, context }, { hostName }) =>
    jsonReply({
      ...block && { decision: "block", reason: block.reason },
      hookSpecificOutput: context && { hookEventName: hostName, additionalContext: context },
    }),
  refusalIn: ({ decision, reason }) => decision === "block" && reason,
  can: {
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
    noticeOn: [],
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".devin/config.local.json", shared: ".devin/config.json", user: ".config/devin/config.json" },
    events: Object.keys(events),
    projectVariable: "DEVIN_PROJECT_DIR",
    anyShell: true,
    entry: (command) => nestedEntry(command),
    sample: sampleOf("exec"),
    signs: [".devin", ".config/devin"],
    trust: "Leave Restricted Mode, which switches hooks off.",
  },
};
