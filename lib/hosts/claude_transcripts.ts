import { namesIn } from "../base/files.ts";
import { isRecord } from "../base/json.ts";
import { stringOrNothing, type TranscriptEvent, type TranscriptFormat } from "./transcript_format.ts";

/** Claude Code cuts a longer folder name, and adds a hash. */
const MAX_NAME = 200;
const WITHOUT_CALLS: unknown[] = [
  ...["system", "attachment", "summary", "progress", "queue-operation", "file-history-snapshot", "last-prompt"],
  ...["custom-title", "ai-title", "agent-name", "agent-setting", "tag", "mode", "permission-mode", "pr-link"],
  ...["atis-latch", "call-started", "cost-state", "tools-used"],
];

/** Claude Code keeps a folder for each directory that it was started in, with subagents' files further down. */
export const claudeTranscripts: TranscriptFormat = {
  host: "claude",

  folders(home, roots) {
    const projects = `${Deno.env.get("CLAUDE_CONFIG_DIR") || `${home}/.claude`}/projects`;
    const starts = roots.map((root) => root.replace(/[^a-z0-9]/gi, "-").slice(0, MAX_NAME).toLowerCase());
    return namesIn(projects)
      .filter((name) => starts.some((start) => name.toLowerCase().startsWith(start)))
      .map((name) => `${projects}/${name}`);
  },

  directoryOf: (record) => record.cwd,

  reader: () => eventsOf,
};

function eventsOf(record: Record<string, unknown>): TranscriptEvent[] | undefined {
  const { type, message, sessionId, agentId, cwd, data } = record;
  // Some versions nest a subagent's messages in the session's own file.
  if (type === "progress" && isRecord(data) && isRecord(data.message)) {
    return eventsOf({ sessionId, cwd, agentId: data.agentId, ...data.message });
  }
  if (WITHOUT_CALLS.includes(type) || String(type).startsWith("api-request")) return [];
  if ((type !== "user" && type !== "assistant") || !isRecord(message)) return undefined;
  const place = { session: stringOrNothing(sessionId), agent: stringOrNothing(agentId), cwd: stringOrNothing(cwd) };
  const happenings: TranscriptEvent[] = [];
  for (const block of Array.isArray(message.content) ? message.content.filter(isRecord) : []) {
    if (block.type === "tool_result") {
      const tool = { name: "", id: stringOrNothing(block.tool_use_id) };
      happenings.push({ ...place, tool, outcome: block.is_error ? "failure" : "success" });
    } else if (block.type === "tool_use") {
      if (typeof block.name !== "string" || !isRecord(block.input)) return undefined;
      happenings.push({ ...place, tool: { name: block.name, id: stringOrNothing(block.id), input: block.input } });
    }
  }
  return happenings;
}
