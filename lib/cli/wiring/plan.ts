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

function repoOf({ git, home }: Project): Repo | undefined {
  return git && new Repo(git, { home });
}
