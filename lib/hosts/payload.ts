import { GatekitError } from "../base/errors.ts";
import { isRecord, quoteValue } from "../base/json.ts";
import type { FileOperation } from "../shell/action.ts";
import type { ToolCall, ToolGroup } from "./event.ts";
import type { Host } from "./host.ts";

type Fields = Record<string, unknown>;

/** The error for a payload that is not what a host sends. */
export function unreadable(problem: string): GatekitError {
  return new GatekitError(
    `The hook's input cannot be read: ${problem}.`,
    "Make the call again; if it fails the same way, tell the user to run `gatekit doctor`.",
  );
}

function mistyped(key: string, expected: string, value: unknown): GatekitError {
  return unreadable(`"${key}" must be ${expected}, got ${quoteValue(value)}`);
}

/** A string field that may be absent or null. */
export function optionalText(fields: Fields, key: string): string | undefined {
  const value = fields[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw mistyped(key, "a string", value);
}

/** A string field that must be there. */
export function requiredText(fields: Fields, key: string): string {
  const value = optionalText(fields, key);
  if (value === undefined) throw mistyped(key, "a string", fields[key]);
  return value;
}

/** An object field that must be there. */
export function requiredRecord(fields: Fields, key: string): Fields {
  const value = fields[key];
  if (!isRecord(value)) throw mistyped(key, "an object", value);
  return value;
}

type ToolDetails = Partial<ToolCall> & { group: ToolGroup };

const shell = (input: Fields): ToolDetails => ({
  group: "shell",
  command: requiredText(input, "command"),
  shell: "bash",
});

const edit = (path: string, change: Fields): FileOperation => ({
  kind: "edit",
  path,
  text: optionalText(change, "new_string"),
  replaces: optionalText(change, "old_string"),
  everywhere: change.replace_all === true,
});

/** The tools behind most calls, whose fields are known and so are checked strictly. */
const COMMON_TOOLS: Record<string, (input: Fields) => ToolDetails> = {
  // `rerun` names an earlier command, which was judged when it first ran.
  Bash: (input) => input.command === undefined && (input.rerun || input.restart) ? { group: "other" } : shell(input),
  PowerShell: (input) => ({ ...shell(input), shell: "powershell" }),
  Read: (input) => ({ group: "read", files: [{ kind: "read", path: requiredText(input, "file_path") }] }),
  Write: (input) => ({
    group: "write",
    files: [{ kind: "write", path: requiredText(input, "file_path"), text: optionalText(input, "content") }],
  }),
  Edit: (input) => ({ group: "write", files: [edit(requiredText(input, "file_path"), input)] }),
};

/** Describes a call of any tool, native or MCP, in neutral terms. Throws when a common tool's fields are mistyped. */
export async function toolCall(name: string, input: Fields, id?: string): Promise<ToolCall> {
  const hasOtherFields = ("path" in input && !("file_path" in input)) || (name === "Write" && !("content" in input));
  const details = Object.hasOwn(COMMON_TOOLS, name) && !hasOtherFields
    ? COMMON_TOOLS[name](input)
    : (await import("./other_tools.ts")).readOtherTool(name, input);
  return { id, name, input, files: [], background: input.run_in_background === true, ...details };
}

/** The usual fields of the common dialect, which are no host's mark. One that is missing here only costs time. */
const COMMON_FIELDS = [
  ...[
    "hook_event_name",
    "session_id",
    "transcript_path",
    "cwd",
    "permission_mode",
    "model",
    "effort",
    "source",
    "timestamp",
  ],
  ...["context_window", "agent_id", "agent_type", "prompt", "prompt_id", "tool_name", "tool_input", "tool_use_id"],
  ...["tool_response", "error", "duration_ms", "stop_hook_active", "last_assistant_message", "background_tasks"],
];

/** Whether a payload has a field that only this host sends. */
export function hasOwnField({ payloadMarks }: Host, payload: Fields): boolean {
  return payloadMarks?.fields?.some((field) => field in payload) ?? false;
}

/** The home folder, if `transcript` lies where this host keeps its transcripts. */
export function homeOf({ payloadMarks }: Host, transcript: unknown): string | undefined {
  const path = String(transcript).replaceAll("\\", "/");
  const at = payloadMarks?.transcripts?.map((folder) => path.indexOf(`/${folder}/`)).find((at) => at >= 0);
  return at === undefined ? undefined : path.slice(0, at) || "/";
}

/** Whether a payload has nothing by which `markedSender` could pick a host, so that none need be loaded. */
export function isUnmarked(payload: Fields, byDefaultWiring: boolean): boolean {
  if (!Object.keys(payload).every((field) => COMMON_FIELDS.includes(field))) return false;
  const { cwd, timestamp, tool_name = "None", transcript_path } = payload;
  // Hosts that run the default host's hooks differ from it in these.
  const hasUsualShape = cwd !== undefined && timestamp === undefined && /^([A-Z]|mcp__)/.test(String(tool_name));
  return !byDefaultWiring || (hasUsualShape && !/[\\/]\.\w/.test(String(transcript_path)));
}
