import { ifVisible } from "../../../lib/base/files.ts";
import { dirname } from "../../../lib/base/path.ts";
import { currentBranch, locateRepo } from "../../../lib/git/locate.ts";
import type { Call } from "./call.ts";
import type { Hit } from "./select.ts";

const MAKES_BRANCH = ["-b", "-B", "--create", "--force-create", "--orphan"];

/** The branch that a part of the call acts on, after any switch earlier in the call. Undefined when there is none. */
export async function branchAt({ action, file }: Hit, call: Call): Promise<string | undefined> {
  const dir = action?.git?.dir ?? (file ? dirname(file.path) : action?.cwd ?? call.context.event.cwd);
  const place = ifVisible(() => locateRepo(dir));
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
