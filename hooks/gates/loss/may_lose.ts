// What `lost-work` can tell without reading a repository. Its trigger asks here too.
import { lstat } from "../../../lib/base/files.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** A cheap test that is true for every call that could lose work. */
export async function mayLose(actions: Action[], { tool }: HookEvent): Promise<boolean> {
  for (const action of actions) if (await mayDiscard(action, tool?.command === undefined)) return true;
  return false;
}

async function mayDiscard(action: Action, byFileTool: boolean): Promise<boolean> {
  const { git, fedBy, deletes, writes, unknown } = action;
  if (deletes.length || unknown.some(({ kind }) => kind === "delete" || kind === "write")) return true;
  for (const write of writes) {
    if (write.kind !== "replace" || !lstat(write.path)) continue;
    if (!byFileTool || write.from || (await import("./rewrite.ts")).dropsMostOfFile(write)) return true;
  }
  const switches = git && /^(checkout|switch|worktree)$/.test(git.name) &&
    !("-b" in git.options || "--create" in git.options);
  if (switches) return true;
  return (!!git || fedBy.some(({ git }) => git)) &&
    (await import("../../../lib/simulate/git/risk.ts")).canDiscard(action);
}

/** Whether a call fills a file from another. */
export function copiesFiles(actions: Action[]): boolean {
  return actions.some(({ writes }) => writes.some(({ from }) => from?.length));
}
