import { ifPresent, lstat } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { relativeTo } from "../base/path.ts";
import type { Project } from "../ledger/project.ts";
import type { Store } from "../ledger/store.ts";
import { type Budget, contentAt, diskSize, flip, SAVE, type Save, type SavedFile, USAGE } from "./format.ts";

const USAGE_FILE = "undo/usage.json";
const SWEEP_EVERY_MS = 3_600_000;

/**
 * Saves the files at some absolute paths. The caller holds the store's lock. With a budget, older saves make room;
 * without one nothing is removed, and the save is on the disk when this returns.
 */
export async function saveFiles(
  { root, store }: Project,
  paths: readonly string[],
  call: string,
  budget?: Budget,
): Promise<Save | undefined> {
  const transient = budget !== undefined, files: SavedFile[] = [];
  let added = 0;
  for (const path of paths) {
    const info = lstat(path), bytes = contentAt(path, info);
    if (!info || !bytes) continue;
    const hash = await sha256(bytes), name = `undo/content/${hash}`;
    if (!transient || lstat(store.path(name))?.size !== bytes.length) {
      store.writeBytes(name, flip(bytes), { transient });
      added += diskSize(bytes.length);
    }
    const kind = info.isSymlink ? { symlink: true } : { mode: info.mode === null ? undefined : info.mode & 0o777 };
    files.push({ path: relativeTo(root, path), hash, size: bytes.length, ...kind });
  }
  if (!files.length) return undefined;
  const save: Save = { id: crypto.randomUUID().slice(0, 8), time: Date.now(), call, files };
  store.write(`undo/saves/${save.time}-${save.id}.json`, { ...SAVE, transient }, save);
  await account(store, added + diskSize(JSON.stringify(save).length), budget);
  return save;
}

async function account(store: Store, added: number, budget?: Budget): Promise<void> {
  const { bytes, swept } = store.read(USAGE_FILE, USAGE) ?? { bytes: 0, swept: 0 };
  const isDue = budget && (bytes + added > budget.totalBytes ||
    Math.abs(Date.now() - swept) > Math.min(SWEEP_EVERY_MS, budget.age));
  const usage = isDue ? (await import("./sweep.ts")).sweep(store, budget) : { bytes: bytes + added, swept };
  // ext4 flushes a file that is renamed over another. A count that a kill leaves missing is taken again.
  ifPresent(() => Deno.removeSync(`${store.dir}/${USAGE_FILE}`));
  store.write(USAGE_FILE, USAGE, usage);
}
