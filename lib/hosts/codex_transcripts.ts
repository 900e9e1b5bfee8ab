import { isRecord, parseOrNothing } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import { shellWords } from "../base/quote.ts";
import { stringOrNothing, type TranscriptEvent, type TranscriptFormat } from "./transcript_format.ts";

const RECORDS_WITHOUT_CALLS: unknown[] = ["event_msg", "compacted", "world_state", "token_usage_record"];
const ITEMS_WITHOUT_CALLS: unknown[] = ["message", "reasoning", "web_search_call", "ghost_snapshot", "compaction"];
const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "local_shell", "container.exec"];
/** Arguments that no verdict depends on. */
const WITHOUT_EFFECT = ["session_id", "yield_time_ms", "max_output_tokens", "timeout_ms"];

type Place = Pick<TranscriptEvent, "session" | "cwd">;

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
    /** The ids of the calls that each running script makes. */
    const scripted = new Map<string | undefined, (string | undefined)[]>();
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
      const place = { session, cwd }, id = stringOrNothing(payload.call_id);
      if (String(payload.type).endsWith("_call_output")) {
        const ids = scripted.get(id) ?? [id], outcome = outcomeOf(payload.output);
        scripted.delete(id);
        return ids.map((id) => ({ ...place, tool: { name: "", id }, outcome }));
      }
      if (payload.type === "custom_tool_call" && payload.name === "exec" && typeof payload.input === "string") {
        return callsInScript(payload.input, id, place).then((calls) => {
          scripted.set(id, calls.map(({ tool }) => tool.id));
          return calls;
        });
      }
      const name = payload.type === "local_shell_call" ? "local_shell" : nameOf(payload);
      const input = payload.type === "custom_tool_call"
        ? { input: payload.input }
        : payload.action ?? parseOrNothing(stringOrNothing(payload.arguments) ?? "");
      return name && isRecord(input) ? callOf({ name, id, input }, place) : undefined;
    };
  },
};

function nameOf(item: Record<string, unknown>): string | undefined {
  const name = stringOrNothing(item.name), namespace = stringOrNothing(item.namespace)?.replace(/_*$/, "__");
  return name && namespace?.startsWith("mcp__") ? namespace + name : name;
}

/** In code mode the model writes JavaScript that calls the tools. */
async function callsInScript(code: string, id: string | undefined, place: Place): Promise<TranscriptEvent[]> {
  const { scriptedCalls } = await import("../shell/inline/tool_script.ts");
  return (await scriptedCalls(code)).flatMap(({ name, input: given }, at) => {
    const input = typeof given === "string" ? { input: given } : given;
    const isKnown = isRecord(input) &&
      Object.entries(input).every(([key, value]) => WITHOUT_EFFECT.includes(key) || isWhole(value));
    return callOf({ name, id: id && `${id}.${at}`, input: isKnown ? input : undefined }, place);
  });
}

function isWhole(value: unknown): boolean {
  return value instanceof Object ? Object.values(value).every(isWhole) : value !== undefined;
}

/** A call as Codex gives it to hooks: each shell tool is `Bash`, and a patch is the `command` of `apply_patch`. */
function callOf(tool: TranscriptEvent["tool"], place: Place): TranscriptEvent[] {
  const { name, id, input } = tool;
  // Waiting for output does nothing. What is typed into a running program cannot be judged without knowing the program.
  if (name === "wait" || (name === "write_stdin" && input && !input.chars)) return [];
  if (name === "write_stdin" || !input) return [{ ...place, tool: { name, id } }];
  if (name === "apply_patch") return [{ ...place, tool: { name, id, input: { command: input.input } } }];
  if (!SHELL_TOOLS.includes(name)) return [{ ...place, tool }];
  const given = input.cmd ?? input.command;
  const directory = stringOrNothing(input.workdir ?? input.working_directory);
  return [{
    ...place,
    tool: { name: "Bash", id, input: { command: Array.isArray(given) ? commandLine(given.map(String)) : given } },
    cwd: directory && place.cwd ? resolvePath(place.cwd, directory) : place.cwd,
  }];
}

function commandLine(words: string[]): string {
  return words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0]) && /^-l?c$/.test(words[1])
    ? words[2]
    : shellWords(words);
}

/** The exit code heads the output, or in older sessions lies in its metadata. */
function outcomeOf(output: unknown): TranscriptEvent["outcome"] {
  const text = stringOrNothing(output) ?? "";
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(text.slice(0, 200))?.[1] ??
    /"metadata":\{"exit_code":(-?\d+)/.exec(text.slice(-200))?.[1];
  return !code ? "unknown" : code === "0" ? "success" : "failure";
}
