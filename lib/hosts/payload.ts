import { GatekitError } from "../base/errors.ts";
import { isRecord, quoteValue } from "../base/json.ts";
import type { FileOperation } from "../shell/action.ts";
import type { ToolCall, ToolGroup } from "./event.ts";

type Fields = Record<string, unknown>;

/** The error for a payload that is not what a host sends. */
export function unreadable(problem: string): GatekitError {
  return new GatekitError(
    `The hook's input cannot be read: ${problem}.`,
    "Make the call again; if it fails the same way, tell the user to run gatekit's doctor.",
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

type Reading = Partial<ToolCall> & { group: ToolGroup };

const shell = (input: Fields): Reading => ({ group: "shell", command: requiredText(input, "command"), shell: "bash" });

const edit = (path: string, change: Fields): FileOperation => ({
  kind: "edit",
  path,
  text: optionalText(change, "new_string"),
  replaces: optionalText(change, "old_string"),
  everywhere: change.replace_all === true,
});

/** The tools behind most calls, whose fields are known and so are checked strictly. */
const COMMON_TOOLS: Record<string, (input: Fields) => Reading> = {
  Bash: shell,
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
  const reading = Object.hasOwn(COMMON_TOOLS, name) && !hasOtherFields
    ? COMMON_TOOLS[name](input)
    : (await import("./other_tools.ts")).readOtherTool(name, input);
  return { id, name, input, files: [], background: input.run_in_background === true, ...reading };
}
