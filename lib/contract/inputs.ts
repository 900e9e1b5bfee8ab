import { sha256 } from "../base/hash.ts";
import { basename, ignoresCase } from "../base/path.ts";
import { compilePathPatterns } from "../base/path_patterns.ts";
import { comparePaths, type FileVersion, MODE, sameVersion, Scope } from "../git/paths.ts";
import type { Content } from "./content.ts";
import type { Check, Contract } from "./policy.ts";

const BATCH = 2048;
const fingerprints = new WeakMap<Content, Map<unknown, Promise<string>>>();

/** Whether a path from the root is among a check's inputs. The reports that checks write never are. */
export function inputTest(check: Check, { checks }: Contract): (path: string) => boolean {
  const reports = new Set(Object.values(checks).flatMap(({ report }) => report ?? []));
  const matches = check.covers ?? (check.inputs && byKind(check.inputs));
  const roots = rootsOf(check);
  return (path) =>
    !(path[0] === "." && path.startsWith(".gatekit/")) && !(reports.size && reports.has(path)) &&
    (!matches || ((roots[0] === "" || roots.some((root) => path.startsWith(root))) && matches(path)));
}

/** Most patterns treat the files of one folder and extension alike, so a large tree needs few real matches. */
function byKind(patterns: string[]): (path: string) => boolean {
  const matches = compilePathPatterns(patterns);
  const names = patterns.map((pattern) => basename(pattern.replace(/^!|\/$/g, "")).toLowerCase());
  if (!names.every((name) => /^(\*\*?|\*\.[\w.,{}-]+|[\w.@-]+)$/.test(name))) return matches;
  const spelled = new Set(names.filter((name) => name[0] !== "*"));
  let folder = "", known = new Map<string, boolean>();
  return (path) => {
    const start = path.lastIndexOf("/") + 1, dot = path.indexOf(".", start);
    if (spelled.size && spelled.has(path.slice(start).toLowerCase())) return matches(path);
    if (path.slice(0, start) !== folder) folder = path.slice(0, start), known = new Map();
    const kind = dot < 0 ? "" : path.slice(dot);
    return known.get(kind) ?? known.set(kind, matches(path)).get(kind)!;
  };
}

/** The folders and files that hold all of a check's inputs, so that the rest of the tree need not be read. */
function rootsOf({ inputs }: Check): string[] {
  if (!inputs || ignoresCase("/")) return [""];
  const roots = inputs.filter((pattern) => !pattern.startsWith("!")).map((pattern) => {
    const names = pattern.replace(/^\.(\/|$)/, "").split("/").filter(Boolean);
    const wild = names.findIndex((name) => /[*?[{\\]|[^ -~]/.test(name));
    return (wild < 0 ? names : names.slice(0, wild)).join("/");
  });
  return roots.includes("") ? [""] : roots;
}

/** Where a check's inputs lie in some content, and which they are. A submodule counts whole when one lies inside it. */
function selection(check: Check, policy: Contract, content: Content) {
  const isInput = inputTest(check, policy), roots = rootsOf(check);
  const submodules = [...content.read(".gitmodules")?.matchAll(/^[ \t]*path *= *(.+)/gm) ?? []].map(([, path]) => path)
    .filter((path) => roots.some((root) => !root || `${path}/`.startsWith(`${root}/`) || root.startsWith(`${path}/`)));
  const scope = roots[0] === "" ? roots : [...roots, ...submodules];
  const isInSubmodule = (path: string) => submodules.some((folder) => path === folder || path.startsWith(`${folder}/`));
  return { scope, includes: (path: string) => isInput(path) || isInSubmodule(path) };
}

/** Whether a change at a path, which may lie in a submodule, changes a check's inputs. */
export function touchTest(check: Check, policy: Contract, content: Content): (path: string) => boolean {
  return selection(check, policy, content).includes;
}

/** A check's inputs in some content. */
export function inputsOf(check: Check, policy: Contract, content: Content): FileVersion[] {
  const { scope, includes } = selection(check, policy, content);
  return content.files(scope).filter(({ path }) => includes(path));
}

/** Whether two contents have the same inputs for a check. It costs less than their fingerprints. */
export function sameInputs(check: Check, policy: Contract, one: Content, other: Content): boolean {
  const sides = [one, other].map((content) => selection(check, policy, content));
  const scope = new Scope(sides.flatMap(({ scope }) => scope)).roots;
  return !differingPaths(one.files(scope), other.files(scope)).some((path) =>
    sides.some((side) => side.includes(path))
  );
}

/** Stands for a check's inputs. It is the same for the same files on disk, in the index and in a commit. */
export function fingerprintOf(check: Check, policy: Contract, content: Content): Promise<string> {
  const known = fingerprints.get(content) ?? new Map<unknown, Promise<string>>();
  const key = check.covers ?? JSON.stringify(check.inputs ?? null);
  const fingerprint = known.get(key) ?? hashListing(inputsOf(check, policy, content));
  fingerprints.set(content, known.set(key, fingerprint));
  return fingerprint;
}

async function hashListing(files: FileVersion[]): Promise<string> {
  const hashes: Promise<string>[] = [];
  for (let start = 0; start < files.length; start += BATCH) {
    const batch = files.slice(start, start + BATCH);
    const versions = batch.map(({ mode, id }) => mode === MODE.file ? id : `${mode}:${id}`);
    hashes.push(sha256(`${versions.join()}\0${batch.map(({ path }) => path).join("\0")}`));
  }
  return sha256((await Promise.all(hashes)).join());
}

/** The paths at which two listings differ. */
export function differingPaths(before: FileVersion[], after: FileVersion[]): string[] {
  const paths: string[] = [];
  for (let left = 0, right = 0; left < before.length || right < after.length;) {
    const [old, now] = [before[left], after[right]];
    if (old === now) {
      left++, right++;
      continue;
    }
    const order = !old ? 1 : !now ? -1 : comparePaths(old.path, now.path);
    if (order || !sameVersion(old, now)) paths.push((order < 0 ? old : now).path);
    if (order <= 0) left++;
    if (order >= 0) right++;
  }
  return paths;
}
