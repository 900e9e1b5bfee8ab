import { byExitCode, decodeEvent, sameNames, sampleOf, TIMEOUT_SECONDS, TOOL_EVENTS } from "./dialect.ts";
import type { EventName } from "./event.ts";
import type { Host } from "./host.ts";

// The narrower events, such as `beforeShellExecution`, fire for the same calls and are left unwired.
const wired: Record<string, EventName> = {
  sessionStart: "SessionStart",
  beforeSubmitPrompt: "UserPromptSubmit",
  preToolUse: "PreToolUse",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  preCompact: "PreCompact",
  stop: "Stop",
  sessionEnd: "SessionEnd",
};

/** Cursor. */
export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  programs: ["cursor", "cursor-agent"],
  environmentMarks: ["CURSOR_AGENT"],
  payloadMarks: { fields: ["cursor_version"], transcripts: [".cursor/projects"] },
  events: { ...wired, beforeShellExecution: "PreToolUse", ...sameNames(...TOOL_EVENTS, "SessionStart", "Stop") },
  async decode(payload, source) {
    // A turn that the person broke off is not sent back.
    if (source.name === "Stop" && payload.status === "aborted") return undefined;
    const cwd = payload.cwd || (Array.isArray(payload.workspace_roots) ? payload.workspace_roots[0] : undefined);
    const common = {
      ...payload,
      ...source.hostName === "beforeShellExecution" && { tool_name: "Shell", tool_input: { command: payload.command } },
      session_id: payload.conversation_id ?? payload.session_id,
      // On Windows it spells a root `/c:/Users/me`.
      cwd: typeof cwd === "string" ? cwd.replace(/^\/(?=[a-z]:(\/|$))/i, "") : cwd,
      tool_response: payload.tool_output,
      error: payload.error_message,
      stop_hook_active: Number(payload.loop_count) > 0,
    };
    return await decodeEvent(cursor, common, source, byExitCode(/(?<!\\)"exitCode": ?(-?\d+)/g));
  },
  // Only `user_message` is known to reach the model. Under `failClosed` an empty reply would block.
  encode({ block, context }, { name }) {
    const refusal = name === "PreToolUse"
      ? { permission: "deny", user_message: block?.reason, agent_message: block?.reason }
      : name === "Stop"
      ? { followup_message: block?.reason }
      : { continue: false, user_message: block?.reason };
    return { stdout: JSON.stringify({ ...block && refusal, additional_context: context }) };
  },
  refusalIn: ({ permission, user_message }) => permission === "deny" && user_message,
  can: {
    // On `preToolUse`, "ask" lets the call run.
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop"],
    contextOn: ["SessionStart", "PostToolUse"],
    noticeOn: [],
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".cursor/hooks.json", shared: ".cursor/hooks.json", user: ".cursor/hooks.json" },
    preamble: { version: 1 },
    events: Object.keys(wired),
    projectVariable: "CURSOR_PROJECT_DIR",
    anyShell: true,
    wrapPowerShell: (command, file) =>
      "$OutputEncoding = [System.Text.Encoding]::UTF8; " +
      `Get-Content -LiteralPath '${file.replaceAll("'", "''")}' -Raw | & { $input | ${command} }`,
    entry: (command, { event, strict }) => ({
      command: command[command.shell],
      timeout: TIMEOUT_SECONDS,
      ...event === "stop" && { loop_limit: 8 },
      ...strict && event === "preToolUse" && { failClosed: true },
    }),
    sample: sampleOf("Shell", "preToolUse"),
    signs: [".cursor", ".cursorrules"],
    trust: "Open the folder as a trusted workspace. Cursor is reported to ignore a hooks.json that is a symlink.",
  },
  instructions: {
    rules: [".cursor/rules", ".cursorrules"],
    nested: [".cursor/rules"],
    globsKey: "globs",
    isOptional: ({ alwaysApply }) => alwaysApply === false,
  },
};
