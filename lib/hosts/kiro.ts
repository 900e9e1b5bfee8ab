import { BASIC_EVENTS, byExitCode, decodeEvent, sameNames, sampleOf, TIMEOUT_SECONDS } from "./dialect.ts";
import type { Host } from "./host.ts";

const wired = sameNames(...BASIC_EVENTS);

/** Kiro's IDE 1.x and CLI 3.x. */
export const kiro: Host = {
  id: "kiro",
  name: "Kiro",
  programs: ["kiro", "kiro-cli"],
  payloadMarks: { resembles: ({ tool_name }) => /^(execute_(bash|pwsh)|fs_\w+|str_replace)$/.test(String(tool_name)) },
  events: {
    ...wired,
    AgentSpawn: "SessionStart",
    agentSpawn: "SessionStart",
    userPromptSubmit: "UserPromptSubmit",
    preToolUse: "PreToolUse",
    postToolUse: "PostToolUse",
    stop: "Stop",
  },
  decode: (payload, source) =>
    decodeEvent(kiro, { prompt: "", ...payload }, source, byExitCode(/^Exit Code: (-?\d+)\s*$/gm)),
  // Kiro reads no JSON: exit 2 denies, and plain output is context.
  encode: ({ block, context }) => block ? { stderr: block.reason, code: 2 } : { stdout: context },
  refusalIn: () => undefined,
  can: {
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit"],
    contextOn: ["SessionStart", "UserPromptSubmit"],
    noticeOn: [],
    reportsSuccess: true,
  },
  wiring: {
    files: {
      local: ".kiro/hooks/gatekit.local.json",
      shared: ".kiro/hooks/gatekit.json",
      user: ".kiro/hooks/gatekit.json",
    },
    preamble: { version: "v1" },
    oneList: true,
    events: Object.keys(wired),
    anyShell: true,
    entry: (command, { event }) => ({
      name: `gatekit-${event}`,
      trigger: event,
      action: { type: "command", command: command[command.shell] },
      timeout: TIMEOUT_SECONDS,
    }),
    sample: sampleOf("execute_bash"),
    signs: [".kiro"],
  },
  instructions: {
    rules: [".kiro/steering"],
    globsKey: "fileMatchPattern",
    isOptional: ({ inclusion = "always" }) => inclusion !== "always",
  },
};
