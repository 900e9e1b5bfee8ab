import { decodeEvent } from "./dialect.ts";
import type { EventName } from "./event.ts";
import { requiredRecord } from "./payload.ts";
import type { Host } from "./host.ts";

type Info = Record<string, unknown>;

/** Each event names its tool. */
const TOOLS: Record<string, (info: Info) => [name: string, input: unknown]> = {
  run_command: (info) => ["run_command", { command: info.command_line, cwd: info.cwd }],
  read_code: (info) => ["Read", info],
  write_code: (info) => ["edit_code", info],
  mcp_tool_use: (info) => [`mcp__${info.mcp_server_name}__${info.mcp_tool_name}`, info.mcp_tool_arguments ?? {}],
};

const events: Record<string, EventName> = {
  pre_user_prompt: "UserPromptSubmit",
  ...Object.fromEntries(
    Object.keys(TOOLS).flatMap((tool) => [[`pre_${tool}`, "PreToolUse"], [`post_${tool}`, "PostToolUse"]]),
  ),
  post_cascade_response: "Stop",
};

/** Windsurf's Cascade, the other agent in Devin Desktop. */
export const cascade: Host = {
  id: "cascade",
  name: "Windsurf Cascade",
  partOf: "devin",
  programs: ["windsurf"],
  payloadMarks: { fields: ["agent_action_name"] },
  events,
  eventOf: (payload) => payload.agent_action_name,
  async decode(payload, source) {
    const info = requiredRecord(payload, "tool_info");
    const [tool_name, tool_input] = TOOLS[source.hostName.replace(/^(pre|post)_/, "")]?.(info) ?? [];
    const common = {
      session_id: payload.trajectory_id,
      prompt: info.user_prompt,
      last_assistant_message: info.response,
    };
    const outcome = tool_name === "run_command" ? "unknown" : "success";
    return await decodeEvent(cascade, { ...common, tool_name, tool_input }, source, () => outcome);
  },
  encode: ({ block }) => block ? { stderr: block.reason, code: 2 } : {},
  refusalIn: () => undefined,
  can: {
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit"],
    contextOn: [],
    noticeOn: [],
    reportsSuccess: false,
  },
  wiring: {
    files: {
      local: ".devin/hooks.json",
      shared: ".devin/hooks.json",
      legacy: ".windsurf/hooks.json",
      user: ".codeium/windsurf/hooks.json",
    },
    events: Object.keys(events),
    entry: ({ posix, powershell }) => ({ command: posix, powershell }),
    sample: (command_line, { cwd, session }) => ({
      event: "pre_run_command",
      payload: { agent_action_name: "pre_run_command", trajectory_id: session, tool_info: { command_line, cwd } },
    }),
    signs: [".windsurf", ".windsurfrules", ".codeium/windsurf"],
    trust: "Leave Restricted Mode, which switches hooks off.",
  },
  instructions: {
    rules: [".windsurf/rules", ".windsurfrules"],
    globsKey: "globs",
    isOptional: ({ trigger = "always_on" }) => trigger !== "always_on",
  },
};
