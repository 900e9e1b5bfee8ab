import { parseOrNothing } from "../../base/json.ts";
import { ancestors, resolvePath } from "../../base/path.ts";
import type { Arg, Invocation, Outcome, ScriptOptions, Status } from "../program.ts";

/** Settings of `.npmrc` that change what running a script does. */
const SCRIPT_SETTINGS = /^[ \t]*(script-shell|shell-emulator|ignore-scripts|node-options|if-present)\b.*/gm;

/** A `package.json` or `deno.json`, with the folder that holds it. */
export interface Manifest {
  dir: string;
  path: string;
  fields: Record<string, unknown>;
}

/** `value` if it is a JSON object, otherwise an empty one. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? { __proto__: null, ...value } : { __proto__: null };
}

/** The strings in a JSON list. */
export function stringsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** Reads the first of `names` that `dir` has. One that cannot be read is recorded as unknown and has no fields. */
export async function readManifest(call: Invocation, dir: string, names: string[]): Promise<Manifest | undefined> {
  const path = names.map((name) => resolvePath(dir, name)).find((path) => call.tree.kind(path));
  if (!path) return undefined;
  const text = await call.tree.text(call.tree.real(path));
  const value = text === undefined ? undefined : await parse(text);
  if (value === undefined) call.unknown("run", `${call.name} takes its scripts from ${path}, which cannot be read.`);
  return { dir, path, fields: fieldsOf(value) };
}

async function parse(text: string): Promise<unknown> {
  const strict = parseOrNothing(text);
  if (strict !== undefined) return strict;
  const { value, errors } = (await import("../../base/jsonc.ts")).parseJsonc(text);
  return errors.length ? undefined : value;
}

/** The manifest in `dir` or the closest folder above it. */
export async function nearestManifest(call: Invocation, dir: string, names: string[]): Promise<Manifest | undefined> {
  for (const folder of ancestors(dir)) {
    const manifest = await readManifest(call, folder, names);
    if (manifest) return manifest;
  }
}

/** The folder that a runner starts in. Records an unknown, and gives undefined, when that is not known. */
export function startFolder(call: Invocation, option: Arg | undefined): string | undefined {
  const dir = call.path(option ?? ".");
  if (!dir) call.unknown("run", `${call.name} runs in a folder that is not known, so its scripts cannot be found.`);
  return dir;
}

/** Runs a script with `args` added to its end, as the runners do. */
export function runScript(call: Invocation, script: string, args: Arg[], options: ScriptOptions): Promise<Outcome> {
  if (args.some((arg) => !arg.known || arg.found)) return call.shell(`${script} "$@"`, { ...options, args });
  return call.shell([script, ...args.map(({ text }) => `'${text.replaceAll("'", "'\\''")}'`)].join(" "), options);
}

/** The status of steps that must all succeed. A later step is recorded even if an earlier one may fail. */
export function allSucceed(statuses: Status[]): Status {
  if (statuses.length === 1) return statuses[0];
  return statuses.length && statuses.every((status) => status === 0) ? 0 : undefined;
}

async function traceSettings({ tree, trace }: Invocation, dir: string): Promise<void> {
  for (const folder of ancestors(dir)) {
    const path = resolvePath(folder, ".npmrc"), lines = (await tree.text(path))?.match(SCRIPT_SETTINGS);
    if (lines) trace?.definition(path, undefined, lines.join("\n"));
  }
}

/** Runs a `package.json` script, and with `hooks` its `pre` and `post` scripts. */
export async function runPackageScript(
  call: Invocation,
  { dir, path, fields }: Manifest,
  name: string,
  args: Arg[],
  hooks: boolean,
): Promise<Status> {
  const scripts = fieldsOf(fields.scripts);
  const env: Record<string, string | undefined> = { INIT_CWD: call.cwd };
  const settings = Object.entries(fieldsOf(fields.config)).map(([key, value]) => [`config_${key}`, value]);
  for (const [key, value] of [["name", fields.name], ["version", fields.version], ...settings]) {
    if (typeof value === "string") env[`npm_package_${key}`] = value;
  }
  const statuses: Status[] = [];
  for (const event of hooks ? [`pre${name}`, name, `post${name}`] : [name]) {
    const script = scripts[event];
    if (typeof script !== "string") continue;
    call.trace?.definition(path, event, script);
    if (call.trace) await traceSettings(call, dir);
    const options = { cwd: dir, env: { ...env, npm_lifecycle_event: event } };
    statuses.push((await runScript(call, script, event === name ? args : [], options)).status);
  }
  return allSucceed(statuses);
}
