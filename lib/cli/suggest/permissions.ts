// Turns the entries of `permissions.deny` and `permissions.ask` into rules.
import { GatekitError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { parseJsonc } from "../../base/jsonc.ts";
import { escapeRegex } from "../../shell/text/regex.ts";
import { pathRule } from "./paths.ts";
import { asMessage, idFrom, type Reading, type Statement } from "./statement.ts";

type Parts = Record<string, unknown>;

/** Each entry of a settings file's lists, with its rule. Throws when the file is not JSON. */
export function permissionRules(text: string, file: string): { statement: Statement; reading: Reading }[] {
  const { value, errors: [error], lineOf } = parseJsonc(text);
  if (error) throw new GatekitError(`line ${error.line} is not JSON (${error.message})`, "Correct it.");
  const permissions = isRecord(value) && isRecord(value.permissions) ? value.permissions : {};
  return (["deny", "ask"] as const).flatMap((mode) =>
    [permissions[mode] ?? []].flat().map((written, at) => {
      const entry = typeof written === "string" ? written.trim() : JSON.stringify(written);
      const line = lineOf(["permissions", mode, at]);
      const statement: Statement = { file, line, text: `${mode}: ${entry}`, kind: "permission" };
      const [, tool, detail] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(entry) ?? [];
      const parts = tool ? partsOf(tool, detail?.trim() === "*" ? undefined : detail?.trim()) : undefined;
      if (!parts) return { statement, reading: { left: "gatekit does not know this kind of entry" } };
      const id = idFrom(mode === "ask" ? "ask" : "no", tool === "Bash" && detail ? detail : entry);
      const message = asMessage(`${file} has ${entry} under permissions.${mode}.`);
      return { statement, reading: { rules: [{ id, ...mode === "ask" && { mode }, ...parts, message }] } };
    })
  );
}

function partsOf(tool: string, detail?: string): Parts | undefined {
  if (!detail) {
    // A server's name alone stands for all its tools.
    const glob = /^mcp__(?:(?!__|\*).)+$/.test(tool) ? `${tool}__*` : tool;
    const input = { command: "ls", file_path: "notes.txt", content: "", old_string: "a", new_string: "b" };
    const example = { tool: glob.replaceAll("*", "example"), ...!tool.startsWith("mcp") && { input } };
    return { tool: glob, catches: [example], spares: [{ tool: "mcp__other__example" }] };
  }
  if (tool === "Bash") return commandParts(detail);
  if (tool === "Read") return pathRule("reads", [pathOf(detail)]);
  if (/^(Edit|Write|MultiEdit|NotebookEdit)$/.test(tool)) return pathRule("writes", [pathOf(detail)]);
  const domain = tool === "WebFetch" && /^domain:((?:\*\.)?[\w.-]+)$/.exec(detail)?.[1];
  if (domain) {
    const fetching = (host: string) => [{ tool, input: { url: `https://${host.replace("*", "www")}/a` } }];
    const input = `(?i)^https?://${domain.split("*").map(escapeRegex).join("[\\w.-]+")}(?:[:/?#]|$)`;
    return { tool, input, field: "url", catches: fetching(domain), spares: fetching(`${domain}.example`) };
  }
  if (!/^(Agent|Task|Skill)$/.test(tool) || !/^[\w-]+$/.test(detail)) return undefined;
  const [tools, field] = tool === "Skill" ? [tool, "skill"] : ["Agent|Task", "subagent_type"];
  const naming = (name: string) => [{ tool, input: { [field]: name } }];
  return { tool: tools, input: `^${detail}$`, field, catches: naming(detail), spares: naming(`${detail}-2`) };
}

/** An entry that ends in a wildcard is about a command with any further words. Any other is about that very line. */
function commandParts(detail: string): Parts {
  const prefix = /^(.+?)(?::\*| \*|(?<=\w)\*)$/s.exec(detail)?.[1], line = prefix ?? detail;
  const example = line.replaceAll("*", "example");
  const isOpen = prefix || line.includes("*");
  const examples = { catches: [example], spares: [isOpen ? "echo done" : `${example} --help`] };
  const isOneCommand = /^[\w./-]+( [^|&;<>$`()~\\]*)?$/.test(line);
  if (isOneCommand && isOpen) return { runs: line, ...examples };
  const text = line.split("*").map(escapeRegex).join("[^;&|\\n]*");
  const input = `(?:^|[;&|] ?)${text}${prefix ? "(?!\\w)" : " ?(?:$|[;&|])"}`;
  return { ...isOneCommand ? { runs: line } : { group: "shell" }, input, field: "command", ...examples };
}

/** These paths are spelled as in .gitignore, with `//` for the system's root and `/` for the project's. */
function pathOf(written: string): string {
  if (written.startsWith("//")) return written.slice(1);
  if (written.startsWith("/")) return `.${written}`;
  return /\/./.test(written) ? written : `**/${written}`;
}
