import { deadlineIn } from "../../../lib/base/errors.ts";
import { lstat } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { isOutputFolder, isToolMade } from "./worth.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { OWN_FOLDERS } from "../../../lib/undo/format.ts";

/** Up to this size, saving one file costs less than asking git whether it has a copy. */
const SMALL = 256_000;
/** The search for files to save must leave the other gates their time. */
const SEARCH_MS = 4000;
/** A search of so few small files needs no deadline of its own, and so shares what other gates have read of git. */
const FEW = 200;

interface Target {
  path: string;
  info: Deno.FileInfo;
}

/** The files and symlinks that a call would overwrite or delete, and that git or a build could not bring back. */
export async function filesToSave(context: EventContext): Promise<string[]> {
  const actions = withLostMoves(await context.actions()), { root } = context.tree();
  const isSavable = (path: string) => !OWN_FOLDERS.test(relativeTo(root, path));
  const deleted = actions.flatMap(deletedBy);
  const targets = [...new Set([...deleted, ...actions.flatMap(overwrittenBy)])].filter(isSavable)
    .map((path) => ({ path, info: lstat(path) })).filter((target): target is Target => target.info !== undefined);
  if (!targets.length) return [];
  if (targets.length === 1 && !deleted.length && await isSmallSource(root, targets[0])) return [targets[0].path];

  const [{ endangeredFiles }, { judgedCallOf }] = await Promise.all([
    import("./endangered.ts"),
    import("./judged_call.ts"),
  ]);
  const deadline = targets.length <= FEW && targets.every(isSmallFile) ? context.deadline : deadlineIn(SEARCH_MS);
  const files = endangeredFiles(actions, { ...await judgedCallOf(context), deadline }).map(({ path }) => path);
  const emptied = [...new Set(files.map(dirname))].filter((dir) => deleted.some((path) => isWithin(path, dir)));
  const links = targets.filter(({ info }) => info.isSymlink).map(({ path }) => path)
    .filter((path) => isWithin(root, path) && !isToolMade(relativeTo(root, path)));
  return [...new Set([...files, ...links, ...emptied.flatMap(linksIn)])].filter(isSavable);
}

function deletedBy({ deletes }: Action): string[] {
  return deletes.filter(({ movedTo }) => !movedTo).map(({ path }) => path);
}

function overwrittenBy({ writes }: Action): string[] {
  return writes.filter(({ kind }) => kind === "replace" || kind === "edit").map(({ path }) => path);
}

/** A move keeps content, unless the call goes on to destroy what it moved. */
function withLostMoves(actions: Action[]): Action[] {
  let destroyed: string[] = [];
  return actions.toReversed().map((action) => {
    const deletes = action.deletes.map(({ path, movedTo }) =>
      movedTo && destroyed.some((later) => isWithin(later, movedTo)) ? { path } : { path, movedTo }
    );
    const judged = { ...action, deletes };
    destroyed = destroyed.concat(deletedBy(judged), overwrittenBy(judged)).slice(-200);
    return judged;
  }).reverse();
}

function linksIn(dir: string): string[] {
  return [...Deno.readDirSync(dir)].filter(({ isSymlink }) => isSymlink).map(({ name }) => `${dir}/${name}`);
}

function isSmallFile({ info }: Target): boolean {
  return info.isFile && info.size <= SMALL;
}

async function isSmallSource(root: string, target: Target): Promise<boolean> {
  const { path, info } = target, relative = relativeTo(root, path);
  if (!isSmallFile(target) || !info.size || !isWithin(root, path) || isToolMade(relative)) return false;
  if (!relative.split("/").slice(0, -1).some(isOutputFolder) && !/\.(?:min\.\w+|map)$/.test(path)) return true;
  const { IgnoreRules } = await import("../../../lib/git/ignore.ts");
  return !new IgnoreRules([], false, root).ignores(relative, false);
}
