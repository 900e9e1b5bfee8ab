import { lstat } from "../base/files.ts";
import { isWithin, relativeTo } from "../base/path.ts";
import { repoAt } from "../git/locate.ts";
import type { ToolCall } from "../hosts/event.ts";
import type { Project } from "../ledger/project.ts";
import type { Action } from "../shell/action.ts";
import { actsUnseen, isUnreadTool } from "./may_change.ts";
import type { CallPlan } from "./state.ts";

/** A call that names more paths is taken to change any. */
const MAX_PATHS = 500;
const DISPOSABLE = ["/tmp", "/private/tmp", "/var/tmp", "/private/var/tmp", "/dev", "/proc"];

/** What a call in the tree at `root` is expected to do. */
export function planOf(tool: ToolCall, actions: Action[], root: string, { home, tmp, git }: Project): CallPlan {
  const disposable = [...DISPOSABLE, ...tmp ? [tmp] : []]
    .filter((dir) => !isWithin(dir, root) && !(home && isWithin(dir, home)));
  // Another worktree inside this one is not watched, so when a call removes it, it counts as lying outside.
  const isWorktree = (path: string) => !!git && !!lstat(path)?.isDirectory && repoAt(path)?.commonDir === git.commonDir;
  const named = (paths: string[]) =>
    [...new Set(paths)].filter((path) => !disposable.some((dir) => isWithin(dir, path)))
      .map((path) => isWithin(path, root) ? "" : isWorktree(path) ? path : relativeTo(root, path));

  const writes = actions.flatMap((action) => action.writes), deletes = actions.flatMap((action) => action.deletes);
  const paths = named([...writes, ...deletes].map(({ path }) => path));
  const discarding = [
    ...writes.filter(({ kind }) => kind === "replace" || kind === "edit"),
    ...deletes.filter(({ movedTo }) => !movedTo),
  ];
  return {
    paths: paths.slice(0, MAX_PATHS),
    replaces: named(discarding.map(({ path }) => path)).slice(0, MAX_PATHS),
    copies: writes.filter(({ from }) => from?.length).slice(0, MAX_PATHS)
      .map(({ path, from }) => [relativeTo(root, path), named(from!).slice(0, MAX_PATHS)]),
    shell: tool.command !== undefined || !tool.files.length,
    unseen: isUnreadTool(tool) || actions.some(actsUnseen) || paths.length > MAX_PATHS,
    restores: actions.some(restoresWork),
    background: tool.background || actions.some(({ background }) => background),
  };
}

function restoresWork({ git }: Action): boolean {
  return !!git && (git.name === "stash" ? /^(pop|apply|branch)$/.test(git.operands[0]) : git.name === "apply");
}
