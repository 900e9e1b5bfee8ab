import type { ToolCall, ToolGroup } from "./event.ts";
import { optionalText } from "./payload.ts";
import { fileOperations } from "./file_operations.ts";

type Input = Record<string, unknown>;

/** Native tools whose words would mislead, by lower-case name. */
const NATIVE_GROUPS: Record<string, ToolGroup> = {
  monitor: "shell",
  task: "delegation",
  bashoutput: "other",
  killshell: "other",
  toolsearch: "other",
  webfetch: "research",
  websearch: "research",
};

/** Native tools that keep the host's own lists and touch no file of the project. */
const BOOKKEEPING = /^(todo|task|cron|team)[a-z_]|todos?$|^(update_plan|save_memory)$/;

const SHELL_WORDS = ["bash", "shell", "terminal", "command", "cmd", "exec", "execute", "run", "process", "pwsh"];

/** The first group with a word in the action's name wins, so `create_pull_request_review` writes. */
const GROUP_WORDS: [ToolGroup, string[]][] = [
  ["question", ["ask", "question", "elicit"]],
  ["delegation", ["agent", "subagent", "delegate", "spawn", "workflow"]],
  ["write", ["write", "edit", "multiedit", "create", "update", "replace", "patch", "append", "insert", "save", "put"]],
  ["write", ["delete", "remove", "rm", "unlink", "trash", "move", "rename", "copy", "modify", "set", "add", "push"]],
  ["research", ["web", "fetch", "browse", "browser", "scrape", "crawl", "research", "docs", "documentation", "url"]],
  ["read", ["read", "view", "get", "cat", "open", "show", "list", "ls", "glob", "grep", "rg", "find", "tree", "load"]],
  ["research", ["search", "query", "lookup"]],
];

/** Reads a call of an MCP tool, or of a less common native one, by the words of its name and the shape of its input. */
export function readOtherTool(name: string, input: Input): Partial<ToolCall> & { group: ToolGroup } {
  const words = actionWords(name);
  const group = groupOf(name.toLowerCase(), words, input);
  if (group === "shell") {
    const shell = words.includes("pwsh") || words.join("").includes("powershell") ? "powershell" : "bash";
    const command = commandOf(input) ?? optionalText(input, "command");
    return {
      group,
      command,
      shell,
      ...(words[0] === "monitor" || input.is_background === true) && { background: true },
    };
  }
  if (group === "delegation") {
    const brief = ["prompt", "script", "task", "instructions", "message", "brief", "description"]
      .map((key) => input[key]).find((value) => typeof value === "string");
    return { group, brief };
  }
  return group === "read" || group === "write" ? { group, files: fileOperations(group, words, input) } : { group };
}

/** `mcp__files__writeFile` and `WRITE_FILE` both give `write`, `file`. A server's name says nothing of the action. */
function actionWords(name: string): string[] {
  const action = /^mcp__/i.test(name) ? name.slice(name.lastIndexOf("__") + 2) : name;
  return action.replace(/([a-z0-9])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z0-9]+/).filter(Boolean);
}

function groupOf(name: string, words: string[], input: Input): ToolGroup {
  if (Object.hasOwn(NATIVE_GROUPS, name)) return NATIVE_GROUPS[name];
  if (!name.startsWith("mcp__") && BOOKKEEPING.test(name)) return "other";
  const hasAny = (list: string[]) => words.some((word) => list.includes(word));
  const namesShell = hasAny(["bash", "shell", "powershell", "terminal", "pwsh"]);
  if (namesShell || (hasAny(SHELL_WORDS) && commandOf(input) !== undefined)) return "shell";
  if (hasAny(["search"]) && hasAny(["file", "files", "code", "content", "pattern"])) return "read";
  // An editor tool names its operation in a field: `str_replace_editor` with the command `view` only reads.
  if (input.command === "view") return "read";
  // `get_workflow_run` and `list_agents` only look.
  if (["get", "list", "read"].includes(words[0]) && !hasAny(["docs", "documentation", "url", "web"])) return "read";
  return GROUP_WORDS.find(([, list]) => hasAny(list))?.[0] ?? "other";
}

/** A command is one string, a list of words, or a program with `args`. */
function commandOf(input: Input): string | undefined {
  const given = ["command", "cmd", "command_line", "commandLine", "script"].map((key) => input[key]).find(Boolean);
  const quoted = (list: unknown[]) => list.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(" ");
  if (Array.isArray(given)) return quoted(given);
  if (typeof given !== "string") return undefined;
  return Array.isArray(input.args) ? `${given} ${quoted(input.args)}` : given;
}
