import { lstat, visibleIn } from "../base/files.ts";

/**
 * Whether something is there, or in a folder that is there, under a name that is not UTF-8. Deno lists such a name with
 * U+FFFD for its odd bytes, and has no way to open it.
 */
export function isUnopenable(path: string): boolean {
  const [spelled, folder, name] = /^(.*?)\/([^/]*\ufffd[^/]*)/s.exec(path) ?? [];
  return !!spelled && !lstat(spelled) && visibleIn(folder || "/").some((entry) => entry.name === name);
}
