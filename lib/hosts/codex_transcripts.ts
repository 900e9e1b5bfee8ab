import { isRecord, parseOrNothing } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import { shellWords } from "../base/quote.ts";
import { stringOrNothing, type TranscriptEvent, type TranscriptFormat } from "./transcript_format.ts";

const RECORDS_WITHOUT_CALLS: unknown[] = ["event_msg", "compacted", "world_state", "token_usage_record"];
const ITEMS_WITHOUT_CALLS: unknown[] = ["message", "reasoning", "web_search_call", "ghost_snapshot", "compaction"];
const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "local_shell", "container.exec"];

/** Codex keeps every project's sessions in one tree, by date. A file's first record names its directory. */
export const codexTranscripts: TranscriptFormat = {
  host: "codex",

  folders(home) {
    const base = Deno.env.get("CODEX_HOME") || `${home}/.codex`;
    return [`${base}/sessions`, `${base}/archived_sessions`];
  },

  directoryOf: ({ payload }) => isRecord(payload) ? payload.cwd : undefined,

  reader() {
    let session: string | undefined;
    let cwd: string | undefined;
    return ({ type, payload }) => {
      if (RECORDS_WITHOUT_CALLS.includes(type)) return [];
      if (!isRecord(payload)) return undefined;
      if (type === "session_meta" || type === "turn_context") {
        session ??= stringOrNothing(payload.id);
        cwd = stringOrNothing(payload.cwd) ?? cwd;
        return [];
      }
      if (type !== "response_item") return undefined;
      if (ITEMS_WITHOUT_CALLS.includes(payload.type)) return [];
      const happening = String(payload.type).endsWith("_call_output") ? endOf(payload) : callOf(payload, cwd);
      return happening && [{ session, cwd, ...happening }];
    };
  },
};

/** A call as Codex gives it to hooks: each shell tool is `Bash`, and a patch is the `command` of `apply_patch`. */
function callOf(item: Record<string, unknown>, cwd: string | undefined): TranscriptEvent | undefined {
  const id = stringOrNothing(item.call_id);
  const name = item.type === "local_shell_call" ? "local_shell" : stringOrNothing(item.name);
  const input = item.type === "custom_tool_call"
    ? { input: item.input }
    : item.action ?? parseOrNothing(stringOrNothing(item.arguments) ?? "");
  if (!name || !isRecord(input)) return undefined;
  if (name === "apply_patch") return { tool: { name, id, input: { command: input.input } } };
  if (!SHELL_TOOLS.includes(name)) {
    const namespace = stringOrNothing(item.namespace)?.replace(/_*$/, "__");
    return { tool: { name: namespace?.startsWith("mcp__") ? namespace + name : name, id, input } };
  }
  const given = input.cmd ?? input.command;
  const directory = stringOrNothing(input.workdir ?? input.working_directory);
  return {
    tool: { name: "Bash", id, input: { command: Array.isArray(given) ? commandLine(given.map(String)) : given } },
    cwd: directory && cwd ? resolvePath(cwd, directory) : cwd,
  };
}

function commandLine(words: string[]): string {
  return words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0]) && /^-l?c$/.test(words[1])
    ? words[2]
    : shellWords(words);
}

/** The exit code heads the output, or in older sessions lies in its metadata. */
function endOf({ call_id: id, output }: Record<string, unknown>): TranscriptEvent {
  const text = stringOrNothing(output) ?? "";
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(text.slice(0, 200))?.[1] ??
    /"metadata":\{"exit_code":(-?\d+)/.exec(text.slice(-200))?.[1];
  return {
    tool: { name: "", id: stringOrNothing(id) },
    outcome: !code ? "unknown" : code === "0" ? "success" : "failure",
  };
}
