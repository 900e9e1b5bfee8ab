// Which of the required checks an act needs. The gates, git's hooks, `status` and `verify --for` all ask here.
import type { Project } from "../ledger/project.ts";
import { committedContent, type Content } from "./content.ts";
import { differingPaths, touchTest } from "./inputs.ts";
import { taskOf } from "./pins.ts";
import type { Contract, Requirement } from "./policy.ts";
import { type Destination, remoteBases, usualDestination } from "./remote.ts";

/** The paths at which some content differs from a commit. */
export function changedSince(commit: string, content: Content): string[] {
  return differingPaths(committedContent(content.repo!, commit).files([""]), content.files([""]));
}

/** Whether any of these paths is an input of a check, or belongs to its task. `inert` ones are no package's input. */
export async function isAffected(
  project: Project,
  policy: Contract,
  name: string,
  content: Content,
  paths: string[],
  inert: string[] = [],
): Promise<boolean> {
  const check = policy.checks[name];
  if (!paths.length) return false;
  const touches = touchTest(check, policy, content);
  if (paths.some((path) => touches(path) && !(check.covers && check.cwd && inert.includes(path)))) return true;
  const { task, changedFrom } = await taskOf(project, name, check, content);
  const parts = Object.keys({ ...task.parts, ...changedFrom?.parts });
  return parts.some((part) => paths.includes(part.split(": ")[0]));
}

/** The root's manifests among `paths` in which only scripts changed, as when `init` adds one. A task has those that it runs. */
async function withOnlyNewScripts(paths: string[], before: Content, after: Content): Promise<string[]> {
  const manifests = paths.filter((path) => /^(package\.json|deno\.jsonc?)$/.test(path));
  if (!manifests.length) return [];
  const { parseJsonc } = await import("../base/jsonc.ts");
  const rest = (text = "") => JSON.stringify({ ...parseJsonc(text).value ?? { text }, scripts: 0, tasks: 0 });
  return manifests.filter((path) => rest(before.read(path)) === rest(after.read(path)));
}

/**
 * The requirements that some content has to meet. A check is left out when it is as it was in a commit that the remote
 * has, unless it says `always` or its pass wears off. A commit leaves out only the packages that it does not affect.
 */
export async function neededFor(
  act: "commit" | "push",
  project: Project,
  policy: Contract,
  content: Content,
  { to, required = policy.require[act] ?? [] }: { to?: Destination; required?: Requirement[] } = {},
): Promise<Requirement[]> {
  const { repo, commit, branch } = content;
  const mayGo = ({ check, within }: Requirement) => {
    const { always, expires, covers } = policy.checks[check];
    return !always && !within && !expires && (act === "push" || covers !== undefined);
  };
  if (!repo || !required.some(mayGo)) return required;
  const bases = act === "push"
    ? remoteBases(repo, commit, to ?? usualDestination(repo, branch))
    : commit
    ? [commit]
    : [];
  let needed = required;
  for (const base of bases) {
    const paths = changedSince(base, content), left: Requirement[] = [];
    const inert = policy.groups ? await withOnlyNewScripts(paths, committedContent(repo, base), content) : [];
    for (const one of needed) {
      if (!mayGo(one) || await isAffected(project, policy, one.check, content, paths, inert)) left.push(one);
    }
    needed = left;
  }
  return needed;
}
