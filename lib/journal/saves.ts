// `undo` sees the journal as saves: for each call, the files that it overwrote or deleted, as they were before.
import { GatekitError } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { ancestors, dirname, isWithin, relativeTo } from "../base/path.ts";
import { protectedFiles } from "../ledger/own_files.ts";
import { isStored } from "./content.ts";
import { absolute, covers, FLAG, versionOf } from "./entry.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Journal } from "./journal.ts";
import { OLD_ID, oldSaves } from "./old_saves.ts";
import { MAX_READ_MEGABYTES, onDisk, sameBytes } from "./on_disk.ts";
import { isRecordable, obstacleAbove, type Target } from "./restore.ts";
import { fileOnly, FOLDER, kindOf, type Step, type Version } from "./step.ts";

/** One file as it was. */
export interface SavedFile {
  /** From the tree's root, or absolute for a file outside it. */
  path: string;
  version: Version;
  /** When it was replaced, in milliseconds since 1970. */
  time: number;
}

/** The files that one call overwrote or deleted, or is about to. */
export interface Save {
  id: string;
  time: number;
  /** The call, for a person. */
  call: string;
  files: SavedFile[];
}

/** The saves of the tree at `root`, newest first. With a checkpoint, also those of calls that have not ended. */
export function savesOf(journal: Journal, root: string, checkpoint?: Checkpoint): Save[] {
  const { project } = journal, { store } = project;
  const steps = [
    ...root === project.root ? oldSaves(store) : [],
    ...journal.steps(),
    ...checkpoint ? expected(checkpoint) : [],
  ]
    .filter(({ by, tree = project.root }) => by !== "person" && tree === root);
  const isHeld = ({ id, size, held }: Version, { git }: Step) =>
    held === "git"
      // A checkout or a pull replaces many files, and loses none.
      ? !git || !!git.commits || !(git.head || git.branches)
      : !!held && (id.startsWith(OLD_ID) || checkpoint?.fresh.has(id) || isStored(store, { id, size }));
  return [...Map.groupBy(steps, ({ id }) => id)].map(([id, all]): Save => {
    const files = new Map<string, SavedFile | undefined>();
    for (const step of all) {
      for (const { path, before } of step.changes.filter(({ path }) => !files.has(path))) {
        const version = fileOnly(before);
        files.set(path, version?.size && isHeld(version, step) ? { path, version, time: step.time } : undefined);
      }
    }
    return { id, time: all[0].time, call: all[0].call ?? "", files: [...files.values()].filter((file) => !!file) };
  }).filter(({ files }) => files.length).sort((a, b) => b.time - a.time);
}

function expected({ state, tree, list }: Checkpoint): Step[] {
  const open = state.sessions.flatMap(({ calls }) => calls).filter((call) => !call.ended && call.tree === tree.root);
  const stored = open.length
    ? list.where(({ flags }) => flags & FLAG.stored).sort((a, b) => a.path < b.path ? -1 : 1)
    : [];
  return open.map(({ author, started, replaces }) => ({
    ...author,
    time: started,
    tree: tree.root,
    changes: stored.filter(({ path }) => replaces.some((named) => covers(named, path)))
      .map((entry) => ({ path: entry.path, before: versionOf(entry) })),
  }));
}

/** Whether a file on disk is as it was saved. */
export async function isCurrent(journal: Journal, root: string, { path, version }: SavedFile): Promise<boolean> {
  const file = absolute(root, path), info = lstat(file);
  const now = info?.size === version.size ? await onDisk(file) : undefined;
  return now?.mode === version.mode && sameBytes(now.bytes, await (await journal.versions()).content(file, version));
}

/**
 * How to put saved files back, less those that are in place. Throws unless every one can be restored. `named` are the
 * absolute paths that the person gave: only those may lie outside the project or guard it.
 */
export async function targetsFor(
  journal: Journal,
  root: string,
  files: SavedFile[],
  named: string[],
): Promise<Target[]> {
  const guards = await protectedFiles({ ...journal.project, root }),
    versions = await journal.versions(),
    targets: Target[] = [];
  const paths = new Set(files.map(({ path }) => absolute(root, path)));
  for (const saved of files) {
    const { path, version } = saved, file = absolute(root, path);
    const refuse = (why: string, next: string) => new GatekitError(`Cannot restore "${path}": ${why}.`, next);
    if (!isRecordable(root, path)) {
      throw refuse("gatekit saves no such path, so the record is damaged", "Restore the other files by their paths.");
    }
    const isInside = isWithin(root, file);
    if ((!isInside || guards.some((guard) => isWithin(guard, file))) && !named.includes(file)) {
      throw refuse(
        isInside ? "it is part of gatekit's setup" : "it is outside the project",
        "Give that path to restore it.",
      );
    }
    const obstacle = obstacleAbove(root, file) ?? [...ancestors(dirname(file))].find((folder) => paths.has(folder));
    if (obstacle) {
      throw refuse(`${relativeTo(root, obstacle)} is a file or a symlink, not a folder`, "Move it away first.");
    }
    if (await isCurrent(journal, root, saved)) continue;
    const now = await onDisk(file);
    if (kindOf(now) === FOLDER) throw refuse("a folder is in its place", "Move it away first.");
    if (now && !now.bytes) {
      throw refuse(
        `what is there is unreadable or over ${MAX_READ_MEGABYTES} MB, so it cannot be saved first`,
        "Move it away first.",
      );
    }
    if (!await versions.content(file, version)) {
      throw refuse(
        "its saved content is damaged or gone",
        "Restore an earlier save of it, or the other files by their paths.",
      );
    }
    targets.push({ path, mode: version.mode, content: async () => (await versions.content(file, version))! });
  }
  return targets;
}
