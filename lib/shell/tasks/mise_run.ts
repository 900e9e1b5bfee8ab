// Follows `mise run` to the scripts of its tasks.
import { compileGlob } from "../../base/glob.ts";
import { isRecord } from "../../base/json.ts";
import { resolvePath } from "../../base/path.ts";
import { runPartialScript, UNRESOLVED } from "../partial_script.ts";
import type { Arg, Invocation } from "../program.ts";
import { toArg } from "../stream.ts";
import { runScript } from "./manifest.ts";
import { type Task, tasksFrom, texts } from "./mise_tasks.ts";

/** Runs each task of `build --fast ::: test`, after those that it depends on. */
export async function runTasks(call: Invocation, words: Arg[], start: string, skipsDependencies: boolean) {
  const run = new MiseRun(call, await tasksFrom(call, start), skipsDependencies), groups: Arg[][] = [[]];
  for (const word of words) word.text === ":::" ? groups.push([]) : groups.at(-1)!.push(word);
  for (const group of groups) await run.named(group);
}

class MiseRun {
  private started = new Set<string>();

  constructor(private call: Invocation, private tasks: Map<string, Task>, private skipsDependencies: boolean) {}

  async named([name = toArg("default"), ...args]: Arg[]): Promise<void> {
    const matches = compileGlob(name.text.replaceAll(":", "/"), { path: true }), all = [...this.tasks.values()];
    const own = all.filter((task) => matches(task.name.replaceAll(":", "/")));
    const chosen = own.length ? own : all.filter(({ fields }) => texts(fields.alias).includes(name.text));
    if (!chosen.length) {
      this.call.action.opaque = true;
      if (this.call.trace) this.call.unknown("run", `mise has no task "${name.text}" that gatekit can read.`);
    }
    for (const task of chosen) await this.run(task, args[0]?.text === "--" ? args.slice(1) : args);
  }

  private async run(task: Task, args: Arg[]): Promise<void> {
    const { call } = this, { name, path, fields, root } = task;
    const key = JSON.stringify([name, args.map(({ text }) => text)]);
    if (this.started.has(key)) return;
    this.started.add(key);
    if (!task.isScript) call.trace?.definition(path, name, JSON.stringify({ ...fields, description: undefined }));
    if (!this.skipsDependencies) await this.each(fields.depends);
    const folder = this.filled(texts(fields.dir)[0] ?? root, task);
    const cwd = folder.includes(UNRESOLVED) ? { text: folder, known: false } : resolvePath(root, folder);
    const options = { cwd, env: this.variablesOf(task), flags: ["errexit"] };
    const file = task.isScript ? path : texts(fields.file).map((file) => resolvePath(root, file))[0];
    if (file) await call.run([file, ...args], options);
    const steps = [fields.run ?? []].flat();
    for (const [at, step] of steps.entries()) {
      if (typeof step !== "string") {
        await this.each(isRecord(step) ? step.task ?? step.tasks : []);
        continue;
      }
      const script = this.filled(step, task), shebang = /^\s*#!(.*)/.exec(script)?.[1];
      if (!/^$|\b(?:ba|z|da)?sh\b/.test(shebang ?? texts(fields.shell)[0] ?? "")) call.action.opaque = true;
      else if (script.includes(UNRESOLVED)) await runPartialScript(call, script, options);
      else if (shebang) await call.shell(script, { ...options, flags: [], args });
      else await runScript(call, script.trimEnd(), at === steps.length - 1 && !fields.usage ? args : [], options);
    }
    if (!this.skipsDependencies) await this.each(fields.depends_post);
  }

  /** Runs the tasks that a field names, each as `"build --fast"`, `["build", "--fast"]` or `{ task, args }`. */
  private async each(field: unknown): Promise<void> {
    for (const item of [field ?? []].flat()) {
      const words = typeof item === "string"
        ? item.trim().split(/\s+/)
        : texts(isRecord(item) ? [item.task, item.args].flat() : item);
      await this.named(words.filter((word) => !/^\w+=/.test(word)).map(toArg));
    }
  }

  private variablesOf(task: Task): Record<string, Arg | string> {
    const written = Object.entries({ ...task.env, ...isRecord(task.fields.env) ? task.fields.env : {} });
    const values = written.filter(([, value]) => typeof value !== "object").map(([name, value]) => {
      const text = this.filled(String(value), task);
      return [name, { text, known: !text.includes(UNRESOLVED) }];
    });
    return { MISE_PROJECT_ROOT: task.root, MISE_CONFIG_ROOT: task.root, ...Object.fromEntries(values) };
  }

  /** Of templates, only the two folders are worked out. */
  private filled(template: string, { root }: Task): string {
    const folders = new Map([["config_root", root], ["cwd", this.call.action.cwd]]);
    return template.replace(/\{%.*?%\}/g, "")
      .replace(/\{\{(.*?)\}\}/g, (_, inner) => folders.get(inner.trim()) ?? UNRESOLVED);
  }
}
