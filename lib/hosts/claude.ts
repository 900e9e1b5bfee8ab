import { isRecord } from "../base/json.ts";
import { decodeEvent, encodeAnswer, nestedEntry, sameNames, sampleOf, TOOL_EVENTS, TURN_EVENTS } from "./dialect.ts";
import type { EventName, ToolResult } from "./event.ts";
import type { Host } from "./host.ts";

const WIRED_EVENTS: EventName[] = [
  ...TURN_EVENTS,
  "SessionEnd",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
  "Notification",
  "Elicitation",
  "TaskCompleted",
];

/** Fires before a command that is written into a skill's text. No PreToolUse does. */
const SKILL_COMMAND = "PreSkillShellCommand";

const isSet = (value: unknown) => (value ?? false) !== false;

/** Claude Code. */
export const claude: Host = {
  id: "claude",
  name: "Claude Code",
  programs: ["claude"],
  // CLAUDECODE is no mark: the IDE extensions set it in the person's own terminals too.
  environmentMarks: ["CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID"],
  payloadMarks: { transcripts: [".claude/projects"] },
  // WorktreeCreate is understood but never wired: such a hook replaces the built-in behaviour and must print a path.
  events: { ...sameNames(...WIRED_EVENTS, "WorktreeCreate"), [SKILL_COMMAND]: "PreToolUse" },
  async decode(payload, source) {
    // Compaction ends with a SubagentStop of no type, which no subagent is behind.
    if (source.name === "SubagentStop" && payload.agent_type === "") return undefined;
    const event = await decodeEvent(claude, payload, source, outcomeOf);
    if (event.name === "TaskCompleted") event.stop = { message: "", repeated: false, waiting: false };
    if (event.result?.outcome === "unknown") event.tool!.background = true;
    return event;
  },
  // Only an exit code refuses a task's completion.
  encode: (answer, source) =>
    source.name === "TaskCompleted" && answer.block
      ? { code: 2, stderr: answer.block.reason }
      : encodeAnswer(answer, source),
  can: {
    ask: true,
    // A hook's question opens the dialog even in the modes that ask nothing themselves.
    approveIn: ["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"],
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop", "TaskCompleted"],
    // Context on Stop would force another turn, and anything printed around compaction lands in the summary.
    contextOn: ["SessionStart", "UserPromptSubmit", ...TOOL_EVENTS, "SubagentStart"],
    noticeOn: [...TURN_EVENTS, "SubagentStop"],
    replaceOutput: true,
    reportsSuccess: true,
  },
  canFor: ({ hook_event_name }) => hook_event_name === SKILL_COMMAND ? { ask: false, contextOn: [] } : undefined,
  wiring: {
    // The root's local settings load even when the CLI starts in a subdirectory. `settings.json` does not.
    files: { local: ".claude/settings.local.json", shared: ".claude/settings.json", user: ".claude/settings.json" },
    localFromMainTree: true,
    statusLine: "statusLine",
    events: [...WIRED_EVENTS, SKILL_COMMAND],
    addedLater: ["TaskCompleted", SKILL_COMMAND],
    projectVariable: "CLAUDE_PROJECT_DIR",
    pluginVariable: "CLAUDE_PLUGIN_ROOT",
    usesGitBash: true,
    canNamePowerShell: true,
    movedBy: { variable: "CLAUDE_CONFIG_DIR", folder: ".claude" },
    silencers: {
      system: {
        linux: "/etc/claude-code",
        darwin: "/Library/Application Support/ClaudeCode",
        windows: "C:/Program Files/ClaudeCode",
      },
      // The last holds what an organisation's server has sent.
      layers: [["system", "managed-settings.json"], ["system", "managed-settings.d"], ["user", "remote-settings.json"]],
      keys: {
        disableAllHooks: { silences: isSet },
        allowManagedHooksOnly: { silences: isSet, sparesManaged: true },
        strictPluginOnlyCustomization: {
          silences: (value) => value === true || (Array.isArray(value) && value.includes("hooks")),
          sparesManaged: true,
        },
      },
    },
    strictJson: true,
    entry: (command, { event, strict }) =>
      nestedEntry(command, {
        // Without this name, the model and the person are shown the whole command line.
        statusMessage: "gatekit",
        ...command.shell === "powershell" && { shell: "powershell" },
        ...strict && claude.events[event] === "PreToolUse" && { onFailure: "block" },
      }),
    sample: sampleOf("Bash"),
    signs: [".claude", "CLAUDE.md", ".claude.json"],
  },
  offSwitches: {
    words: /^--(bare|safe-mode|setting-sources)(=|$)|disableAllHooks/,
    hasNoTools: (args) =>
      !args.some((arg) => arg.startsWith("--mcp-config")) &&
      args.some((arg, at) => arg === "--tools=" || (arg === "--tools" && args[at + 1] === "")),
    variables: /^CLAUDE_CODE_(SIMPLE|SHELL|STOP_HOOK)/,
    settings: { disableAllHooks: isSet, allowManagedHooksOnly: isSet },
  },
  instructions: {
    rules: ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules"],
    nested: ["CLAUDE.md", ".claude/rules"],
    personal: ["CLAUDE.local.md"],
    globsKey: "paths",
    permissions: [".claude/settings.json", ".claude/settings.local.json"],
    hookify: ".claude/hookify.*.local.md",
    skills: [".claude/skills"],
  },
  scratch: /^\.claude\/((plans|todos)(\/|$)|projects\/[^/]+\/memory\/)/,
  transcriptFormat: async () => (await import("./claude_transcripts.ts")).claudeTranscripts,
  settings: async () => (await import("./claude_settings.ts")).differences,
};

/** PostToolUse also fires when a command moves to the background, or exits 1 in a way that Claude Code excuses. */
function outcomeOf(output: unknown): ToolResult["outcome"] {
  const details = isRecord(output) ? output : {};
  if (details.interrupted || details.returnCodeInterpretation) return "failure";
  return details.backgroundTaskId || details.status === "async_launched" ? "unknown" : "success";
}
