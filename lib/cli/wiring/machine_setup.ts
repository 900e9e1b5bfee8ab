// The part of an install that is this machine's and gatekit's own, as against the hosts' settings.
import { messageOf } from "../../base/errors.ts";
import { dirname, relativeTo } from "../../base/path.ts";
import { type Install, readInstall, writeInstall } from "../../ledger/install.ts";
import type { Project } from "../../ledger/project.ts";
import type { Report } from "../report/lines.ts";
import { writeIfChanged } from "./changes.ts";
import { hookScripts } from "./hook_command.ts";
import type { JsonFile } from "./json_file.ts";
import { type PlannedRuntime, type Runtime, runtimeInPlace } from "./runtime.ts";

/** Where no copy can be kept, as under a read-only home folder, the hook runs this gatekit where it is. */
export async function prepared(runtime: PlannedRuntime, report: Report): Promise<Runtime> {
  try {
    await runtime.prepare();
    return runtime;
  } catch (error) {
    if (!runtime.copy || !/os error/.test(messageOf(error))) throw error;
    const why = `No copy of gatekit can be kept in ${dirname(runtime.copy)}: ${messageOf(error)}.`;
    report.add("note", "copy", `${why} The hook stops if this one is moved. GATEKIT_DATA_HOME names another place.`);
    return prepared(await runtimeInPlace(), report);
  }
}

/** Leaves the scripts that committed wiring starts. */
export function writeHookScripts({ store }: Project, runtime: Runtime, entry?: string): void {
  for (const [name, text] of Object.entries(hookScripts(runtime, entry))) writeIfChanged(store, name, text);
}

/** Records what `init` set up, with the keys that it had to create in these files. */
export function recordInstall(project: Project, files: JsonFile[], facts: Omit<Install, "created">): void {
  const before = readInstall(project);
  const created = { ...before?.created };
  for (const file of files.filter((file) => file.created.length)) {
    const name = relativeTo(project.root, file.path);
    created[name] = [...new Map([...created[name] ?? [], ...file.created].map((path) => [`${path}`, path])).values()];
  }
  const after = { ...facts, created };
  if (JSON.stringify(after) !== JSON.stringify(before)) writeInstall(project, after);
}
