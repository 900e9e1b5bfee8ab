import { lstat } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import { cliWords, LAUNCHER } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { quoted } from "./hook_command.ts";
import { JsonFile } from "./json_file.ts";

/** It goes into a committed file, so the paths of this machine stay in the launcher. */
const TASK = ".gatekit/gatekit approve";
const MANIFESTS = { "deno.json": "tasks", "deno.jsonc": "tasks", "package.json": "scripts" };

/** Leaves the script that starts the CLI in `.gatekit/`. Gives whether it had to be written. */
export function writeLauncher({ store }: Project): boolean {
  const [deno, ...args] = cliWords();
  const script = Deno.build.os === "windows"
    ? `@${[deno, ...args].map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`
    : `#!/bin/sh\ndeno=${quoted(deno)}\n[ -x "$deno" ] || deno=deno\nexec "$deno" ${quoted(...args)} "$@"\n`;
  if (lstat(store.path(LAUNCHER)) && Deno.readTextFileSync(store.path(LAUNCHER)) === script) return false;
  store.writeBytes(LAUNCHER, new TextEncoder().encode(script), { mode: 0o700 });
  return true;
}

function manifestOf({ root }: Project): { file: JsonFile; key: string } | undefined {
  const [name, key] = Object.entries(MANIFESTS).find(([name]) => lstat(resolvePath(root, name))) ?? [];
  return name && key ? { file: new JsonFile(resolvePath(root, name)), key } : undefined;
}

/**
 * Adds an `approve` task to the project's manifest, in memory, unless that name is taken. `words` run it on this
 * machine. Throws when the manifest cannot be parsed.
 */
export function planApproveTask(project: Project): { file: JsonFile; words?: string[] } | undefined {
  const { file, key } = manifestOf(project) ?? {};
  if (!file || !key) return undefined;
  if (file.get([key, "approve"]) === undefined) file.set([key, "approve"], TASK);
  if (file.get([key, "approve"]) !== TASK) return { file };
  // Under `npx deno`, Deno is on PATH only for as long as this command runs.
  const folders = Deno.env.get("PATH")?.split(Deno.build.os === "windows" ? ";" : ":") ?? [];
  const hasDeno = folders.some((dir) =>
    !dir.includes("node_modules") && (lstat(`${dir}/deno`) || lstat(`${dir}/deno.exe`))
  );
  if (hasDeno) return { file, words: ["deno", "task", "approve"] };
  return key === "scripts" ? { file, words: ["npm", "run", "approve"] } : { file };
}

/** Takes that task out again, in memory. */
export function planTaskRemoval(project: Project, created: (file: JsonFile) => string[][]): JsonFile | undefined {
  const { file, key } = manifestOf(project) ?? {};
  if (!file || !key || file.get([key, "approve"]) !== TASK) return undefined;
  file.remove([key, "approve"]);
  file.prune(created(file));
  return file;
}
