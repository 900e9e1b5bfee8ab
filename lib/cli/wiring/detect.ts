import { lstat } from "../../base/files.ts";
import type { Host } from "../../hosts/host.ts";
import { loadHosts } from "../../hosts/registry.ts";
import type { Project } from "../../ledger/project.ts";
import { isOnPath } from "./on_path.ts";

/** The hosts that the project or this machine shows signs of. With no sign of any, Claude Code. */
export async function hostsInUse({ root, home }: Project): Promise<Host[]> {
  const used = (await loadHosts()).filter(({ wiring: { signs } }) =>
    signs.programs.some(isOnPath) ||
    signs.files.some((name) => lstat(`${root}/${name}`) || (home && lstat(`${home}/${name}`)))
  );
  return loadHosts(used.length ? used.map(({ id, partOf }) => partOf ?? id) : ["claude"]);
}
