import { ifVisible, lstat } from "../base/files.ts";
import { bytesAt, contentId } from "./content.ts";
import { entryOf, standInId } from "./entry.ts";
import { MEGABYTE } from "./limits.ts";
import { FOLDER, kindOf, type Version } from "./step.ts";

/** A larger file is not read, and so is never replaced: it could not be saved first. */
export const MAX_READ_MEGABYTES = 500;

/** What is at an absolute path now. It has no `bytes` if it is a folder, or cannot be read. */
export async function onDisk(
  path: string,
  digits?: number,
): Promise<(Version & { bytes?: Uint8Array; standIn: string }) | undefined> {
  const info = lstat(path);
  if (!info) return undefined;
  const entry = entryOf(path, info, 0), { mode, size } = entry, standIn = standInId(entry);
  if (kindOf(entry) === FOLDER) return { mode, size, id: "", standIn };
  const bytes = mode && size <= MAX_READ_MEGABYTES * MEGABYTE ? ifVisible(() => bytesAt(path, entry)) : undefined;
  return bytes
    ? { mode, size: bytes.length, id: await contentId(bytes, digits), bytes, standIn }
    : { mode, size, id: standIn, standIn };
}

/** Whether two runs of bytes are the same. */
export function sameBytes(a?: Uint8Array, b?: Uint8Array): boolean {
  return !!a && !!b && a.length === b.length && a.every((byte, at) => byte === b[at]);
}
