import { ancestors, basename, dirname } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Status } from "../program.ts";
import {
  allSucceed,
  fieldsOf,
  type Manifest,
  readManifest,
  runPackageScript,
  runScript,
  startFolder,
  stringsOf,
} from "./manifest.ts";

const OPTIONS = "c|config= cwd= f|filter= r|recursive members eval j|jobs= L|log-level= ext= import-map= cert= " +
  "location= seed= preload= p|print env-file=? lock=? R=? W=? N=? E=? S=? P=? I=?";
const CONFIGS = ["deno.json", "deno.jsonc"];
const SHELL_FLAGS = ["globstar"];

interface Task {
  manifest: Manifest;
  /** What `deno.json` says. Undefined for a script of `package.json`. */
  definition?: unknown;
}

/** `deno task` and `deno eval` are looked into. Other commands stay opaque. */
export const programs: Programs = { deno };

async function deno(call: Invocation): Promise<Status> {
  const [command, ...rest] = parseOptions(call.args, OPTIONS, true).operands;
  const options = parseOptions(rest, OPTIONS, true);
  const [name, ...args] = options.operands;
  if (command?.text === "eval" || command?.text === "-" || (command?.text === "run" && name?.text === "-")) {
    const { runJavaScript } = await import("../inline/programs.ts");
    if (command.text !== "eval") return runJavaScript(call, undefined, { args: command.text === "-" ? rest : args });
    return name && runJavaScript(call, name, { prints: parseOptions(rest, OPTIONS).has("print"), args });
  }
  if (command?.text !== "task") {
    call.action.opaque = true;
    const runsPackage = command?.text === "x" || (command?.text === "run" && name?.text.startsWith("npm:"));
    if (runsPackage) return (await import("./package_runner.ts")).runNamed(call, options.operands, options);
    // `run` may be left out.
    const [file, ...words] = command?.text === "run" ? options.operands : [command, ...rest];
    const path = file && call.path(file);
    if (command) call.trace?.script(path);
    if (path && call.tree.kind(path) === "file" && await call.writtenBySession(path)) {
      await (await import("../inline/programs.ts")).runScriptFile(call, "javascript", file, words);
    }
    return undefined;
  }
  if (!name) return undefined;
  const cwd = options.value("cwd");
  if (options.has("eval") && name.known) {
    return (await runScript(call, name.text, args, { cwd, flags: SHELL_FLAGS })).status;
  }
  if (!name.known) return void call.unknown("run", `deno is given the task "${name.text}", which is not known.`);
  const config = options.value("config");
  const start = startFolder(call, config ?? cwd);
  if (!start) return undefined;
  const folders = options.has("filter", "recursive", "members")
    ? (await (await import("./workspaces.ts")).selectPackages(call, start, options)).map(({ dir }) => dir)
    : [config ? dirname(start) : start];
  const statuses: Status[] = [];
  for (const folder of folders) {
    const tasks = await readTasks(call, folder, config ? [basename(start)] : CONFIGS);
    statuses.push(await runTasks(call, tasks, await tasksNamed(name.text, tasks), args, cwd));
  }
  return allSucceed(statuses);
}

/** The tasks of the nearest folder that has a manifest, then those of a workspace above it. */
async function readTasks(call: Invocation, start: string, configs: string[]): Promise<Map<string, Task>> {
  const tasks = new Map<string, Task>();
  let isNearest = true;
  for (const dir of ancestors(start)) {
    const config = await readManifest(call, dir, configs);
    const npm = await readManifest(call, dir, ["package.json"]);
    if (!config && !npm) continue;
    const isWorkspace = Boolean(config?.fields.workspace ?? npm?.fields.workspaces);
    if (!isNearest && !isWorkspace) continue;
    for (const [name, definition] of Object.entries(fieldsOf(config?.fields.tasks))) {
      if (!tasks.has(name)) tasks.set(name, { manifest: config!, definition });
    }
    for (const name of Object.keys(fieldsOf(npm?.fields.scripts))) {
      if (!tasks.has(name)) tasks.set(name, { manifest: npm! });
    }
    if (isWorkspace) break;
    isNearest = false;
  }
  return tasks;
}

async function tasksNamed(pattern: string, tasks: Map<string, Task>): Promise<string[]> {
  if (!pattern.includes("*")) return [pattern];
  return [...tasks.keys()].filter((await import("../../base/glob.ts")).compileGlob(pattern));
}

async function runTasks(call: Invocation, tasks: Map<string, Task>, names: string[], args: Arg[], cwd?: Arg) {
  const started = new Set<string>();
  const statuses: Status[] = [];
  const run = async (name: string) => {
    const task = tasks.get(name);
    if (!task || started.has(name)) return;
    started.add(name);
    const words = names.includes(name) ? args : [];
    const { manifest, definition } = task;
    if (definition === undefined) {
      const dir = cwd && call.path(cwd) || manifest.dir;
      return void statuses.push(await runPackageScript(call, { ...manifest, dir }, name, words, true));
    }
    const { command = definition, dependencies } = fieldsOf(definition);
    const needs = stringsOf(dependencies);
    const written = [...needs.map((need) => `(after ${need})`), typeof command === "string" ? command : ""];
    call.trace?.definition(manifest.path, name, written.join("\n"));
    for (const pattern of needs) {
      for (const other of await tasksNamed(pattern, tasks)) await run(other);
    }
    if (typeof command !== "string") return;
    const options = { cwd: cwd ?? manifest.dir, env: { INIT_CWD: call.cwd }, flags: SHELL_FLAGS };
    statuses.push((await runScript(call, command, words, options)).status);
  };
  for (const name of names) await run(name);
  return allSucceed(statuses);
}
