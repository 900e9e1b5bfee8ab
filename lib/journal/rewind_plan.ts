// Works out how to take steps back without touching what anyone did since. It changes nothing.
import { namesIn } from "../base/files.ts";
import { isWithin } from "../base/path.ts";
import { protectedFiles } from "../ledger/own_files.ts";
import { absolute, isOutside } from "./entry.ts";
import type { Journal } from "./journal.ts";
import { merge } from "./merge.ts";
import { onDisk, sameBytes } from "./on_disk.ts";
import { DRAFT, isRecordable, obstacleAbove, type Target } from "./restore.ts";
import { FILE, FOLDER, kindOf, type PathChange, sameContent, type Step, type Version } from "./step.ts";
import type { Versions } from "./versions.ts";
import { databaseOf } from "./worth.ts";

/** What a rewind does with one path. */
export interface Outcome extends Target {
  action: "restore" | "remove" | "merge" | "leave" | "unchanged";
  /** Why it is left. */
  why?: string;
  /** The step from which `undo` can still restore a file that is left. */
  savedIn?: string;
  /** The step that was passed over, and that a rewind can be given by itself. */
  rewoundBy?: string;
  isFolder: boolean;
}

/** Whether an outcome changes its path. */
export function isWork({ action }: Outcome): boolean {
  return action !== "leave" && action !== "unchanged";
}

/** A path's content part-way through a rewind. Without `bytes` they are the version's. */
type Content = (Version & { bytes?: Uint8Array; standIn?: string }) | undefined;

/** The steps, with each earlier rewind that took back only some of them. Undoing both leaves each file's own history. */
export function withTheirRewinds(journal: Journal, steps: Step[]): Step[] {
  const chosen = new Set(steps), ids = new Set(steps.map(({ id }) => id));
  return journal.steps().filter((step) =>
    chosen.has(step) || (step.takesBack?.every((id) => ids.has(id)) && ids.add(step.id))
  );
}

