// A call may name a place that a hook cannot look at, such as /proc or a loop of links. It is still judged by its path.
import { ifVisible } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";

/** What is at `path`, without following a final symlink. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return ifVisible(() => Deno.lstatSync(path));
}

/** A folder's entries. */
export function folderEntries(folder: string): Deno.DirEntry[] {
  return ifVisible(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** A path with its symlinks resolved, or as it is when nothing is there. */
export function realPath(path: string): string {
  return resolvePath(path, ifVisible(() => Deno.realPathSync(path)));
}
