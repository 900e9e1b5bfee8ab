import { ifVisible, lstat } from "../../base/files.ts";
import { shellWords } from "../../base/quote.ts";
import { cliCommand, LAUNCHER } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";

/** Whether a program is on PATH for good. Under `npx`, `node_modules` is there only while this command runs. */
export function isOnPath(program: string): boolean {
  const isWindows = Deno.build.os === "windows";
  const folders = (Deno.env.get("PATH") ?? "").split(isWindows ? ";" : ":");
  const names = isWindows ? [`${program}.exe`, `${program}.cmd`] : [program];
  return folders.filter((dir) => dir && !dir.includes("node_modules"))
    .some((dir) => names.some((name) => ifVisible(() => Deno.lstatSync(`${dir}/${name}`))));
}

/** As `cliCommand`, but before `init` has left its launcher, a `gatekit` on PATH stands in for Deno's long line. */
export function shortCommand(project: Project, args: string[], cwd?: string): string {
  const isShorter = !lstat(`${project.store.dir}/${LAUNCHER}`) && isOnPath("gatekit");
  return isShorter ? shellWords(["gatekit", ...args]) : cliCommand(project, args, cwd);
}
