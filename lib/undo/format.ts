// `.gatekit/undo/` holds `content/`, by SHA-256, and `saves/`, one record for each call. Content is written before the
// record that names it and each file is replaced atomically, so a kill at any moment leaves only whole saves.
import { ifPresent, lstat } from "../base/files.ts";
import type { Format } from "../ledger/store.ts";

/** One file as it was. */
export interface SavedFile {
  /** From the project's root, or absolute for a file outside it. */
  path: string;
  /** The SHA-256 of its bytes, or of a symlink's target. */
  hash: string;
  size: number;
  /** Its permission bits, where the system has them. */
  mode?: number;
  symlink?: boolean;
}

/** The files that one call was about to overwrite or delete. */
export interface Save {
  id: string;
  /** In milliseconds since 1970. */
  time: number;
  /** The call, for a person. */
  call: string;
  files: SavedFile[];
}

/** How much is kept. */
export interface Budget {
  totalBytes: number;
  /** In milliseconds. */
  age: number;
}

/** What the store holds, as counted at `swept` and added to since. */
export interface StoreUsage {
  bytes: number;
  swept: number;
}

/** How a save is stored. */
export const SAVE: Format<Save> = {
  version: 1,
  accepts: ({ id, time, call, files }) =>
    typeof id === "string" && typeof call === "string" && !Number.isNaN(new Date(time ?? NaN).getTime()) &&
    Array.isArray(files) && files.every((file) => typeof file?.path === "string" && /^[\da-f]{64}$/.test(file.hash)),
};

/** How the count of bytes is stored. */
export const USAGE: Format<StoreUsage> = {
  version: 1,
  transient: true,
  accepts: ({ bytes, swept }) => Number.isFinite(bytes) && Number.isFinite(swept),
};

/** What a file takes on disk. */
export function diskSize(bytes: number): number {
  return Math.ceil(bytes / 4096) * 4096;
}

/** Content is stored with every bit flipped, so that a search of the project finds no stale copies and no secrets. */
export function flip(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  for (let at = 0; at < bytes.length; at++) bytes[at] ^= 0xff;
  return bytes;
}

/** The bytes of a file, or the target of a symlink. Undefined for anything else. */
export function contentAt(path: string, info = lstat(path)): Uint8Array<ArrayBuffer> | undefined {
  if (info?.isSymlink) return new TextEncoder().encode(Deno.readLinkSync(path));
  return info?.isFile ? ifPresent(() => Deno.readFileSync(path)) : undefined;
}

/** Paths in git's and gatekit's own folders, which are neither saved nor restored. */
export const OWN_FOLDERS: RegExp = /(?:^|\/)\.(?:git|gatekit)(?:\/|$)/i;
