import { isRecord } from "../base/json.ts";
import { byExitCode, decodeEvent, encodeAnswer, nestedEntry, sameNames, sampleOf, TURN_EVENTS } from "./dialect.ts";
import type { Host } from "./host.ts";

const events = sameNames(...TURN_EVENTS, "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd");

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
    return await decodeEvent(qwen, payload, source, (output, event) => {
      const text = isRecord(output) ? output.llmContent : output;
      return byExitCode(/^Exit Code: (-?\d+)$/gm)(text, event);
    });
  },
  encode: encodeAnswer,
  can: {
    ask: true,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"],
    noticeOn: TURN_EVENTS,
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".qwen/settings.json", shared: ".qwen/settings.json", user: ".qwen/settings.json" },
    events: Object.keys(events),
    usesBash: true,
    expandsVariables: true,
    entry: (command) => nestedEntry(command, command.shell === "powershell" ? { shell: "powershell" } : {}),
    sample: sampleOf("run_shell_command"),
    signs: [".qwen", "QWEN.md"],
    trust: "If you have switched on folder trust in Qwen Code, trust this folder.",
    gap: "Started in a subdirectory, it loads no project hooks.",
  },
  instructions: { rules: ["QWEN.md"], nested: ["QWEN.md"] },
};
