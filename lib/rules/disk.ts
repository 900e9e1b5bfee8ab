// A call may name a place that a hook cannot look at, such as /proc or a loop of links. It is still judged by its path.
import { ifPresent } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";

const OUT_OF_REACH = ["PermissionDenied", "NotCapable", "FilesystemLoop"];

/** Runs a file system read. Gives undefined when nothing is there that can be looked at. */
export function ifVisible<T>(read: () => T): T | undefined {
  try {
    return ifPresent(read);
  } catch (error) {
    if (OUT_OF_REACH.includes((error as Error).name)) return undefined;
    throw error;
  }
}

/** What is at `path`, without following a final symlink. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return ifVisible(() => Deno.lstatSync(path));
}

/** A folder's entries. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  return ifVisible(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** A path with its symlinks resolved, or as it is when nothing is there. */
export function realPath(path: string): string {
  return resolvePath(path, ifVisible(() => Deno.realPathSync(path)));
}
