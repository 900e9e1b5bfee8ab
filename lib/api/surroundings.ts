import { resolvePath } from "../base/path.ts";
import { openProject, type Project } from "../ledger/project.ts";

/** An environment variable, if this process may read it without asking. */
export function environmentVariable(name: string): string | undefined {
  return Deno.permissions.querySync({ name: "env", variable: name }).state === "granted"
    ? Deno.env.get(name)
    : undefined;
}

/** A directory that a caller gave, or the current one. */
export function absolute(dir?: string): string {
  return resolvePath(Deno.cwd(), dir ?? Deno.cwd());
}

/** The user's home and temporary folders, as far as this process may know them. */
export function folders(): { home?: string; tmp?: string } {
  return {
    home: environmentVariable("HOME") ?? environmentVariable("USERPROFILE"),
    tmp: environmentVariable("TMPDIR") ?? environmentVariable("TEMP"),
  };
}

/** The project around a directory that a caller gave. */
export function projectAt(dir: string | undefined, { readOnly }: { readOnly: boolean }): Project {
  return openProject(absolute(dir), { ...folders(), readOnly });
}
