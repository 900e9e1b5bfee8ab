import { GatekitError } from "./errors.ts";
import { resolvePath } from "./path.ts";

const MAX_WHOLE_BYTES = 64 * 2 ** 20;
const OUT_OF_REACH = ["PermissionDenied", "NotCapable", "FilesystemLoop"];

/** Runs a file system read. Gives undefined when nothing is at that path; any other failure surfaces. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    if ((error as { code?: string }).code === "ENAMETOOLONG") return undefined;
    // No file has such a name. Deno says NotFound for the empty one only to a process that has every permission.
    if (/^Empty path|unexpected NUL/.test((error as Error).message)) return undefined;
    // Nothing can be read or written in state that another user has closed, so it counts as empty.
    if (/^Permission denied.*: lstat '.*\/(\.|\.git\/)gatekit\//.test((error as Error).message)) return undefined;
    // Deno hides /proc, /sys and /dev from a process that may only read. Nothing there is anyone's work.
    if (error instanceof Deno.errors.NotCapable && error.message.includes("all access")) return undefined;
    throw error;
  }
}

/** As `ifPresent`, but what is closed to this user, and so to the agent too, counts as missing. */
export function ifVisible<T>(read: () => T): T | undefined {
  try {
    return ifPresent(read);
  } catch (error) {
    if (OUT_OF_REACH.includes((error as Error).name)) return undefined;
    throw error;
  }
}

/** What is at `path`, without following a final symlink. */
export function lstat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.lstatSync(path));
}

/** As `lstat`, but a place that cannot be looked at, such as /proc or a loop of links, holds nothing. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return ifVisible(() => Deno.lstatSync(path));
}

/** An absolute path with its symlinks resolved, or as it is when nothing can be seen there. */
export function realPath(path: string): string {
  return resolvePath(path, ifVisible(() => Deno.realPathSync(path)));
}

/** What is in a folder; nothing when there is no such folder. */
export function entriesIn(dir: string): Deno.DirEntry[] {
  return ifPresent(() => [...Deno.readDirSync(dir)]) ?? [];
}

/** The names of `entriesIn`. */
export function namesIn(dir: string): string[] {
  return entriesIn(dir).map(({ name }) => name);
}

/** As `entriesIn`, but a folder that this user may not open is empty: it is closed to git and to `rm` as well. */
export function visibleIn(dir: string): Deno.DirEntry[] {
  return ifVisible(() => entriesIn(dir)) ?? [];
}

/** `path`, unless opening it could hang, as a pipe does, or it has over `most` bytes. Throws when nothing is there. */
export function readable(path: string, most: number = MAX_WHOLE_BYTES): string {
  const { isFile, isDirectory, size } = Deno.statSync(path);
  if (isFile ? size <= most : isDirectory || path === "/dev/null") return path;
  const why = isFile ? `larger than ${most / 2 ** 20} MB` : "not a plain file";
  throw new GatekitError(`${path} is ${why}, so gatekit cannot read it.`, "Move it away, or tell the user.");
}

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. Line endings are kept. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

/** The text of a file that a person may have saved, or undefined when there is none. */
export function readText(path: string): string | undefined {
  return ifPresent(() => decodeText(Deno.readFileSync(readable(path))));
}

/** The text of a regular file that this user can read, unless it has over `maxBytes`. */
export function readSmallText(path: string, maxBytes: number = 4_000_000): string | undefined {
  return ifVisible(() => {
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= maxBytes ? decodeText(Deno.readFileSync(path)) : undefined;
  });
}

/** Writes every byte, which one call of `writeSync` need not do. */
export function writeAll(target: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += target.writeSync(bytes.subarray(done));
}
