// From what a cmdlet is given to the paths that it acts on.
import { compileGlob } from "../../base/glob.ts";
import { basename, isWindowsPath } from "../../base/path.ts";
import { bare, derived, FilePath, spelling, Traced, type Value } from "../inline/values.ts";
import type { Runtime } from "../inline/runtime.ts";
import type { Use } from "./cmdlet.ts";
import { objectsOf } from "./objects.ts";

/** The parameters, besides `-Path`, by which a cmdlet's paths are chosen. */
export const FILTERS = "literalpath filter include exclude";

/** Drives that hold no files. */
const PROVIDER = /^(env|variable|function|alias|hk[a-z]{2}|cert|registry|wsman):/i;

/** The absolute path that a value names, with backslashes and `~` understood. */
export function fullPath(value: Value | undefined, runtime: Runtime): Value {
  const text = spelling(value)?.replaceAll("\\", "/");
  if (text === undefined) return value ?? derived(undefined);
  // Seen from another system, as from WSL, a drive could be mounted anywhere.
  if (isWindowsPath(text) && !isWindowsPath(runtime.call.action.cwd)) return new Traced(undefined, { draft: text });
  // A path that starts with one backslash is on the current drive.
  const drive = /^\\[^\\/]/.test(spelling(value)!) ? /^[A-Za-z]:/.exec(runtime.call.action.cwd)?.[0] ?? "" : "";
  return derived(runtime.absolute(runtime.expandHome(drive + text)), value);
}

/** A file or folder as an object. */
export function itemAt(path: Value): Value {
  return spelling(path) === undefined ? path : derived(new FilePath(spelling(path)!), path);
}

/** The paths as they were given, by parameter or down the pipeline. */
export function givenPaths({ parameters, input }: Use, fallback: Value[] = []): Value[] {
  const given = parameters.get("literalpath", "path", "filepath");
  return given === undefined ? input ?? fallback : objectsOf(given);
}

/** Whether the cmdlet would expand wildcards in this path. */
export function isWildcard({ parameters }: Use, path: Value): boolean {
  return parameters.get("literalpath") === undefined && typeof bare(path) === "string" && /[*?[]/.test(spelling(path)!);
}

/** Whether names that start with a dot are seen. Windows does not hide them. */
function seesHidden({ parameters, runtime }: Use): boolean {
  return parameters.has("force") || parameters.has("hidden") || isWindowsPath(runtime.call.action.cwd);
}

/** The absolute paths that one given path stands for. */
export function expand(use: Use, path: Value): Value[] {
  const { runtime } = use, text = spelling(path);
  if (text === "" || PROVIDER.test(text ?? "")) return [];
  if (!isWildcard(use, path)) return [fullPath(path, runtime)];
  const pattern = runtime.expandHome(text!.replaceAll("\\", "/")), whole = fullPath(path, runtime);
  const found = spelling(whole) && runtime.glob(".", pattern, { hidden: seesHidden(use), ignoreCase: true });
  return found ? found.map((match) => runtime.absolute(match)) : [derived(undefined, whole)];
}

/** Whether a name fits any of the patterns; undefined when there are none, or they are not known. */
export function fits(given: Value | undefined, path: Value): boolean | undefined {
  const patterns = objectsOf(given).map(spelling), name = spelling(path);
  if (!patterns.length || name === undefined || patterns.includes(undefined)) return undefined;
  return patterns.some((pattern) => compileGlob(pattern!, { ignoreCase: true })(basename(name)));
}

/** Whether a path passes `-Filter`, `-Include` and `-Exclude`. */
export function passes({ parameters }: Use, path: Value): boolean {
  const [filter, include, exclude] = ["filter", "include", "exclude"].map((name) => fits(parameters.get(name), path));
  return filter !== false && include !== false && !exclude;
}

/** The absolute paths that a cmdlet acts on. */
export function targets(use: Use, given: Value[] = givenPaths(use)): Value[] {
  return given.flatMap((path) => expand(use, path)).filter((path) => passes(use, path));
}

/** What lies in a folder, down to `depth` levels further. */
export function children(use: Use, folder: Value, depth: number): Value[] {
  const { runtime } = use;
  const names = runtime.glob(folder, depth > 0 ? "**/*" : "*", { hidden: seesHidden(use), recursive: true });
  if (!names) return [derived(undefined, folder)];
  return names.map((name) => spelling(name)!).filter((name) => name.split("/").length <= depth + 1)
    .map((name) => new Traced(`${spelling(folder)!.replace(/\/$/, "")}/${name}`, { found: true }));
}

/** The variable that a path on the `Env:` drive names: "*" for several. */
export function environmentName(path: Value | undefined): string | undefined {
  const name = /^env:[\\/]?(.*)$/i.exec(spelling(path) ?? "")?.[1];
  return name === undefined ? undefined : /^\w+$/.test(name) ? name : "*";
}
