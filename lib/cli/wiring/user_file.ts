import { GatekitError } from "../../base/errors.ts";
import { ifPresent, lstat, writeAll } from "../../base/files.ts";
import { dirname } from "../../base/path.ts";

/** A change to one of the user's files that has been worked out but not made. Undefined text is no file. */
export interface UserFileEdit {
  path: string;
  before?: string;
  after?: string;
}

/** The error for a file that gatekit will not rewrite. */
export function refusal(path: string, why: string): GatekitError {
  return new GatekitError(`${path} was left untouched: ${why}.`, "Correct it, then run this again.");
}

/** The text of a file that is to be rewritten. Refuses one with bytes that would not survive that. */
export function readUserFile(path: string): string | undefined {
  const info = ifPresent(() => Deno.statSync(path));
  if (!info && lstat(path)) throw refusal(path, "it is a symlink to nothing");
  if (info && !info.isFile) throw refusal(path, "it is not a plain file");
  const bytes = info && Deno.readFileSync(path);
  const mark = bytes?.subarray(0, 2).join();
  const encoding = mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8";
  try {
    return bytes && new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refusal(path, `it is not valid ${encoding.toUpperCase()}`);
  }
}

/** Whether a file starts with a byte-order mark, as UTF-16 and some editors' UTF-8 do. */
export function hasByteOrderMark(path: string): boolean {
  return [0xef, 0xfe, 0xff].includes(ifPresent(() => Deno.readFileSync(path))?.[0] ?? 0);
}

/** Makes a change in one step. Hosts need UTF-8 without a mark. */
export function applyChange({ path, after }: UserFileEdit): void {
  if (after === undefined) Deno.removeSync(path);
  else replaceFile(path, new TextEncoder().encode(after));
}

/** Replaces a file in one step, through any symlink and with its mode kept. `newMode` is for one that is not there. */
export function replaceFile(path: string, bytes: Uint8Array, newMode?: number): void {
  const target = ifPresent(() => Deno.realPathSync(path)) ?? path;
  const mode = lstat(target)?.mode;
  const draft = `${target}.gatekit-draft`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  ifPresent(() => Deno.removeSync(draft));
  try {
    {
      using file = Deno.openSync(draft, { write: true, createNew: true, mode: mode ? 0o600 : newMode });
      writeAll(file, bytes);
      file.syncDataSync();
    }
    if (mode && Deno.build.os !== "windows") Deno.chmodSync(draft, mode & 0o7777);
    Deno.renameSync(draft, target);
  } finally {
    ifPresent(() => Deno.removeSync(draft));
  }
}

/** Removes the folders above a removed file that it has left empty, up to one that is `kept`. */
export function removeEmptyFolders(path: string, kept: (string | undefined)[]): void {
  const folder = dirname(path);
  if (kept.includes(folder) || !lstat(folder)?.isDirectory || [...Deno.readDirSync(folder)].length) return;
  Deno.removeSync(folder);
  removeEmptyFolders(folder, kept);
}
