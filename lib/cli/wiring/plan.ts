import { relativeTo } from "../../base/path.ts";
import { Repo } from "../../git/repo.ts";
import type { Host } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import type { HookLaunch } from "./hook_command.ts";
import { isShared, isStrict, unwire, wire } from "./host_settings.ts";
import { JsonFile } from "./json_file.ts";
import { settingsPaths, userSettingsPath, whyIgnored } from "./settings_files.ts";
import { hasByteOrderMark, readUserFile, refusal, type UserFileEdit } from "./user_file.ts";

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
  const launch: HookLaunch = { ...choice, strict: choice.strict ?? files.some(isStrict) };
  // A teammate's `init` leaves the team's committed wiring alone, and adds none beside it.
  const keepsShared = choice.origin === "local" && isShared(shared);
  if (keepsShared) launch.origin = "shared";
  else if (choice.origin === "local" && repoOf(project)?.isTracked(local.path)) launch.origin = "tracked";

  const wired = launch.origin === "shared" ? shared : local;
  const fault = whyIgnored(host, wired.path);
  if (fault) throw refusal(wired.path, fault);
  for (const other of files) if (other !== wired) unwire(other, host);
  if (!keepsShared) wire(wired, host, launch);
  wired.mustSave = hasByteOrderMark(wired.path);
  return { host, files, wired, launch };
}

function repoOf({ git, home }: Project): Repo | undefined {
  return git && new Repo(git, { home });
}

/** The change to `.git/info/exclude` that keeps local wiring out of commits, and lets shared wiring in. */
export function planExclusions(project: Project, plans: WiringPlan[]): UserFileEdit[] {
  const repo = repoOf(project);
  if (!repo) return [];
  const path = `${repo.commonDir}/info/exclude`;
  const before = readUserFile(path);
  let after = before ?? "";
  for (const { wired, launch: { origin } } of plans) {
    const line = `/${relativeTo(project.root, wired.path)}`;
    const lines = after.split("\n");
    if (origin === "shared") after = lines.filter((other) => other !== line).join("\n");
    if (origin === "local" && !repo.isIgnored(wired.path) && !lines.includes(line)) {
      after = `${after.replace(/[^\n]$/, "$&\n")}${line}\n`;
    }
  }
  return after === (before ?? "") ? [] : [{ path, before, after }];
}
