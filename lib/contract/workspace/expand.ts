// Turns a check with `packages` into one ordinary check for each package, named as in `test@packages/core`.
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { parentOf } from "../../git/paths.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { fieldsOf } from "../../shell/tasks/manifest.ts";
import { committedContent, type Content } from "../content.ts";
import { latestPins } from "../pins.ts";
import { ACTS, type Check, type Contract } from "../policy.ts";
import { forkPoint } from "../remote.ts";
import type { Task } from "../task.ts";
import { denoConfigOf, ECOSYSTEMS, type Folder, jsonOf } from "./ecosystems.ts";
import { selector } from "./selector.ts";
import { type Package, Workspace } from "./workspace.ts";

/** Of the files outside the packages, those that no package's check is taken to read. */
const PROSE = new RegExp(
  "\\.(md|mdx|rst|adoc)$|^(docs?|\\.(github|gitlab|changeset|vscode|idea|husky|claude|codex|cursor|gemini))/|" +
    "^(licen[cs]e|notice|authors|codeowners|readme|changelog)([.-][\\w.-]*)?$(?<!\\.([cm]?[jt]s|go|py|rs))",
  "i",
);
const SOURCE = /\.(go|py|rs)$(?<!conftest\.py)/;
const SCRIPT =
  /\b(?:(?:npm|pnpm|yarn|bun) (?:run|run-script)|deno task|npm(?= test\b)|pnpm|yarn)(?: -\S+)* (?!exec|dlx)([\w:.-]+)/;

const workspaces = new WeakMap<Content, Promise<Workspace>>();

function workspaceOf(content: Content): Promise<Workspace> {
  if (!workspaces.has(content)) {
    workspaces.set(content, Workspace.of(content.files([""]).map(({ path }) => path), content.read));
  }
  return workspaces.get(content)!;
}

/** The policy as it stands for some content. A check that fits no package stays as it is, and runs in the root. */
export async function expand<Whole extends Contract>(
  project: Project,
  policy: Whole,
  content: Content,
  base?: Content,
): Promise<Whole> {
  const workspace = await workspaceOf(content), pins = latestPins(project);
  const folders = new Map<string, string[]>();
  for (const [name, check] of Object.entries(policy.checks).filter(([, { packages }]) => packages)) {
    const dirs = foldersFor(check, workspace);
    const left = await leftBehind(name, check, dirs, pins, content, base);
    if (dirs.length + left.length) folders.set(name, [...dirs, ...left].sort());
  }
  const groups = Object.fromEntries([...folders].map(([name, dirs]) => [name, dirs.map((dir) => nameIn(name, dir))]));
  const all = (name: string) => folders.has(name) ? groups[name] : [name];

  const checks = Object.entries(policy.checks).flatMap(([name, { packages: _, ...check }]): [string, Check][] => {
    if (!folders.has(name)) return [[name, check.needs ? { ...check, needs: check.needs.flatMap(all) } : check]];
    return folders.get(name)!.map((dir) => {
      const covers = coverage(workspace, dir, check.inputs);
      const needs = check.needs?.flatMap((need) =>
        folders.get(need)?.filter((other) => covers(`${other}/`)).map((other) => nameIn(need, other)) ?? need
      );
      const report = check.report && [dir, check.report].filter(Boolean).join("/");
      return [nameIn(name, dir), { ...check, cwd: dir || undefined, inputs: undefined, needs, report, covers }];
    });
  });
  const require = ACTS.filter((act) => policy.require[act]).map((act) => [
    act,
    policy.require[act]!.flatMap((one) => all(one.check).map((check) => ({ ...one, check }))),
  ]);
  return { ...policy, checks: Object.fromEntries(checks), require: Object.fromEntries(require), groups };
}

function nameIn(name: string, dir: string): string {
  return `${name}@${dir || "."}`;
}

/** The members that a check selects, of the kind that its program works on, and with the script that it runs. */
function foldersFor({ run, packages }: Check, { members }: Workspace): string[] {
  const words = run.split(/\s+/), script = SCRIPT.exec(run)?.[1];
  const kind = ECOSYSTEMS.find(({ programs }) => words.some((word) => programs.test(word)));
  const isChosen = selector(packages);
  return [...members.values()].filter((one) =>
    isChosen(one.dir) && (!kind || one.ecosystems.includes(kind)) && (!script || hasScript(one, script))
  ).map(({ dir }) => dir);
}

function hasScript(one: Folder, script: string): boolean {
  return script in fieldsOf(jsonOf(one, "package.json")?.scripts) || script in fieldsOf(denoConfigOf(one)?.tasks);
}

/**
 * The packages that had the check when the branch began and are still there. Deleting a script, or a line of the
 * workspace's list, must not end a check unnoticed: the first is a changed task, which a person can approve.
 */
async function leftBehind(
  name: string,
  check: Check,
  present: string[],
  pins: Map<string, Task>,
  content: Content,
  base?: Content,
): Promise<string[]> {
  const workspace = await workspaceOf(content), script = SCRIPT.exec(check.run)?.[1], { repo, commit } = content;
  const isThere = (dir: string) => {
    const folder = workspace.folder(dir), pin = base ? undefined : pins.get(nameIn(name, dir));
    if (present.includes(dir) || !(base || pin) || !folder.files().length) return false;
    if (!script) return ECOSYSTEMS.some(({ manifests }) => manifests.some((file) => folder.text(file) !== undefined));
    return !pin || hasScript(folder, script) ||
      Object.keys(pin.parts).some((part) => parentOf(part.split(": ")[0]) === dir);
  };
  const pinned = [...pins.keys()].filter((one) => one.startsWith(`${name}@`)).map((one) => one.slice(name.length + 1));
  if (!base && !pinned.some(isThere)) return [];
  const earlier = base ?? (repo && commit && committedContent(repo, forkPoint(repo, commit, content.branch)));
  return (earlier ? foldersFor(check, await workspaceOf(earlier)) : pinned.filter(selector(check.packages))).filter(
    isThere,
  );
}

/** A package's inputs: its files, those of the packages that it depends on, and those that all share. */
function coverage(workspace: Workspace, dir: string, inputs?: string[]): (path: string) => boolean {
  const self = workspace.members.get(dir);
  const isNamed = inputs && compilePathPatterns(inputs);
  let reached: Set<Package> | undefined;
  return (path) => {
    const owner = workspace.ownerOf(path);
    if (isNamed?.(path)) return true;
    if (!owner?.dir) {
      if (PROSE.test(path) || path === POLICY_FILE) return false;
      // Where the root is a package too, the settings and lock files at the top are still everyone's.
      const isShared = !owner || path.startsWith(".") || !(path.includes("/") || SOURCE.test(path) || !path);
      if (isShared) return !isNamed || !path.includes("/") || path.startsWith(`${dir}/`);
    }
    return !self || owner === self || (reached ??= workspace.reach(self)).has(owner!);
  };
}
