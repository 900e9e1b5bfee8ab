import { lstat } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import type { Project } from "../../ledger/project.ts";
import { isOnPath } from "./on_path.ts";
import { JsonFile } from "./json_file.ts";

/** It goes into a committed file, so the paths of this machine stay in the launcher. */
const TASK = ".gatekit/gatekit approve";
const MANIFESTS = { "deno.json": "tasks", "deno.jsonc": "tasks", "package.json": "scripts" };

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
  if (isOnPath("deno")) return { file, words: ["deno", "task", "approve"] };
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
