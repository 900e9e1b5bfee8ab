import { isRecord } from "../base/json.ts";
import type { FileOperation } from "../shell/action.ts";

/** A tool's input, by key in lower case without separators: `file_path` and `filePath` are both `filepath`. */
type Fields = Map<string, unknown>;

const PATH = ["filepath", "path", "file", "filename", "notebookpath", "absolutepath", "relativepath", "targetfile"];
const PATH_LISTS = ["paths", "filepaths", "files"];
const EDIT_LISTS = ["edits", "replacements"];
const SOURCE = ["source", "sourcepath", "src", "from", "oldpath"];
const DESTINATION = ["destination", "destinationpath", "dest", "to", "newpath", "target", "targetpath"];
const CONTENT = ["content", "contents", "filetext", "text", "data", "body"];
const NEW_TEXT = [
  "newstring",
  "newstr",
  "newtext",
  "newsource",
  "replacement",
  "inserttext",
  "codeedit",
  "repl",
  "code",
  "newcode",
];
const OLD_TEXT = ["oldstring", "oldstr", "oldtext", "search", "find", "needle"];

function normalizedFields(input: Record<string, unknown>): Fields {
  return new Map(Object.entries(input).map(([key, value]) => [key.toLowerCase().replace(/[-_]/g, ""), value]));
}

function firstString(fields: Fields, keys: string[]): string | undefined {
  return keys.map((key) => fields.get(key)).find((value) => typeof value === "string");
}

function firstList(fields: Fields, keys: string[]): unknown[] {
  return keys.map((key) => fields.get(key)).find(Array.isArray) ?? [];
}

/** What a reading or writing tool does to local files, from the words of its name and the shape of its input. */
export function fileOperations(
  group: "read" | "write",
  words: string[],
  input: Record<string, unknown>,
): FileOperation[] {
  const fields = normalizedFields(input);
  const isRemote = (fields.has("owner") && fields.has("repo")) || fields.has("bucket") || fields.has("projectid");
  if (isRemote || fields.get("dryrun") === true) return [];
  const says = (...list: string[]) => words.some((word) => list.includes(word));
  if (group === "read" && says("grep", "rg", "search")) return search(fields, words);
  if (group === "read" && says("list", "ls", "glob", "find", "tree", "info", "stat", "directory")) return [];
  if (says("create") && says("directory", "folder", "dir")) return [];

  const patch = says("patch") && firstString(fields, ["patch", "patchtext", "input", "command", "diff"]);
  if (patch) return [{ kind: "patch", text: patch }];
  const [from, to] = [firstString(fields, [...SOURCE, ...PATH]), firstString(fields, DESTINATION)];
  if (says("move", "rename", "copy")) {
    return from && to ? [{ kind: says("copy") ? "copy" : "move", path: from, to }] : [];
  }

  // Each of several edits may name a file of its own.
  const items = [...firstList(fields, PATH_LISTS), ...firstString(fields, PATH) ? [] : firstList(fields, EDIT_LISTS)];
  const listed = items.map((item) => normalizedFields(isRecord(item) ? item : { path: item }));
  return [fields, ...listed].flatMap((target): FileOperation[] => {
    const path = firstString(target, PATH)?.replace(/^file:\/\//, "");
    if (!path) return [];
    if (group === "read") return [{ kind: "read", path }];
    const removesFile = says("delete", "remove", "rm", "unlink", "trash") && !says("lines", "line", "symbol", "cell");
    return removesFile ? [{ kind: "delete", path }] : changes(path, target, says);
  });
}

function changes(path: string, fields: Fields, says: (...words: string[]) => boolean): FileOperation[] {
  const edits = firstList(fields, EDIT_LISTS).filter(isRecord).map(normalizedFields);
  const content = firstString(fields, CONTENT);
  if (says("append") || fields.get("mode") === "append") return [{ kind: "append", path, text: content }];
  const isWhole = says("write", "create", "save", "put") || fields.get("command") === "create";
  if (isWhole && !edits.length && firstString(fields, OLD_TEXT) === undefined) {
    return [{ kind: "write", path, text: content }];
  }
  return (edits.length ? edits : [fields]).map((edit) => ({
    kind: "edit",
    path,
    text: firstString(edit, [...NEW_TEXT, ...CONTENT]),
    replaces: firstString(edit, OLD_TEXT),
    everywhere: edit.get("replaceall") === true,
  }));
}

function search(fields: Fields, words: string[]): FileOperation[] {
  const pattern = firstString(fields, ["pattern", "query", "regex", "substringpattern"]);
  // The MCP file server's `search_files` matches names, not content.
  if (pattern === undefined || words.join("_") === "search_files") return [];
  // Claude Code's Grep lists only file names unless asked for lines.
  const mode = fields.get("outputmode") ?? (words.join() === "grep" ? "files_with_matches" : "content");
  return [{
    kind: "search",
    path: firstString(fields, [...PATH, "dirpath"]) || ".",
    pattern,
    ignoreCase: fields.get("i") === true || fields.get("ignorecase") === true || fields.get("casesensitive") === false,
    glob: firstString(fields, ["glob", "include", "includepattern"]),
    showsLines: mode === "content",
  }];
}
