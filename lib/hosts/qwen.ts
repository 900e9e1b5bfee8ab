import { isRecord } from "../base/json.ts";
import {
  decodeEvent,
  encodeAnswer,
  nestedEntry,
  outcomeByExitCode,
  sameNames,
  sampleOf,
  TOOL_EVENTS,
} from "./dialect.ts";
import type { Host } from "./host.ts";

const events = sameNames(
  "SessionStart",
  "UserPromptSubmit",
  ...TOOL_EVENTS,
  "Stop",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
  "SessionEnd",
);

/** Qwen Code. */
export const qwen: Host = {
  id: "qwen",
  name: "Qwen Code",
  programs: ["qwen"],
  environmentMarks: ["QWEN_CODE"],
  payloadMarks: { transcripts: [".qwen/projects", ".qwen/tmp"] },
  events: { ...events, Notification: "Notification" },
  async decode(payload, source) {
    // The prompt event also fires after every tool and after a blocked stop. Only a real prompt has this field.
    if (source.name === "UserPromptSubmit" && payload.submitted_prompt === undefined) return undefined;
    return await decodeEvent(qwen, payload, source, (output, { tool }) => {
      if (tool!.group !== "shell") return "success";
      return outcomeByExitCode(isRecord(output) ? output.llmContent : output, /^Exit Code: (-?\d+)$/gm);
    });
  },
  encode: encodeAnswer,
  can: {
    ask: true,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"],
    noticeOn: ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "Stop"],
    replaceOutput: false,
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".qwen/settings.json", shared: ".qwen/settings.json", user: ".qwen/settings.json" },
    events: Object.keys(events),
    entry: (command) => nestedEntry(command, command.shell === "powershell" ? { shell: "powershell" } : {}),
    sample: sampleOf("run_shell_command"),
    signs: [".qwen", "QWEN.md"],
    trust: "If you have switched on folder trust in Qwen Code, trust this folder.",
    gap: "Started in a subdirectory, it loads no project hooks.",
  },
  instructions: { rules: ["QWEN.md"], nested: ["QWEN.md"] },
};
