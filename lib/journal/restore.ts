// Writes to a project's files, for `rewind` and `undo`. What they replace is in the journal before the first write.
import { ifPresent, lstat } from "../base/files.ts";
import { ancestors, dirname, isWithin, relativeTo, resolvePath } from "../base/path.ts";
import type { Project } from "../ledger/project.ts";
import { Checkpoint } from "./checkpoint.ts";
import { bytesAt, storedContent } from "./content.ts";
import { absolute, FLAG } from "./entry.ts";
import type { Limits } from "./limits.ts";
import { NEVER_WATCHED } from "./look.ts";
import { MAX_READ_MEGABYTES } from "./on_disk.ts";
import { newId } from "./sessions.ts";
import { readState } from "./state.ts";
import { type Author, FOLDER, kindOf, LINK } from "./step.ts";

/** What one path is to become. */
export interface Target {
  /** As in a step. */
  path: string;
  /** Its kind and permissions. Undefined removes it, and a folder only if it is empty. */
  mode?: number;
  content?(): Promise<Uint8Array>;
}

/** One tree, and the project whose journal has its steps. */
export interface Site {
  project: Project;
  limits: Limits;
  tree?: string;
}

/** What a restore did. */
export interface Restored {
  /** The step that takes it back. */
  id: string;
  /** Why a path could not be written. */
  failed: Map<string, string>;
}

/** The draft's name is fixed, so that the next restore clears away one that a kill left behind. */
export const DRAFT = ".gatekit-undo.tmp";

/** The absolute root of a site. */
function rootOf({ project, tree }: Pick<Site, "project" | "tree">): string {
  return tree ?? project.root;
}

/** Whether the journal could have recorded this path. Any other comes from a damaged or forged record. */
export function isRecordable(root: string, path: string): boolean {
  const target = resolvePath(root, path);
  return (target === path || relativeTo(root, target) === path) && target !== root && !path.includes("\0") &&
    !NEVER_WATCHED.test(path);
}

/** The outermost file or symlink that stands where a folder above an absolute path should be. */
export function obstacleAbove(root: string, path: string): string | undefined {
  const folders = [...ancestors(dirname(path))].filter((folder) => !isWithin(folder, root)).reverse();
  return folders.find((folder) => lstat(folder)?.isDirectory === false);
}

/** Records what is pending in each tree of a journal, so that its steps are complete. The caller holds the lock. */
export async function catchUp(project: Project, limits: Limits): Promise<void> {
  for (const { root: tree } of readState(project.store).trees) {
    await (await Checkpoint.take({ project, limits, tree })).write({ durable: true });
  }
}

/** Saves what is at the targets, changes them, and records that. The caller holds the store's lock. */
export async function restore(
  site: Site,
  targets: Target[],
  step: Pick<Author, "call" | "takesBack">,
): Promise<Restored> {
  const root = rootOf(site), paths = targets.map(({ path }) => path);
  const limits = { ...site.limits, maxMegabytes: Infinity, maxFiles: Infinity, maxFileMegabytes: MAX_READ_MEGABYTES };
  const reachable = (some: string[]) => some.filter((path) => !obstacleAbove(root, absolute(root, path)));
  const before = await Checkpoint.take({ ...site, limits, only: { paths: reachable(paths), before: true } });
  for (const path of reachable(paths)) {
    const entry = before.list.get(path);
    if (!entry || !(entry.flags & FLAG.stored) || before.fresh.has(entry.id)) continue;
    if (!await storedContent(site.project.store, entry.id)) {
      before.fresh.set(entry.id, bytesAt(absolute(root, path), entry));
    }
  }
  // A run that finishes a killed one shares its id, so that one command takes both back.
  const killed = before.state.restoring?.author;
  const isResumed = killed && killed.call === step.call && String(killed.takesBack) === String(step.takesBack);
  const author: Author = { by: "gatekit", id: isResumed ? killed.id : newId(), ...step };
  before.state.restoring = { author, tree: site.tree, paths: [...new Set(paths.flatMap(withFolders))] };
  await before.write({ durable: true });

  const failed = await change(root, targets);
  const after = await Checkpoint.take({ ...site, limits, only: { paths: reachable(paths), before: false } });
  after.state.restoring = undefined;
  await after.write({ durable: true });
  return { id: author.id, failed };
}

function withFolders(path: string): string[] {
  return [...Array.from(path.matchAll(/(?<=.)\//g), ({ index }) => path.slice(0, index)), path];
}

async function change(root: string, targets: Target[]): Promise<Map<string, string>> {
  const failed = new Map<string, string>(), outermostFirst = targets.toSorted((a, b) => a.path < b.path ? -1 : 1);
  async function each(some: Target[], work: (path: string, target: Target) => unknown): Promise<void> {
    for (const target of some.filter(({ path }) => !failed.has(path))) {
      try {
        await work(absolute(root, target.path), target);
      } catch (error) {
        if (!(error instanceof Error)) throw error;
        failed.set(target.path, error.message.replace(/ \(os error.*|: \w+ ['"].*/s, "").toLowerCase());
      }
    }
  }
  // Nothing can be put into a read-only folder, or taken out of it. Each gets its own mode last.
  await each(outermostFirst, (path) => {
    const info = obstacleAbove(root, path) ? undefined : lstat(path);
    if (info?.isDirectory && Deno.build.os !== "windows" && ~info.mode! & 0o700) {
      Deno.chmodSync(path, info.mode! | 0o700);
    }
  });
  await each(outermostFirst.toReversed(), (path, { mode }) => {
    const info = obstacleAbove(root, path) ? undefined : lstat(path);
    if (!info || (mode !== undefined && info.isDirectory === (kindOf({ mode }) === FOLDER))) return;
    if (info.isDirectory) ifPresent(() => Deno.removeSync(`${path}/${DRAFT}`));
    // What the journal does not watch, such as a cache, may be left in a folder that a call made.
    if (!info.isDirectory || mode !== undefined || ![...Deno.readDirSync(path)].length) Deno.removeSync(path);
  });
  const kept = outermostFirst.filter(({ mode }) => mode !== undefined);
  await each(kept, async (path, { mode, content }) => {
    if (obstacleAbove(root, path)) throw new Error("A file or a symlink is in place of its folder");
    if (kindOf({ mode: mode! }) === FOLDER) Deno.mkdirSync(path, { recursive: true });
    else put(path, await content!(), mode!);
  });
  await each(kept.filter(({ mode }) => kindOf({ mode: mode! }) === FOLDER).reverse(), (path, { mode }) => {
    if (Deno.build.os !== "windows") Deno.chmodSync(path, mode! & 0o777);
  });
  return failed;
}

function put(target: string, bytes: Uint8Array, mode: number): void {
  const draft = `${dirname(target)}/${DRAFT}`;
  Deno.mkdirSync(dirname(target), { recursive: true });
  ifPresent(() => Deno.removeSync(draft));
  try {
    if (kindOf({ mode }) === LINK) Deno.symlinkSync(new TextDecoder().decode(bytes), draft);
    else {
      Deno.writeFileSync(draft, bytes, { createNew: true, mode: 0o600 });
      using file = Deno.openSync(draft, { write: true });
      file.syncDataSync();
      if (Deno.build.os !== "windows") Deno.chmodSync(draft, mode & 0o777);
    }
    Deno.renameSync(draft, target);
  } catch (error) {
    ifPresent(() => Deno.removeSync(draft));
    throw error;
  }
}
