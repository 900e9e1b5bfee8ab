import { compileGlob } from "../../base/glob.ts";
import { isRecord } from "../../base/json.ts";
import { ancestors, basename } from "../../base/path.ts";
import { parentOf } from "../../git/paths.ts";
import { entriesOf, manifestFields } from "./manifest.ts";
import { joined, type Resolution } from "./resolution.ts";
import { splitOptions } from "./words.ts";

/** The programs that run scripts of a `package.json`. */
export const PACKAGE_RUNNERS = /^(npm|pnpm|yarn|bun|node|turbo|lerna|npm-run-all2?|run-[sp]|concurrently)$/;

const DENO_CONFIGS = ["deno.json", "deno.jsonc"];
const FOLDER = ["--prefix", "-C", "--dir", "--cwd"];
const ONE_PACKAGE = ["--workspace", "--filter", "-F", "--scope"];
const ALL_PACKAGES = ["--workspaces", "-ws", "-r", "--recursive"];
/** Settings of `.npmrc` that change what running a script does. */
const SCRIPT_SETTINGS = /^[ \t]*(script-shell|shell-emulator|ignore-scripts|node-options|if-present)\b.*/gm;

/** Follows `npm test` and its kin. */
export async function followPackageScript(
  task: Resolution,
  program: string,
  args: string[],
  dir: string,
): Promise<void> {
  const one = program === "npm" ? [...ONE_PACKAGE, "-w"] : ONE_PACKAGE;
  const { operands, option } = splitOptions(args, [...FOLDER, ...one, "--run"].join(" "));
  const selector = operands[0] === "workspace" ? operands.splice(0, 2)[1] : option(...one);
  const isEvery = /^(turbo|lerna)$/.test(program) || operands[0] === "workspaces" ||
    option(...ALL_PACKAGES) !== undefined;
  const words = operands.filter((word) => !/^(run|run-script|workspaces|foreach)$/.test(word));
  const takesMany = !/^(npm|pnpm|yarn|bun|node)$/.test(program);
  if (program === "bun" && args[0] === "test") return;
  const names = program === "node" ? [option("--run") ?? ""] : takesMany ? words : words.slice(0, 1);
  const start = joined(dir, option(...FOLDER) ?? "");
  const folders = selector || isEvery
    ? await packages(task, ["package.json"], selector)
    : nearest(task, start, ["package.json"]).slice(0, 1);
  for (const name of names.filter(Boolean)) {
    if (program === "concurrently" && name.includes(" ")) await task.follow(name, dir);
    const script = program === "npm" && /^(t|tst)$/.test(name) ? "test" : name.replace(/^p?npm:/, "");
    for (const folder of folders) await addScripts(task, folder, script);
  }
}

async function addScripts(task: Resolution, dir: string, pattern: string): Promise<boolean> {
  const path = joined(dir, "package.json");
  const matches = compileGlob(pattern);
  const scripts = entriesOf((await manifestFields(task.content.read(path))).scripts)
    .filter(([name]) => matches(name) || matches(name.replace(/^(pre|post)/, "")));
  for (const [name, script] of scripts) {
    if (task.add(`${path}: ${name}`, `${script}`)) await task.follow(`${script}`, dir);
  }
  for (const settings of scripts.length ? [joined(dir, ".npmrc"), ".npmrc"] : []) {
    const lines = task.content.read(settings)?.match(SCRIPT_SETTINGS);
    if (lines) task.add(settings, lines.join("\n"));
  }
  return scripts.length > 0;
}

/** Follows `deno task`. */
export async function followDenoTask(task: Resolution, args: string[], dir: string): Promise<void> {
  const { operands: [, name], option } = splitOptions(args, "--cwd --config -c --filter -f");
  if (!name) return;
  const config = option("--config", "-c"), selector = option("--filter", "-f");
  const configs = config ? [basename(config)] : DENO_CONFIGS;
  const manifests = [...configs, "package.json"];
  if (selector || option(...ALL_PACKAGES) !== undefined) {
    for (const folder of await packages(task, manifests, selector)) await addTasks(task, folder, configs, name);
    return;
  }
  const start = config ? parentOf(joined(dir, config)) : joined(dir, option("--cwd") ?? "");
  for (const folder of nearest(task, start, manifests)) if (await addTasks(task, folder, configs, name)) return;
}

async function addTasks(task: Resolution, dir: string, configs: string[], pattern: string): Promise<boolean> {
  const path = configs.map((name) => joined(dir, name)).find((path) => task.content.read(path) !== undefined);
  const matches = compileGlob(pattern);
  const tasks = entriesOf((await manifestFields(path && task.content.read(path))).tasks).filter(([name]) =>
    matches(name)
  );
  for (const [name, definition] of tasks) {
    const { command = "", dependencies } = isRecord(definition)
      ? definition
      : { command: definition, dependencies: [] };
    const needs = Array.isArray(dependencies) ? dependencies.map(String) : [];
    if (!task.add(`${path}: ${name}`, [...needs.map((need) => `(after ${need})`), command].join("\n"))) continue;
    for (const need of needs) await addTasks(task, dir, configs, need);
    await task.follow(`${command}`, dir);
  }
  return tasks.length > 0 || addScripts(task, dir, pattern);
}

/** The folders at and above `dir` that have a manifest, nearest first. */
function nearest({ content }: Resolution, dir: string, manifests: string[]): string[] {
  return Array.from(ancestors(`/${dir}`), (above) => above.slice(1))
    .filter((folder) => manifests.some((name) => content.read(joined(folder, name)) !== undefined));
}

/** The packages that a name or a folder selects. A selector that is not understood selects them all. */
async function packages({ content }: Resolution, manifests: string[], selector?: string): Promise<string[]> {
  const all = content.files([""]).map(({ path }) => path).filter((path) => manifests.includes(basename(path)));
  const chosen: string[] = [];
  for (const path of selector ? all : []) {
    const { name } = await manifestFields(content.read(path));
    if (name === selector || parentOf(path) === joined("", selector!)) chosen.push(path);
  }
  return (chosen.length ? chosen : all).map(parentOf);
}
