import { ifPresent, lstat, readText } from "../../base/files.ts";
import { parseOrNothing } from "../../base/json.ts";
import { resolvePath } from "../../base/path.ts";
import { mainTreeOf } from "../../git/locate.ts";
import type { Host, Wiring } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import { readUserFile } from "./user_file.ts";

/** The paths of a host's local and shared settings in a working tree. They may be one file. */
export function settingsPaths(root: string, { wiring: { files } }: Host): [local: string, shared: string] {
  const [local, shared, legacy] = [files.local, files.shared, files.legacy ?? files.local].map((name) =>
    resolvePath(root, name)
  );
  return !lstat(local) && legacy !== local && lstat(legacy) ? [legacy, legacy] : [local, shared];
}

/** The settings that a host reads in one of the project's working trees. */
export function loadedPaths({ git }: Project, root: string, host: Host): [local: string, shared: string] {
  const [local, shared] = settingsPaths(root, host);
  const main = git && host.wiring.localFromMainTree && Deno.build.os !== "windows" && mainTreeOf(git);
  return [main && ![local, shared].some(mentionsGatekit) ? settingsPaths(main, host)[0] : local, shared];
}

/** The path of a host's user-level settings, when the home folder is known. */
export function userSettingsPath({ home }: Project, { wiring }: Host): string | undefined {
  return movedSettingsPath(wiring) ?? (home && resolvePath(home, wiring.files.user));
}

/** That path, if a variable has moved the host's folder. */
export function movedSettingsPath({ movedBy, files }: Wiring): string | undefined {
  const folder = movedBy && Deno.env.get(movedBy.variable);
  return folder
    ? resolvePath(resolvePath(Deno.cwd(), folder), files.user.slice(movedBy!.folder.length + 1))
    : undefined;
}

/** Each place where `init --user` may have wired a host: where its settings are now, and where they usually are. */
export function userSettingsPaths({ home }: Project, { wiring }: Host): string[] {
  return [movedSettingsPath(wiring), home && resolvePath(home, wiring.files.user)].filter((path) => path !== undefined);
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
