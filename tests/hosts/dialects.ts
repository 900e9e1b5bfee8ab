// How each host words a call and reads a refusal, written from its documentation and not from gatekit's own adapters.
import type { Reply } from "../../lib/hosts/host.ts";

interface Place {
  cwd: string;
  session: string;
}

interface Dialect {
  /** `dir` is the call's own working directory. */
  shell(command: string, place: Place, dir?: string): object;
  write(path: string, place: Place): object;
  read(path: string, place: Place): object;
  /** The reason, if the host would stop the call or ask about it. */
  refusal(reply: Reply): string | undefined;
}

const json = ({ stdout }: Reply) => JSON.parse(stdout || "{}");
const byExitCode = ({ code, stderr }: Reply) => code === 2 ? stderr : undefined;

function nested(...decisions: string[]) {
  return (reply: Reply) => {
    const { permissionDecision, permissionDecisionReason } = json(reply).hookSpecificOutput ?? {};
    return decisions.includes(permissionDecision) ? permissionDecisionReason : undefined;
  };
}

function call(hook_event_name: string, extra: (place: Place) => object = () => ({})) {
  return (tool_name: string, tool_input: object, place: Place, cwd = place.cwd) => ({
    hook_event_name,
    session_id: place.session,
    cwd,
    tool_name,
    tool_input,
    ...extra(place),
  });
}

const pre = call("PreToolUse");
const claudeTools = {
  shell: (command, place, dir) => pre("Bash", { command }, place, dir),
  write: (file_path, place) => pre("Write", { file_path, content: "x" }, place),
  read: (file_path, place) => pre("Read", { file_path }, place),
} satisfies Partial<Dialect>;

function geminiTools(event: string, dirKey: string) {
  const before = call(event);
  return {
    shell: (command, place, dir) => before("run_shell_command", { command, [dirKey]: dir }, place),
    write: (file_path, place) => before("write_file", { file_path, content: "x" }, place),
    read: (file_path, place) => before("read_file", { file_path }, place),
  } satisfies Partial<Dialect>;
}

const copilot = call("PreToolUse", () => ({ timestamp: new Date().toISOString() }));
const cursor = call(
  "preToolUse",
  ({ cwd, session }) => ({ cwd: "", conversation_id: session, workspace_roots: [cwd], cursor_version: "3.9" }),
);
const devin = (tool_name: string, tool_input: object, { session }: Place) => ({
  hook_event_name: "PreToolUse",
  session_id: session,
  prompt_id: "p",
  tool_name,
  tool_input,
});
const cascade = (agent_action_name: string, tool_info: object, { session }: Place) => ({
  agent_action_name,
  trajectory_id: session,
  tool_info,
});

// From chatHookService.ts in microsoft/vscode, and the tools' schemas in its Copilot extension.
export function vscodeEvent(hook_event_name: string, fields: object, { cwd, session }: Place) {
  const storage = "/home/dev/.config/Code/User/workspaceStorage/1f/GitHub.copilot-chat";
  const transcript_path = `${storage}/transcripts/${session}.jsonl`;
  return { timestamp: new Date().toISOString(), hook_event_name, session_id: session, transcript_path, ...fields, cwd };
}
const vscode = (tool_name: string, tool_input: object, place: Place) =>
  vscodeEvent("PreToolUse", { tool_name, tool_input, tool_use_id: crypto.randomUUID() }, place);
const byPlugin = (reply: Reply) => json(reply).block?.reason;

export const DIALECTS: Record<string, Dialect> = {
  claude: { ...claudeTools, refusal: nested("deny", "ask") },
  codebuddy: { ...claudeTools, refusal: nested("deny") },
  codex: {
    shell: claudeTools.shell,
    write: (path, place) =>
      pre("apply_patch", { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }, place),
    read: (path, place) => claudeTools.shell(`cat '${path}'`, place, undefined),
    // One key that Codex does not know voids the whole reply.
    refusal: (reply) =>
      Object.keys(json(reply)).every((key) => /^(hookSpecificOutput|systemMessage)$/.test(key))
        ? nested("deny")(reply)
        : undefined,
  },
  gemini: {
    ...geminiTools("BeforeTool", "dir_path"),
    refusal: (reply) => json(reply).decision === "deny" ? json(reply).reason : undefined,
  },
  qwen: { ...geminiTools("PreToolUse", "directory"), refusal: nested("deny", "ask") },
  copilot: {
    shell: (command, place, dir) => copilot("Bash", { command }, place, dir),
    write: (path, place) => copilot("Write", { path, file_text: "x" }, place),
    read: (path, { cwd, session }) => ({ sessionId: session, cwd, toolName: "view", toolArgs: { path } }),
    refusal: (reply) => json(reply).permissionDecisionReason,
  },
  vscode: {
    shell: (command, place, dir) =>
      vscode("run_in_terminal", { command: dir ? `cd '${dir}' && ${command}` : command, isBackground: false }, place),
    write: (filePath, place) => vscode("create_file", { filePath, content: "x" }, place),
    read: (filePath, place) => vscode("read_file", { filePath, startLine: 1, endLine: 50 }, place),
    refusal: nested("deny", "ask"),
  },
  opencode: {
    shell: (command, place, workdir) => pre("bash", { command, workdir }, place),
    write: (filePath, place) => pre("write", { filePath, content: "x" }, place),
    read: (filePath, place) => pre("read", { filePath }, place),
    refusal: byPlugin,
  },
  pi: {
    shell: (command, place, dir) => pre("bash", { command }, place, dir),
    write: (path, place) => pre("write", { path: `@${path}`, content: "x" }, place),
    read: (path, place) => pre("read", { path }, place),
    refusal: byPlugin,
  },
  cursor: {
    shell: (command, place, dir) => cursor("Shell", { command, cwd: dir ?? "" }, place),
    write: (path, place) => cursor("Write", { path, contents: "x" }, place),
    read: (file_path, place) => cursor("Read", { file_path }, place),
    refusal: (reply) => json(reply).permission === "deny" ? json(reply).user_message : undefined,
  },
  kiro: {
    shell: (command, place, dir) => pre("execute_bash", { command, cwd: dir }, place),
    write: (path, place) => pre("fs_write", { path, text: "x" }, place),
    read: (path, place) => pre("read_file", { path }, place),
    refusal: byExitCode,
  },
  devin: {
    shell: (command, place, dir) => devin("exec", { command, workdir: dir }, place),
    write: (file_path, place) => devin("write", { file_path, content: "x" }, place),
    read: (file_path, place) => devin("read", { file_path }, place),
    refusal: (reply) => json(reply).decision === "block" ? json(reply).reason : undefined,
  },
  cascade: {
    shell: (command_line, place, dir) => cascade("pre_run_command", { command_line, cwd: dir ?? place.cwd }, place),
    write: (file_path, place) =>
      cascade("pre_write_code", { file_path, edits: [{ old_string: "", new_string: "x" }] }, place),
    read: (file_path, place) => cascade("pre_read_code", { file_path }, place),
    refusal: byExitCode,
  },
};
