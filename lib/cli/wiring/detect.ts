import { lstat } from "../../base/files.ts";
import type { Host } from "../../hosts/host.ts";
import { defaultHost, loadHosts } from "../../hosts/registry.ts";
import type { Project } from "../../ledger/project.ts";
import { isOnPath } from "./on_path.ts";
import { mentionsGatekit, settingsPaths } from "./settings_files.ts";

/** The hosts that the project or this machine shows signs of. With no sign of any, the default one. */
export async function hostsInUse({ root, home }: Project): Promise<Host[]> {
  const used = (await loadHosts()).filter((host) =>
    host.programs.some(isOnPath) || settingsPaths(root, host).some(mentionsGatekit) ||
    host.wiring.signs.some((name) => lstat(`${root}/${name}`) || (home && lstat(`${home}/${name}`)))
  );
  return used.length ? loadHosts(used.map(({ id, partOf }) => partOf ?? id)) : [defaultHost];
}
