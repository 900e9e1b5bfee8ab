import { lstat } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import { packageManagerOf } from "../../contract/package_manager.ts";
import type { Project } from "../../ledger/project.ts";
import { isOnPath } from "./on_path.ts";
import { JsonFile } from "./json_file.ts";

/**
 * It goes into a committed file, so the paths of this machine stay in the launcher, which a teammate may not have.
 * The launcher comes last, to take the task's arguments. The shells of Deno, Yarn and Bun have no `if`,
 * and Deno's `test` has no `-x`.
 */
const TASK =
  "test ! -f .gatekit/gatekit && echo 'Nothing to approve: run gatekit init first.' || .gatekit/gatekit approve";
/** What version 0.1.0 wrote. */
const BARE_TASK = ".gatekit/gatekit approve";
const isOwn = (task: unknown) => task === TASK || task === BARE_TASK;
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
  const present = file.get([key, "approve"]);
  if (present !== undefined && !isOwn(present)) return { file };
  file.set([key, "approve"], TASK);
  if (key === "scripts") return { file, words: [packageManagerOf(project.root), "run", "approve"] };
  return isOnPath("deno") ? { file, words: ["deno", "task", "approve"] } : { file };
}

/** Takes that task out again, in memory. */
export function planTaskRemoval(project: Project, created: (file: JsonFile) => string[][]): JsonFile | undefined {
  const { file, key } = manifestOf(project) ?? {};
  if (!file || !key || !isOwn(file.get([key, "approve"]))) return undefined;
  file.remove([key, "approve"]);
  file.prune(created(file));
  return file;
}
