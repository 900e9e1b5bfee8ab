import { resolvePath } from "../base/path.ts";
import type { Action, FileOperation, Search, ShellOptions } from "./action.ts";
import type { Stream } from "./program.ts";
import { emptyAction, FileRecorder } from "./recorder.ts";
import { lazyStream, mapStream } from "./stream.ts";
import { History } from "./tree.ts";

/** What a file tool's operations would do: one action each, in order. No shell parser is loaded. */
export async function fileActions(operations: FileOperation[], options: ShellOptions): Promise<Action[]> {
  const history = new History(options.deadline ?? (() => {}));
  const cwd = resolvePath(options.cwd), home = options.env?.HOME;
  const expand = (path: string) => home && /^~([\\/]|$)/.test(path) ? home + path.slice(1) : path;
  const actions: Action[] = [];
  for (const operation of operations) {
    const call = new FileRecorder(emptyAction(cwd), cwd, history);
    actions.push(call.action);
    if (operation.kind === "patch") (await import("./patch.ts")).applyPatch(call, operation.text);
    else await record(call, operation, expand);
  }
  return actions;
}

type Operation<Kind> = FileOperation & { kind: Kind };

async function record(
  call: FileRecorder,
  operation: Exclude<FileOperation, { kind: "patch" }>,
  expand: (path: string) => string,
): Promise<void> {
  const path = expand(operation.path);
  switch (operation.kind) {
    case "read":
      return show(call.read(path));
    case "search":
      return search(call, path, operation);
    case "delete":
      return call.remove(path);
    case "write":
    case "append":
      return void call.write(path, { kind: operation.kind === "write" ? "replace" : "append", text: operation.text });
    case "edit":
      return edit(call, path, operation);
    case "move":
    case "copy": {
      const { transfer } = await import("./programs/transfer.ts");
      return transfer(call, path, expand(operation.to), { move: operation.kind === "move" });
    }
  }
}

function show(content: Stream): void {
  for (const { read } of content.origins) if (read) Object.assign(read, { shown: true, printed: content.text });
}

function edit(call: FileRecorder, path: string, { text, replaces, everywhere }: Operation<"edit">): void {
  const { tree } = call, file = call.path(path)!;
  const content = lazyStream(async () => {
    if (text === undefined || replaces === undefined) return undefined;
    if (!replaces && !tree.kind(file)) return text;
    const old = await tree.text(file);
    // Hosts match an edit's line ends to the file's.
    const isCrlf = old?.includes("\r\n") && !old.includes(replaces);
    const [from, to] = [replaces, text].map((part) => isCrlf ? part.replace(/\r?\n/g, "\r\n") : part);
    return old?.[everywhere ? "replaceAll" : "replace"](from, () => to);
  });
  const given = Object.entries({ text, replaces, everywhere }).filter(([, value]) => value !== undefined);
  call.write(path, { kind: "edit", ...Object.fromEntries(given), content });
}

/** Hosts build their search tools on ripgrep, with hidden files switched on. */
function search(call: FileRecorder, path: string, operation: Operation<"search">): void {
  const { pattern, ignoreCase, glob, showsLines } = operation, root = call.path(path)!;
  const filters = () => import("./text/search.ts");
  const search: Search = {
    skipsIgnored: true,
    skipsHidden: false,
    includes: async (file) => (await filters()).passesGlobs(glob?.split(/\s+/) ?? [], root, file),
    lines: async (text) => (await filters()).selectLines(text, { patterns: [pattern], syntax: "perl", ignoreCase }),
  };
  const content = call.read(path, { search });
  if (showsLines) show(mapStream(content, async (text) => (await search.lines(text))?.join("\n")));
}
