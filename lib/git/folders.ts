import { unless } from "../base/errors.ts";
import { ifPresent, lstat } from "../base/files.ts";

/** The names in a folder; none when there is no such folder. */
export function namesIn(dir: string): string[] {
  return ifPresent(() => Array.from(Deno.readDirSync(dir), (entry) => entry.name)) ?? [];
}

/** What is in a folder of the working tree. One that the user may not open is closed to git and to `rm` as well. */
export function visibleIn(dir: string): Deno.DirEntry[] {
  return unless(Deno.errors.PermissionDenied, () => ifPresent(() => [...Deno.readDirSync(dir)])) ?? [];
}

/**
 * Whether something is there, or in a folder that is there, under a name that is not UTF-8. Deno lists such a name with
 * U+FFFD for its odd bytes, and has no way to open it.
 */
export function isUnopenable(path: string): boolean {
  const [spelled, folder, name] = /^(.*?)\/([^/]*\ufffd[^/]*)/s.exec(path) ?? [];
  return !!spelled && !lstat(spelled) && visibleIn(folder || "/").some((entry) => entry.name === name);
}
