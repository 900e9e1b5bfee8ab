import type { Host } from "../../hosts/host.ts";
import type { Project } from "../../ledger/project.ts";
import type { Report } from "../report/lines.ts";
import { shellFor } from "./hook_command.ts";
import { JsonFile } from "./json_file.ts";
import type { WiringPlan } from "./plan.ts";
import { settingsPaths, userSettingsPath } from "./settings_files.ts";
import { posix, powershell } from "./shells.ts";

const ARGUMENTS = "status --line";

function isOwn(setting: unknown): boolean {
  return new RegExp(`gatekit(\\.cmd)?'? ${ARGUMENTS}( 2>&1 \\|\\| true)?"`).test(JSON.stringify(setting) ?? "");
}

/**
 * Puts gatekit's status line into the person's own settings, or brings one that is there up to date. Gives those
 * settings as local wiring where the rest is shared, since they then need keeping out of commits too.
 */
export async function planStatusLines(
  project: Project,
  plans: WiringPlan[],
  isWanted: boolean,
  report: Report,
): Promise<WiringPlan[]> {
  const able = plans.filter(({ host }) => host.wiring.statusLine);
  if (isWanted && !able.length) report.add("note", "status line", "None of these hosts has a status line.");
  for (const plan of able) {
    const obstacle = await report.attempt("note", "status line", () => setStatusLine(project, plan, isWanted));
    if (obstacle) report.add("note", "status line", obstacle);
  }
  return able.filter(({ host, files, launch }) =>
    launch.origin === "shared" && isOwn(files[0].get([host.wiring.statusLine!]))
  )
    .map((plan) => ({ ...plan, wired: plan.files[0], launch: { ...plan.launch, origin: "local" } }));
}

/** Gives why it cannot be set. A host shows only one, so the person's own is not displaced. */
function setStatusLine(
  project: Project,
  { host, files, launch }: WiringPlan,
  isWanted: boolean,
): string | undefined {
  const key = host.wiring.statusLine!, [file] = files;
  if (!isWanted && !isOwn(file.get([key]))) return undefined;
  const launcher = project.store.path("gatekit");
  // A host shows nothing of a command that fails, and the launcher's failure says that gatekit is not guarding.
  const command = shellFor(host, launch) === "powershell"
    ? `& ${powershell.quote(`${launcher}.cmd`)} ${ARGUMENTS}`
    : `${posix.quote(launcher)} ${ARGUMENTS} 2>&1 || true`;
  if (launch.origin === "tracked") return `git tracks ${file.path}, so set its "${key}" to \`${command}\` elsewhere.`;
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
