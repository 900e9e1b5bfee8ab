import { resolvePath } from "../base/path.ts";
import { exitCodeOf, workdirOf } from "./codex_shell_calls.ts";
import { BASIC_EVENTS, decodeEvent, encodeAnswer, nestedEntry, nestedRefusal, sameNames, sampleOf } from "./dialect.ts";
import type { Host } from "./host.ts";

const events = sameNames(...BASIC_EVENTS, "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd");

const REPLY_KEYS = ["hookSpecificOutput", "systemMessage", "decision", "reason", "continue", "stopReason"];

/** Codex CLI. */
export const codex: Host = {
  id: "codex",
  name: "Codex",
  programs: ["codex"],
  environmentMarks: ["CODEX_SANDBOX", "CODEX_THREAD_ID"],
  payloadMarks: { transcripts: [".codex/sessions"] },
  events,
  async decode(payload, source) {
    // A patch given to the shell was judged as that shell call, and then fires again as `apply_patch`.
    const parent = typeof payload.parent_tool_use_id === "string" ? payload.parent_tool_use_id : undefined;
    if (parent && payload.tool_name === "apply_patch" && source.name === "PreToolUse") return undefined;
    const event = await decodeEvent(codex, payload, source, (_output, { tool, transcript }) => {
      if (tool!.group !== "shell") return "success";
      const code = exitCodeOf(transcript, tool!.id);
      return code === undefined ? "unknown" : code === 0 ? "success" : "failure";
    });
    if (event.tool && parent) event.tool.id = parent;
    if (event.tool?.group === "shell") event.cwd = resolvePath(event.cwd, workdirOf(event.transcript, event.tool.id));
    return event;
  },
  // Blocking a call that has run puts the reason in place of its output, and of its exit code too.
  encode({ output, ...answer }, source, event) {
    if (output === undefined) return encodeAnswer(answer, source);
    const code = exitCodeOf(event?.transcript, event?.tool?.id);
    const text = typeof output === "string" ? output : JSON.stringify(output);
    const reason = code === undefined ? text : `Process exited with code ${code}\nOutput:\n${text}`;
    return encodeAnswer({ ...answer, block: { kind: "deny", reason } }, source);
  },
  // One key that it does not know voids the whole reply.
  refusalIn: (reply, event) =>
    Object.keys(reply).every((key) => REPLY_KEYS.includes(key)) && nestedRefusal(reply, event),
  can: {
    // "Ask" counts as a failed hook, and the call runs.
    ask: false,
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"],
    noticeOn: BASIC_EVENTS,
    replaceOutput: true,
    reportsSuccess: true,
  },
  wiring: {
    files: { local: ".codex/hooks.json", shared: ".codex/hooks.json", user: ".codex/hooks.json" },
    events: Object.keys(events),
    callsAnyShellBash: true,
    movedBy: { variable: "CODEX_HOME", folder: ".codex" },
    silencers: {
      system: { linux: "/etc/codex", windows: "C:/ProgramData/OpenAI/Codex" },
      layers: [
        ["system", "config.toml"],
        ["user", "config.toml"],
        ["project", ".codex/config.toml"],
        ["system", "managed_config.toml"],
        ["system", "requirements.toml"],
      ],
      keys: {
        "features.hooks": { silences: (value) => value === false },
        "features.codex_hooks": { silences: (value) => value === false },
        allow_managed_hooks_only: { silences: (value) => value === true, sparesManaged: true },
      },
    },
    usesBash: true,
    // Codex gives SessionEnd three seconds at most.
    entry: (command, { event }) => nestedEntry(command, event === "SessionEnd" ? { timeout: 3 } : {}),
    sample: sampleOf("Bash"),
    signs: [".codex"],
    trust:
      "Start Codex here, trust the project, then trust each hook in its dialog or with /hooks. Until then it skips them.",
  },
  offSwitches: { words: /^(-c|--config=)?features\.(codex_)?hooks *= *false$|^--disable[= ](codex_)?hooks$/ },
  transcriptFormat: async () => (await import("./codex_transcripts.ts")).codexTranscripts,
  instructions: { rules: ["AGENTS.md", "AGENTS.override.md"], nested: ["AGENTS.md", "AGENTS.override.md"] },
};
