import { ifPresent } from "../../base/files.ts";

/** The process group that `leader` leads, and those that its descendants have made, as `timeout` and browsers do. */
export function groupsBeneath(leader: number): number[] {
  const args = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="];
  const listing = Deno.build.os === "windows"
    ? undefined
    : ifPresent(() => new Deno.Command("ps", { args }).outputSync());
  const processes = new TextDecoder().decode(listing?.stdout).trim().split("\n").map((line) => {
    const [pid, parent, group] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, group };
  });
  const family = new Set([leader, ...processes.filter(({ group }) => group === leader).map(({ pid }) => pid)]);
  for (const member of family) for (const { pid, parent } of processes) if (parent === member) family.add(pid);
  const leaders = processes.filter(({ pid, group }) => pid === group && family.has(pid)).map(({ pid }) => pid);
  return [...new Set([leader, ...leaders])];
}

/** Signals every process of these groups. On Windows it ends each leader's tree. */
export function signalGroups(groups: number[], signal: "SIGTERM" | "SIGKILL"): void {
  for (const leader of groups) {
    try {
      if (Deno.build.os !== "windows") Deno.kill(-leader, signal);
      else new Deno.Command("taskkill", { args: ["/pid", `${leader}`, "/t", "/f"] }).outputSync();
    } catch (error) {
      // The group is gone. macOS refuses a signal to one that holds only dead processes.
      if (!(error instanceof Deno.errors.NotFound || error instanceof Deno.errors.PermissionDenied)) throw error;
    }
  }
}
