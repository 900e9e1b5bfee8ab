import { unless } from "../base/errors.ts";
import { ifPresent } from "../base/files.ts";

/** The names in a folder; none when there is no such folder. */
export function namesIn(dir: string): string[] {
  return ifPresent(() => Array.from(Deno.readDirSync(dir), (entry) => entry.name)) ?? [];
}

/** What is in a folder of the working tree. One that the user may not open is closed to git and to `rm` as well. */
export function visibleIn(dir: string): Deno.DirEntry[] {
  return unless(Deno.errors.PermissionDenied, () => ifPresent(() => [...Deno.readDirSync(dir)])) ?? [];
}
