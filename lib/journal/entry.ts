import type { FileStat } from "../git/look_ahead.ts";
import { FILE, FOLDER, kindOf, LINK, type Version } from "./step.ts";

/** What the journal knows of one path: its version, and the stat data that shows whether that is still there. */
export interface Entry {
  path: string;
  mode: number;
  size: number;
  inode: number;
  modified: number;
  changed: number;
  id: string;
  flags: number;
}

/** The bits of an entry's `flags`. */
export const FLAG = {
  /** A commit holds the content. */
  inGit: 1,
  /** The journal holds it. */
  stored: 2,
  ignored: 4,
  /** Only its name is kept, so that it does not count as new when an ignore rule changes. */
  skipped: 8,
  /** It was looked at so soon after a change that another change could leave the same stat data. */
  racy: 16,
  /** A folder that has not been listed yet. What is found in it was there before. */
  unlisted: 32,
  /** It is skipped although it may hold someone's work: a folder with too much in it, or a name that is not UTF-8. */
  unsaveable: 64,
} as const;

/** Deno gives the time of a file's last change in whole seconds, and FAT keeps even ones. */
const RACY_MS = 1020, RACY_ON_FAT_MS = 2020;

/** The kind and permissions of a file, symlink or folder. 0 for anything else. */
export function modeOf({ isFile, isDirectory, isSymlink, mode }: FileStat): number {
  if (isSymlink) return LINK | 0o777;
  return isFile || isDirectory ? (isFile ? FILE : FOLDER) | ((mode ?? 0o666) & 0o777) : 0;
}

/** Whether a change after `now` could leave these times as they are. */
export function isRacy({ modified, changed }: Pick<Entry, "modified" | "changed">, now: number): boolean {
  return now - changed < (modified % 1000 ? RACY_MS : RACY_ON_FAT_MS);
}

/** An entry with no content yet, for what a look that began at `now` found. */
export function entryOf(path: string, info: FileStat, now: number, flags = 0): Entry {
  const modified = info.mtime?.getTime() ?? 0, changed = info.ctime?.getTime() ?? modified;
  const size = info.isDirectory ? 0 : info.size;
  if (isRacy({ modified, changed }, now)) flags |= FLAG.racy;
  return { path, mode: modeOf(info), size, inode: info.ino ?? 0, modified, changed, id: "", flags };
}

/** Whether two entries have the same stat data. */
export function sameStat(a: Entry, b: Entry): boolean {
  return a.modified === b.modified && a.changed === b.changed && a.size === b.size && a.inode === b.inode &&
    a.mode === b.mode;
}

/** Whether these are the flags and mode of something that could be lost for good. */
export function isUnheld({ flags, mode }: Pick<Entry, "flags" | "mode">): boolean {
  if (flags & FLAG.unsaveable) return true;
  return !(flags & (FLAG.inGit | FLAG.stored | FLAG.skipped)) && kindOf({ mode }) !== FOLDER;
}

/** The id of a file that was not read. */
export function standInId({ modified, inode }: Entry): string {
  return `?${modified}-${inode}`;
}

/** The version that an entry stands for. One that is not watched has none. */
export function versionOf(entry?: Entry): Version | undefined {
  if (!entry || entry.flags & FLAG.skipped) return undefined;
  const { mode, size, id, flags } = entry;
  const held = flags & FLAG.stored ? "journal" : flags & FLAG.inGit ? "git" : undefined;
  return held ? { mode, size, id, held } : { mode, size, id };
}

/** Whether a path of the journal lies outside its tree. */
export function isOutside(path: string): boolean {
  return path[0] === "/" || (Deno.build.os === "windows" && path[1] === ":");
}

/** The absolute form of a path of the journal. The tree's own folder is "". */
export function absolute(root: string, path: string): string {
  return isOutside(path) ? path : path ? `${root}/${path}` : root;
}

/** Whether `path` is `folder` or lies beneath it. */
export function covers(folder: string, path: string): boolean {
  return folder ? path === folder || path.startsWith(`${folder}/`) : !isOutside(path);
}
