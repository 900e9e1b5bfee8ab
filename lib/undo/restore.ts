import { GatekitError } from "../base/errors.ts";
import { ifPresent, lstat } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { ancestors, dirname, isWithin, relativeTo, resolvePath } from "../base/path.ts";
import { protectedFiles } from "../ledger/own_files.ts";
import type { Project } from "../ledger/project.ts";
import { contentAt, flip, OWN_FOLDERS, type Save, type SavedFile } from "./format.ts";
import { saveFiles } from "./save.ts";

/** What a restore did. Paths are as in the saves. */
export interface Restored {
  restored: string[];
  /** These already had the saved content. */
  unchanged: string[];
  /** The save that holds what was replaced. */
  replaced?: Save;
}

/** Whether a file on disk is as it was saved. */
export async function isCurrent(root: string, { path, hash, mode, symlink = false }: SavedFile): Promise<boolean> {
  const target = resolvePath(root, path), info = lstat(target), bytes = contentAt(target, info);
  if (!info || !bytes || info.isSymlink !== symlink) return false;
  return (mode === undefined || info.mode === null || (info.mode & 0o777) === mode) && await sha256(bytes) === hash;
}

/**
 * Puts saved files back, after saving what is in their place. Nothing changes unless every one can be restored.
 * `named` are the absolute paths that the person gave: only those may lie outside the project or guard it.
 */
export function restore(project: Project, files: SavedFile[], named: readonly string[]): Promise<Restored> {
  return project.store.locked(async () => {
    const guarded = await protectedFiles(project);
    const plan = [];
    for (const file of files) {
      const target = targetOf(project, file, { named, guarded, files });
      if (!await isCurrent(project.root, file)) plan.push({ file, target, bytes: await contentOf(project, file) });
    }
    const replaced = await saveFiles(project, plan.map(({ target }) => target), "gatekit undo");
    for (const { file, target, bytes } of plan) put(target, bytes, file);
    const restored = new Set(plan.map(({ file }) => file.path));
    const unchanged = files.map(({ path }) => path).filter((path) => !restored.has(path));
    return { restored: [...restored], unchanged, replaced };
  });
}

function targetOf(
  { root }: Project,
  { path }: SavedFile,
  { named, guarded, files }: { named: readonly string[]; guarded: string[]; files: SavedFile[] },
): string {
  const target = resolvePath(root, path);
  const refuse = (why: string, next: string) => new GatekitError(`Cannot restore "${path}": ${why}.`, next);
  if (relativeTo(root, target) !== path || target === root || path.includes("\0") || OWN_FOLDERS.test(path)) {
    throw refuse("gatekit saves no such path, so the record is damaged", "Restore the other files by their paths.");
  }
  const isInside = isWithin(root, target);
  if ((!isInside || guarded.some((file) => isWithin(file, target))) && !named.includes(target)) {
    throw refuse(isInside ? "it wires the guards" : "it is outside the project", "Give that path to restore it.");
  }
  for (const folder of ancestors(dirname(target))) {
    if (folder === root) break;
    const comesBackAsFile = files.some((other) => other.symlink && other.path === relativeTo(root, folder));
    if (comesBackAsFile || lstat(folder)?.isDirectory === false) {
      throw refuse(`${folder} is a file or a symlink, not a folder`, "Move it away first.");
    }
  }
  if (lstat(target)?.isDirectory) throw refuse("a folder is in its place", "Move it away first.");
  return target;
}

async function contentOf({ store }: Project, { path, hash }: SavedFile): Promise<Uint8Array> {
  const bytes = ifPresent(() => flip(Deno.readFileSync(store.path(`undo/content/${hash}`))));
  if (bytes && await sha256(bytes) === hash) return bytes;
  throw new GatekitError(
    `Cannot restore "${path}": its saved content is ${bytes ? "damaged" : "gone"}.`,
    "Restore an earlier save of it, or the other files by their paths.",
  );
}

/** The draft's name is fixed, so that the next restore clears away one that a kill left behind. */
function put(target: string, bytes: Uint8Array, { mode, symlink }: SavedFile): void {
  const draft = `${dirname(target)}/.gatekit-undo.tmp`;
  Deno.mkdirSync(dirname(target), { recursive: true });
  ifPresent(() => Deno.removeSync(draft));
  if (symlink) Deno.symlinkSync(new TextDecoder().decode(bytes), draft);
  else {
    Deno.writeFileSync(draft, bytes, { createNew: true, mode: mode === undefined ? undefined : 0o600 });
    using file = Deno.openSync(draft, { write: true });
    file.syncDataSync();
    if (mode !== undefined && Deno.build.os !== "windows") Deno.chmodSync(draft, mode & 0o777);
  }
  Deno.renameSync(draft, target);
}
