import { ifVisible } from "../../../lib/base/files.ts";
import { basename, dirname } from "../../../lib/base/path.ts";
import { locateRepo, type RepoLocation } from "../../../lib/git/locate.ts";
import { currentBranch } from "../../../lib/git/refs.ts";
import type { Call } from "./call.ts";
import { MAIN } from "./globs.ts";
import type { Hit } from "./select.ts";

const MAKES_BRANCH = ["-b", "-B", "--create", "--force-create", "--orphan"];

function repoOf({ action, file }: Hit, call: Call): RepoLocation | undefined {
  const dir = action?.git?.dir ?? (file ? dirname(file.path) : action?.cwd ?? call.context.event.cwd);
  return ifVisible(() => locateRepo(dir));
}

/** The name of the worktree that a part of the call acts in. */
export function worktreeAt(hit: Hit, call: Call): string {
  const place = repoOf(hit, call);
  return place && place.gitDir !== place.commonDir ? basename(place.root) : MAIN;
}

/** The branch that a part of the call acts on, after any switch earlier in the call. Undefined when there is none. */
export async function branchAt(hit: Hit, call: Call): Promise<string | undefined> {
  const { action } = hit, place = repoOf(hit, call);
  if (!place) return undefined;
  let branch = currentBranch(place), previous: string | undefined;
  for (const { git } of call.actions.slice(0, action ? call.actions.indexOf(action) : 0)) {
    if (!git || !/^(checkout|switch)$/.test(git.name) || git.paths?.length) continue;
    if (locateRepo(git.dir)?.root !== place.root) continue;
    const [made] = MAKES_BRANCH.flatMap((option) => git.options[option] ?? []), [name, path] = git.operands;
    const repo = await call.context.repo(place.root);
    const exists = () => [`refs/heads/${name}`, `refs/remotes/origin/${name}`].some((ref) => repo?.resolve(ref));
    const target = made ?? (name === "-" ? previous : name && !path && name !== "." && exists() ? name : undefined);
    if (target) [previous, branch] = [branch, target];
  }
  return branch;
}