/** What taking back some steps of one tree would do with each path. */
export async function planRewind(journal: Journal, steps: Step[]): Promise<Outcome[]> {
  const { project } = journal, root = steps[0].tree ?? project.root, versions = await journal.versions();
  const guards = await protectedFiles({ ...project, root });
  const changes = steps.flatMap(({ id, changes }) => changes.map((change) => ({ ...change, id })));
  const plan = new Map<string, Outcome>();
  // A folder sorts before what is in it, so its fate is known by then.
  for (const [path, all] of [...Map.groupBy(changes, ({ path }) => path)].sort(([a], [b]) => a < b ? -1 : 1)) {
    const [{ before, after, id }] = all, file = absolute(root, path), isFolder = kindOf(before ?? after) === FOLDER;
    const leave = (why: string): Outcome => ({
      path,
      action: "leave",
      why,
      isFolder,
      ...before?.held && { savedIn: id },
    });
    if (!isRecordable(root, path)) {
      plan.set(path, { path, action: "leave", why: "its record is damaged", isFolder });
      continue;
    }
    const obstacle = obstacleAbove(root, file), now = obstacle ? undefined : await onDisk(file);
    const result = await rewound(file, now, runsOf(all), versions);
    const isBlocked = (folder: string) => {
      const fate = plan.get(folder);
      if (fate && isWork(fate)) {
        return !!fate.mode && kindOf({ mode: fate.mode }) !== FOLDER;
      }
      return absolute(root, folder) === obstacle;
    };
    const folders = Array.from(path.matchAll(/(?<=.)\//g), ({ index }) => path.slice(0, index));

    if (typeof result === "string") plan.set(path, leave(result));
    else if (result.content?.mode === now?.mode && await isSame(file, now, result.content, versions)) {
      plan.set(path, { path, action: "unchanged", isFolder });
    } else if (isOutside(path)) plan.set(path, leave("it is outside the project"));
    else if (guards.some((guard) => isWithin(guard, file))) plan.set(path, leave("it is part of gatekit's setup"));
    else if (now && kindOf(now) !== FOLDER && !now.bytes) plan.set(path, leave("it could not be saved first"));
    else if (!result.content) plan.set(path, { path, action: "remove", isFolder: kindOf(now) === FOLDER });
    else if (folders.some(isBlocked)) plan.set(path, leave("a file or a symlink is in place of its folder"));
    else {
      const { content, isMerged } = result, { mode, size, id } = content, isFolder = kindOf(content) === FOLDER;
      // Only merged content is kept in memory until it is written.
      const merged = isMerged || content.id === now?.id ? content.bytes : undefined;
      const read = async () => merged ?? await versions.content(file, { mode, size, id });
      const action = isMerged ? "merge" : "restore";
      plan.set(
        path,
        isFolder || await read() ? { path, action, mode, isFolder, content: async () => (await read())! } : {
          ...leave(content.held === "git" ? "git no longer has what it was" : "the journal has no copy of what it was"),
          savedIn: undefined,
        },
      );
    }
  }
  for (const { path, isFolder } of await tornDatabases(journal, steps, plan)) {
    const why = "another file of its database cannot go back with it";
    plan.set(path, { path, action: "leave", why, isFolder });
  }
  return [...plan.values()].map((one) => {
    const isInTheWay = one.mode !== undefined && !one.isFolder && !isEmptied(root, one.path, plan);
    return isInTheWay ? { path: one.path, action: "leave", why: "a folder is in its place", isFolder: false } : one;
  });
}

/** A database and its log go back together or not at all, since SQLite would apply the wrong log and be corrupted. */
async function tornDatabases(journal: Journal, steps: Step[], plan: Map<string, Outcome>): Promise<Outcome[]> {
  const later = journal.stepsAfter(steps[0].time - 1).filter(({ tree }) => tree === steps[0].tree)
    .flatMap(({ changes }) => changes);
  const databases = new Set(later.map(({ path }) => databaseOf(path))), torn = new Set<string>();
  const wholeOf = (path: string) => databaseOf(path) ?? path;
  const parts = later.filter(({ path }) => databases.has(wholeOf(path)));
  for (const [path, [{ before }]] of Map.groupBy(parts, ({ path }) => path)) {
    const file = journal.pathOf(steps[0], { path });
    const goesBack = plan.has(path)
      ? plan.get(path)!.action !== "leave"
      : await isSame(file, await onDisk(file), before, await journal.versions());
    if (!goesBack) torn.add(wholeOf(path));
  }
  return [...plan.values()].filter((one) => isWork(one) && torn.has(wholeOf(one.path)));
}

/** Joins changes that follow one another with nobody's in between, whose middle versions are then not needed. */
function runsOf(changes: PathChange[]): PathChange[] {
  const runs: PathChange[] = [];
  for (const change of changes) {
    const last = runs.at(-1);
    if (last && sameContent(last.after, change.before) && last.after?.mode === change.before?.mode) {
      last.after = change.after;
    } else runs.push({ ...change });
  }
  return runs;
}

/** A path's content with each run taken back, the latest first, or why that cannot be done. */
async function rewound(
  file: string,
  now: Content,
  runs: PathChange[],
  versions: Versions,
): Promise<{ content: Content; isMerged: boolean } | string> {
  let content = now, isMerged = false;
  for (const { before, after } of runs.toReversed()) {
    // Permissions that someone has set since stay.
    const keepsMode = content && kindOf(content) === kindOf(before) && content.mode !== after?.mode;
    const mode = keepsMode ? content!.mode : before?.mode ?? 0;
    if (sameContent(before, after)) {
      content = content && kindOf(content) === kindOf(before) ? { ...content, mode } : content;
    } else if (await isSame(file, content, after, versions)) content = before && { ...before, mode }, isMerged = false;
    else if (await isSame(file, content, before, versions)) content = content && { ...content, mode };
    else if (!content) return "someone has deleted it since";
    else if (![content, before, after].every((one) => kindOf(one) === FILE)) return "someone has changed it since";
    else {
      const [base, theirs] = [await versions.content(file, after!), await versions.content(file, before!)];
      const ours = content.bytes ?? await versions.content(file, content);
      if (!base || !ours || !theirs) return "someone has changed it since, and a version to merge with is gone";
      const bytes = merge(base, ours, theirs);
      if (!bytes) return "someone has changed the same lines since";
      content = { mode, size: bytes.length, id: "merged", bytes }, isMerged = true;
    }
  }
  return { content, isMerged };
}

/** Equal content has two ids where git converts it, and a stand-in where it was not read. */
async function isSame(file: string, content: Content, version: Content, versions: Versions): Promise<boolean> {
  if (!content || !version || content.size !== version.size || kindOf(content) !== kindOf(version)) {
    return !content && !version;
  }
  if ((content.id === version.id && content.id !== "merged") || content.standIn === version.id) return true;
  return sameBytes(
    content.bytes ?? await versions.content(file, content),
    version.bytes ?? await versions.content(file, version),
  );
}

/** Whether nothing is left in a folder once the plan's removals are done. True of what is no folder. */
function isEmptied(root: string, path: string, plan: Map<string, Outcome>): boolean {
  const folder = absolute(root, path);
  if (obstacleAbove(root, `${folder}/file`)) return true;
  return namesIn(folder).every((name) =>
    name === DRAFT || (plan.get(`${path}/${name}`)?.action === "remove" && isEmptied(root, `${path}/${name}`, plan))
  );
}
