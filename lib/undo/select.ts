import { deadlineIn } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { dirname, isWithin, relativeTo } from "../base/path.ts";
import type { EventContext } from "../engine/gate.ts";
import { isOutputFolder, isToolMade } from "../loss/worth.ts";
import type { Action } from "../shell/action.ts";
import { OWN_FOLDERS } from "./format.ts";

/** Up to this size, saving one file costs less than asking git whether it has a copy. */
const SMALL = 256_000;
/** The search for files to save must leave the other gates their time. */
const SEARCH_MS = 4000;

/** The files and symlinks that a call would overwrite or delete, and that git or a build could not bring back. */
export async function filesToSave(context: EventContext): Promise<string[]> {
  const actions = withLostMoves(await context.actions()), { root } = context.tree();
  const deleted = actions.flatMap(({ deletes }) => deletes.filter(({ movedTo }) => !movedTo)).map(({ path }) => path);
  const written = actions.flatMap(({ writes }) => writes.filter(({ kind }) => kind === "replace" || kind === "edit"));
  const targets = [...new Set([...deleted, ...written.map(({ path }) => path)])]
    .filter((path) => !OWN_FOLDERS.test(relativeTo(root, path)) && lstat(path));
  if (!targets.length) return [];
  if (targets.length === 1 && !deleted.length && await isSmallSource(root, targets[0])) return targets;

  const [{ endangeredFiles }, { situationOf }] = await Promise.all([
    import("../loss/endangered.ts"),
    import("../loss/situation.ts"),
  ]);
  const where = { ...await situationOf(context), deadline: deadlineIn(SEARCH_MS) };
  const files = endangeredFiles(actions, where).map(({ path }) => path);
  const emptied = [...new Set(files.map(dirname))].filter((dir) => deleted.some((path) => isWithin(path, dir)));
  const beside = emptied.flatMap((dir) =>
    [...Deno.readDirSync(dir)].filter(({ isSymlink }) => isSymlink).map(({ name }) => `${dir}/${name}`)
  );
  const links = targets.filter((path) =>
    lstat(path)?.isSymlink && isWithin(root, path) && !isToolMade(relativeTo(root, path))
  );
  return [...new Set([...files, ...links, ...beside])].filter((path) => !OWN_FOLDERS.test(relativeTo(root, path)));
}

/** A move keeps content, unless the call goes on to destroy what it moved. */
function withLostMoves(actions: Action[]): Action[] {
  const destroyed: string[] = [];
  return actions.toReversed().map((action) => {
    const deletes = action.deletes.map(({ path, movedTo }) => ({
      path,
      movedTo: movedTo && destroyed.slice(-200).some((later) => isWithin(later, movedTo)) ? undefined : movedTo,
    }));
    for (const { path, movedTo } of deletes) if (!movedTo) destroyed.push(path);
    for (const { path, kind } of action.writes) if (kind === "replace" || kind === "edit") destroyed.push(path);
    return { ...action, deletes };
  }).reverse();
}

async function isSmallSource(root: string, path: string): Promise<boolean> {
  const { isFile, size } = lstat(path)!, relative = relativeTo(root, path);
  if (!isFile || !size || size > SMALL || !isWithin(root, path) || isToolMade(relative)) return false;
  if (!relative.split("/").slice(0, -1).some(isOutputFolder) && !/\.(?:min\.\w+|map)$/.test(path)) return true;
  const { IgnoreRules } = await import("../git/ignore.ts");
  return !new IgnoreRules([], false, root).ignores(relative, false);
}
