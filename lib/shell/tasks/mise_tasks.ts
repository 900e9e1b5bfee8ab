// Finds the tasks that mise would, in its TOML files and its folders of scripts.
import { parse, TomlError } from "smol-toml";
import { unless } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { ancestors, resolvePath } from "../../base/path.ts";
import type { Invocation } from "../program.ts";

/** A task as it is written. */
export interface Task {
  name: string;
  /** The file that defines it. */
  path: string;
  /** The folder that it runs in, unless it says otherwise. */
  root: string;
  fields: Record<string, unknown>;
  /** The `[env]` of its folder's files. */
  env: Record<string, unknown>;
  /** Set when `path` is itself the script. */
  isScript?: boolean;
}

/** The first wins. */
const CONFIGS = ["mise.local.toml", ".mise.local.toml", "mise.toml", ".mise.toml", "mise/config.toml"]
  .concat(".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml");
const FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

/** The tasks that can be run from a folder, by name. The nearest definition wins. */
export async function tasksFrom(call: Invocation, start: string): Promise<Map<string, Task>> {
  const tasks = new Map<string, Task>();
  for (const root of ancestors(start)) {
    const found: Omit<Task, "root" | "env">[] = [];
    let env = {}, includes: string[] | undefined;
    for (const path of CONFIGS.map((name) => resolvePath(root, name)).filter((path) => call.tree.kind(path))) {
      const config = await tomlAt(call, path);
      found.push(...tasksIn(config.tasks, path));
      if (isRecord(config.env)) env = { ...config.env, ...env };
      if (isRecord(config.task_config) && config.task_config.includes) includes ??= texts(config.task_config.includes);
    }
    for (const path of (includes ?? FOLDERS).map((name) => call.tree.real(resolvePath(root, name)))) {
      found.push(...path.endsWith(".toml") ? tasksIn(await tomlAt(call, path), path) : await scriptsIn(call, path));
    }
    for (const task of found) if (!tasks.has(task.name)) tasks.set(task.name, { ...task, root, env });
  }
  return tasks;
}

/** The texts of a field that holds one or a list. */
export function texts(field: unknown): string[] {
  return [field].flat().filter((item) => typeof item === "string");
}

function tasksIn(table: unknown, path: string) {
  return Object.entries(isRecord(table) ? table : {})
    .map(([name, task]) => ({ name, path, fields: isRecord(task) ? task : { run: task } }));
}

/** A script's settings are TOML in comments that start with `#MISE`. */
async function scriptsIn({ tree }: Invocation, folder: string) {
  const scripts = [];
  for (const { path, kind } of tree.walk(folder)) {
    if (kind === "folder") continue;
    const name = path.slice(folder.length + 1).replace(/\/_default$|\.\w+$/, "").replaceAll("/", ":");
    const header = (await tree.text(path) ?? "").match(/(?<=^(?:#|\/\/) ?(?:MISE|\[MISE\]) ).*/gim) ?? [];
    scripts.push({ name, path, fields: parsed(header.join("\n")) ?? {}, isScript: true });
  }
  return scripts;
}

async function tomlAt(call: Invocation, path: string): Promise<Record<string, unknown>> {
  const config = parsed(await call.tree.text(path) ?? "");
  if (!config) call.unknown("run", `${path} is not valid TOML, so the tasks of mise cannot be read.`);
  return config ?? {};
}

function parsed(text: string): Record<string, unknown> | undefined {
  return unless(TomlError, () => parse(text.replace(/^\uFEFF/, "")));
}
