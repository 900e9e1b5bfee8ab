// VS Code's agent also runs commands as tasks: one that it gives with the call, or one of `.vscode/tasks.json`.
import { readSmallText } from "../base/files.ts";
import { isRecord } from "../base/json.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { isWindowsPath, resolvePath } from "../base/path.ts";
import { shellWords } from "../base/quote.ts";
import type { HookEvent } from "./event.ts";
import { optionalText } from "./payload.ts";

type Task = Record<string, unknown>;

/** Makes a call that runs a task into one of the task's command, where that can be found. */
export function readTask(event: HookEvent): void {
  const tool = event.tool!, { task: given, id } = tool.input;
  const folder = resolvePath(event.cwd, optionalText(tool.input, "workspaceFolder"));
  const { value } = parseJsonc(readSmallText(`${folder}/.vscode/tasks.json`) ?? "");
  const known = isRecord(value) && Array.isArray(value.tasks) ? value.tasks.filter(isRecord) : [];
  // An id is a label, or a type and a label. VS Code makes a task of each script in package.json.
  const named = (name: unknown): Task | undefined =>
    known.find(({ label, type }) => label && (name === label || name === `${type}: ${label}`)) ??
      (String(name).startsWith("npm: ") ? { type: "npm", script: String(name).slice(5) } : undefined);

  const seen = new Set<Task>();
  function linesOf(task: Task | undefined): string[] {
    if (!task || seen.has(task)) return [];
    seen.add(task);
    return [...[task.dependsOn ?? []].flat().map(named).flatMap(linesOf), ...lineOf(task, folder)];
  }
  const task = isRecord(given) ? given : named(id), lines = linesOf(task);
  if (!lines.length) return;
  event.cwd = folder;
  Object.assign(tool, {
    group: "shell",
    files: [],
    command: lines.join("\n"),
    shell: isWindowsPath(folder) ? "powershell" : "bash",
    background: task!.isBackground === true,
  });
}

function lineOf({ type, script, command, args, options }: Task, folder: string): string[] {
  if (type === "npm" && typeof script === "string") return [shellWords(["npm", "run", script])];
  if (typeof command !== "string") return [];
  const expand = (text: string) => text.replace(/\$\{workspace(Folder|Root)\}/g, () => folder);
  const words = (Array.isArray(args) ? args : []).map((word) => expand(String(isRecord(word) ? word.value : word)));
  // The shell sees an argument as it is, unless it has a space.
  const line = [expand(command), ...words.map((word) => /\s/.test(word) ? shellWords([word]) : word)].join(" ");
  const cwd = isRecord(options) && typeof options.cwd === "string" && expand(options.cwd);
  return [cwd ? `(cd ${shellWords([cwd])} && ${line})` : line];
}
