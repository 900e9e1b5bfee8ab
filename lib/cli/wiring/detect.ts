import { ifVisible, lstat } from "../../base/files.ts";
import type { Host } from "../../hosts/host.ts";
import { loadHosts } from "../../hosts/registry.ts";
import type { Project } from "../../ledger/project.ts";

/** Whether a program is on PATH for good. Under `npx`, `node_modules` is there only while this command runs. */
export function isOnPath(program: string): boolean {
  const isWindows = Deno.build.os === "windows";
  const folders = (Deno.env.get("PATH") ?? "").split(isWindows ? ";" : ":");
  const names = isWindows ? [`${program}.exe`, `${program}.cmd`] : [program];
  return folders.filter((dir) => dir && !dir.includes("node_modules"))
    .some((dir) => names.some((name) => ifVisible(() => Deno.lstatSync(`${dir}/${name}`))));
}

/** The hosts that the project or this machine shows signs of. With no sign of any, Claude Code. */
export async function hostsInUse({ root, home }: Project): Promise<Host[]> {
  const used = (await loadHosts()).filter(({ wiring: { signs } }) =>
    signs.programs.some(isOnPath) ||
    signs.files.some((name) => lstat(`${root}/${name}`) || (home && lstat(`${home}/${name}`)))
  );
  return loadHosts(used.length ? used.map(({ id, partOf }) => partOf ?? id) : ["claude"]);
}
