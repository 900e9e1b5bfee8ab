import type { Host } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import { hookCommand } from "./hook_command.ts";
import { JsonFile } from "./json_file.ts";
import type { WiringPlan } from "./plan.ts";
import { settingsPaths, userSettingsPath } from "./settings_files.ts";
import { posix, powershell } from "./shells.ts";

const ARGUMENTS = "status --line";

function isOwn(setting: unknown): boolean {
  return new RegExp(`gatekit(\\.cmd)?'? ${ARGUMENTS}( 2>&1 \\|\\| true)?"`).test(JSON.stringify(setting) ?? "");
}

/**
 * Puts gatekit's status line into the person's own settings, or brings one that is there up to date. Gives a note
 * in its place if they have another, since a host shows only one.
 */
export function planStatusLine(
  project: Project,
  { host, files, launch }: WiringPlan,
  isWanted: boolean,
): string | undefined {
  const key = host.wiring.statusLine, [file] = files;
  if (!key || !(isWanted || isOwn(file.get([key])))) return undefined;
  const launcher = project.store.path("gatekit");
  // A host shows nothing of a command that fails, and the launcher's failure says that gatekit is not guarding.
  const command = hookCommand(host, host.wiring.events[0], launch).shell === "powershell"
    ? `& ${powershell.quote(`${launcher}.cmd`)} ${ARGUMENTS}`
    : `${posix.quote(launcher)} ${ARGUMENTS} 2>&1 || true`;
  const paths = [file.path, ...settingsPaths(project.root, host), userSettingsPath(project, host)];
  const taken = paths.find((path) => {
    const setting = path && new JsonFile(path).get([key]);
    return setting && !isOwn(setting);
  });
  if (taken && !isOwn(file.get([key]))) {
    return `${taken} has a status line already, which is kept. To show gatekit's too, have it run \`${command}\`.`;
  }
  if (file.get([key, "command"]) !== command) file.set([key], { type: "command", command });
}

/** Takes it out again. */
export function removeStatusLine(file: JsonFile, { wiring: { statusLine: key } }: Host): void {
  if (!key || !isOwn(file.get([key]))) return;
  file.remove([key]);
  file.prune([[]]);
}
