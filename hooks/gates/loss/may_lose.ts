import { lstat } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { holdsSecretsOrData } from "./worth.ts";

/** A cheap test that is true for every action that could lose work, so that most calls read no repository. */
export async function mayLose(action: Action, byFileTool: boolean): Promise<boolean> {
  const { git, fedBy, deletes, writes, unknown } = action;
  if (deletes.length || unknown.some(({ kind }) => kind === "delete" || kind === "write")) return true;
  const overwrites = writes.some(({ path, kind, from }) =>
    kind === "replace" && (!byFileTool || from || holdsSecretsOrData(basename(path))) && lstat(path)
  );
  const switches = git && /^(checkout|switch|worktree)$/.test(git.name) &&
    !("-b" in git.options || "--create" in git.options);
  if (overwrites || switches) return true;
  return (!!git || fedBy.some(({ git }) => git)) &&
    (await import("../../../lib/simulate/git/risk.ts")).canDiscard(action);
}
