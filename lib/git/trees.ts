import { utf8 } from "./binary.ts";
import type { ObjectStore } from "./objects.ts";
import { comparePaths, type FileVersion, MODE, sameVersion, Scope } from "./paths.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** A file that differs between two snapshots. It is absent from a side that has no version. */
export interface TreeChange {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
}

/** The entries of one tree, with `prefix` before each name. */
function readTree(objects: ObjectStore, id: string, prefix = ""): FileVersion[] {
  const { type, data } = objects.read(id);
  const entries: FileVersion[] = [];
  for (let at = 0; at < data.length;) {
    let mode = 0;
    while (data[at] > 0x20) mode = mode * 8 + data[at++] - 0x30;
    const end = data.indexOf(0, at);
    if (type !== "tree" || end < 0) throw new UnreadableRepo(`object ${id.slice(0, 12)} is not a tree`);
    const path = prefix + utf8.decode(data.subarray(at + 1, end));
    at = end + 1 + objects.idBytes;
    // Early versions of git recorded a group's write permission.
    entries.push({ path, mode: mode === 0o100664 ? MODE.file : mode, id: data.subarray(end + 1, at).toHex() });
  }
  return entries;
}

/** The files beneath a tree, in git's order. A folder that `enters` turns down is given in place of its files. */
export function* walkTree(
  objects: ObjectStore,
  id: string,
  enters: (folder: FileVersion) => boolean = () => true,
  prefix = "",
): Generator<FileVersion> {
  const pending = readTree(objects, id, prefix).reverse();
  for (let entry; (entry = pending.pop());) {
    if (entry.mode !== MODE.tree || !enters(entry)) yield entry;
    else for (const child of readTree(objects, entry.id, `${entry.path}/`).reverse()) pending.push(child);
  }
}

/** The file or folder at `path` beneath a tree. */
export function entryAt(objects: ObjectStore, tree: string, path: string): FileVersion | undefined {
  let entry: FileVersion | undefined = { path, mode: MODE.tree, id: tree };
  for (const name of path.split("/").filter(Boolean)) {
    if (entry?.mode !== MODE.tree) return undefined;
    entry = childrenOf(objects, entry.id).get(name);
  }
  return entry && { ...entry, path };
}

/** Trees that were looked into, by id. Lookups come in runs of neighbouring paths. */
const recentTrees = new WeakMap<ObjectStore, Map<string, Map<string, FileVersion>>>();
const MAX_RECENT_TREES = 2048;

function childrenOf(objects: ObjectStore, id: string): Map<string, FileVersion> {
  const recent = recentTrees.getOrInsert(objects, new Map());
  if (recent.size > MAX_RECENT_TREES) recent.clear();
  return recent.getOrInsertComputed(id, () => new Map(readTree(objects, id).map((child) => [child.path, child])));
}

/** The files that differ between two trees, in git's order. An undefined tree is an empty one. */
export function diffTrees(objects: ObjectStore, from?: string, to?: string, scope: Scope = new Scope()): TreeChange[] {
  const changes: TreeChange[] = [];
  const compare = (from: string | undefined, to: string | undefined, prefix: string) => {
    if (from === to) return;
    const [old, current] = [from, to].map((id) => {
      const entries = id ? readTree(objects, id, prefix) : [];
      return new Map(entries.map((entry) => [entry.mode === MODE.tree ? `${entry.path}/` : entry.path, entry]));
    });
    for (const path of new Set([...old.keys(), ...current.keys()])) {
      const [before, after] = [old.get(path), current.get(path)];
      if (path.endsWith("/")) {
        if (scope.reaches(path.slice(0, -1))) compare(before?.id, after?.id, path);
      } else if (!sameVersion(before, after) && scope.has(path)) changes.push({ path, before, after });
    }
  };
  compare(from, to, "");
  return changes.sort((a, b) => comparePaths(a.path, b.path));
}
