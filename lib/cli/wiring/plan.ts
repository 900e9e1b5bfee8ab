import { resolvePath } from "../../base/path.ts";
import { Repo } from "../../git/repo.ts";
import type { Host } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import { type HookLaunch, shellFor } from "./hook_command.ts";
import { isShared, isStrict, mentions, unwire, wire } from "./host_settings.ts";
import { JsonFile } from "./json_file.ts";
import { settingsPaths, userSettingsPath, whyIgnored } from "./settings_files.ts";
import { hasByteOrderMark, refusal } from "./user_file.ts";

/** What the person asked for. Undefined `strict` keeps what is there. */
export type WiringChoice = Omit<HookLaunch, "strict" | "origin"> & {
  origin: "local" | "shared" | "user";
  strict?: boolean;
};

/** A host's settings, edited in memory. */
export interface WiringPlan {
  host: Host;
  files: JsonFile[];
  /** The file that holds the entries. */
  wired: JsonFile;
  launch: HookLaunch;
}

/** Works out the edits after which there is exactly one set of entries. Throws for a file that cannot be parsed. */
export function planWiring(project: Project, host: Host, choice: WiringChoice): WiringPlan {
  const paths = choice.origin === "user" ? [userSettingsPath(project, host)!] : settingsPaths(project.root, host);
  const files = [...new Set(paths)].map((path) => new JsonFile(path));
  const [local, shared = local] = files;
  const strict = choice.strict ?? files.some(isStrict);
  const launch: HookLaunch = { ...choice, strict, npm: choice.npm || mentions(shared, "--hook-only") };
  // A teammate's `init` leaves the team's committed wiring alone, and adds none beside it if their shell can run it.
  const isTeams = choice.origin === "local" && isShared(shared);
  const isForOtherShell = !mentions(shared, shellFor(host, choice) === "posix" ? "command -v" : "$LASTEXITCODE");
  const keepsShared = isTeams && (local === shared || !isForOtherShell);
  if (keepsShared) launch.origin = "shared";
  else if (choice.origin === "local" && repoOf(project)?.isTracked(local.path)) launch.origin = "tracked";

  const wired = launch.origin === "shared" ? shared : local;
  const fault = whyIgnored(host, wired.path);
  if (fault) throw refusal(wired.path, fault);
  for (const other of files) if (other !== wired && !(isTeams && other === shared)) unwire(other, host);
  if (!keepsShared) wire(wired, host, launch);
  wired.mustSave = hasByteOrderMark(wired.path);
  return { host, files, wired, launch };
}

/** What to tell the person where `missesSubfolders` holds. */
export const SUBFOLDER_GAP =
  "On Windows it loads only the hooks of the folder that it starts in. Run `init` in each such folder, or `init --user`.";

/** Whether a session that starts in a subfolder goes without the root's local wiring only because this is Windows. */
export function missesSubfolders(
  { wiring }: Host,
  { windows, origin }: Pick<WiringChoice, "windows" | "origin">,
): boolean {
  return windows && origin !== "user" && Boolean(wiring.localFromMainTree);
}

/** Local wiring for sessions that start in one subfolder. */
export function planSubfolder(project: Project, { host, launch }: WiringPlan, folder: string): WiringPlan {
  const wired = new JsonFile(settingsPaths(resolvePath(project.root, folder), host)[0]);
  const local: HookLaunch = { ...launch, origin: repoOf(project)?.isTracked(wired.path) ? "tracked" : "local" };
  wire(wired, host, local);
  return { host, files: [wired], wired, launch: local };
}

function repoOf({ git, home }: Project): Repo | undefined {
  return git && new Repo(git, { home });
}
