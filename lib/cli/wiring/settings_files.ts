import { ifPresent, lstat, readText } from "../../base/files.ts";
import { parseOrNothing } from "../../base/json.ts";
import { resolvePath } from "../../base/path.ts";
import type { Host } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import { readUserFile } from "./user_file.ts";

/** The paths of a host's local and shared settings in a working tree. They may be one file. */
export function settingsPaths(root: string, { wiring: { files } }: Host): [local: string, shared: string] {
  const [local, shared, legacy] = [files.local, files.shared, files.legacy ?? files.local].map((name) =>
    resolvePath(root, name)
  );
  return !lstat(local) && legacy !== local && lstat(legacy) ? [legacy, legacy] : [local, shared];
}

/** The path of a host's user-level settings, when the home folder is known. */
export function userSettingsPath({ home }: Project, { wiring }: Host): string | undefined {
  return home && resolvePath(home, wiring.files.user);
}

/** A file that holds nothing of gatekit's is none of its business, even when it cannot be parsed. */
export function mentionsGatekit(path: string | undefined): boolean {
  return Boolean(path && ifPresent(() => Deno.statSync(path))?.isFile && readText(path)?.includes(".gatekit"));
}

/** Why a host would pass over a settings file that gatekit can read, hooks and all. */
export function whyIgnored({ name, wiring }: Host, path: string): string | undefined {
  const text = wiring.strictJson && readUserFile(path)?.trim();
  if (text && !parseOrNothing(text)) return `it has a comment or a trailing comma, so ${name} ignores all of it`;
}
