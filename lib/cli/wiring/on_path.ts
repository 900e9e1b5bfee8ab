import { infoOf, lstat } from "../../base/files.ts";
import { shellWords } from "../../base/quote.ts";
import { cliCommand, LAUNCHER } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";

const isVisible = (path: string) => infoOf(path) !== undefined;

/** Whether a program is on PATH for good. Under `npx`, `node_modules` is there only while this command runs. */
export function isOnPath(program: string): boolean {
  const isWindows = Deno.build.os === "windows";
  const folders = (Deno.env.get("PATH") ?? "").split(isWindows ? ";" : ":");
  const names = isWindows ? [`${program}.exe`, `${program}.cmd`] : [program];
  return folders.filter((dir) => dir && !dir.includes("node_modules"))
    .some((dir) => names.some((name) => isVisible(`${dir}/${name}`)));
}

/** Git Bash, on a Windows that has it: where a variable says, or beside `git`. A `bash` on PATH may be WSL's. */
export function gitBash(): string | undefined {
  if (Deno.build.os !== "windows") return undefined;
  const beside = (Deno.env.get("PATH") ?? "").split(";").filter((dir) => dir && isVisible(`${dir}/git.exe`))
    .flatMap((dir) => [`${dir}/../bin/bash.exe`, `${dir}/../../bin/bash.exe`]);
  return [Deno.env.get("CLAUDE_CODE_GIT_BASH_PATH") ?? "", ...beside].find(isVisible);
}

/** As `cliCommand`, but before `init` has left its launcher, a `gatekit` on PATH stands in for Deno's long line. */
export function shortCommand(project: Project, args: string[], cwd?: string): string {
  const isShorter = !lstat(`${project.store.dir}/${LAUNCHER}`) && isOnPath("gatekit");
  return isShorter ? shellWords(["gatekit", ...args]) : cliCommand(project, args, cwd);
}
