import { isRecord } from "../base/json.ts";
import { BASIC_EVENTS, decodeEvent, encodeAnswer, nestedEntry, sameNames, sampleOf, TURN_EVENTS } from "./dialect.ts";
import type { Host } from "./host.ts";

const events = sameNames(...TURN_EVENTS, "SubagentStop", "PreCompact", "SessionEnd");

/** CodeBuddy Code. */
export const codebuddy: Host = {
  id: "codebuddy",
  name: "CodeBuddy",
  programs: ["codebuddy"],
  environmentMarks: ["CODEBUDDY_SESSION_ID"],
  payloadMarks: { transcripts: [".codebuddy/projects"] },
  events: { ...events, Notification: "Notification" },
  decode: (payload, source) =>
    decodeEvent(codebuddy, payload, source, (output, { tool }) => {
      const { is_error, interrupted, exitCode } = isRecord(output) ? output : {} as Record<string, unknown>;
      if (is_error || interrupted || exitCode) return "failure";
      return tool!.group !== "shell" || exitCode === 0 ? "success" : "unknown";
    }),
  encode: encodeAnswer,
  can: {
    // "Ask" lets the call run when permissions are bypassed, and hangs a headless run otherwise.
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
    noticeOn: BASIC_EVENTS,
    reportsSuccess: true,
  },
  wiring: {
    files: {
      local: ".codebuddy/settings.local.json",
      shared: ".codebuddy/settings.json",
      user: ".codebuddy/settings.json",
    },
    events: Object.keys(events),
    usesGitBash: true,
    anyShell: true,
    entry: (command) => nestedEntry(command),
    sample: sampleOf("Bash"),
    signs: [".codebuddy", "CODEBUDDY.md"],
    trust: "A session that is already open uses the new hooks only after you review them in /hooks.",
    gap: "Started in a subdirectory, it loads no project hooks.",
  },
  instructions: { rules: ["CODEBUDDY.md", ".codebuddy/rules"], nested: ["CODEBUDDY.md"], globsKey: "paths" },
};
