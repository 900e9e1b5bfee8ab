// A team's own hook script is the project's code, so the CLI never imports it. It runs it with the right to read alone.
import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import type { Gate } from "../../engine/gate.ts";
import { isolationFlags, ownCopy, ownUrl } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { runDeno } from "./run_deno.ts";

/** Flags under which an entry script finds this gatekit or that copy, and may import packages of its own. */
export function entryFlags(copy: string | undefined = ownCopy()): string[] {
  if (copy) return ["--config", `${copy}/deno.json`, "--node-modules-dir=none"];
  const flags = isolationFlags();
  return flags.includes("--frozen") ? flags.with(-1, "--no-lock") : [...flags, ...importingGatekit(ownUrl("mod.ts"))];
}

/** Flags that let a script import `@gatekit/gatekit` from `target` with no `deno.json`. */
export function importingGatekit(target: string): string[] {
  return ["--import-map", `data:application/json,${JSON.stringify({ imports: { "@gatekit/gatekit": target } })}`];
}

/** The script's own gates, as far as a policy needs to know them. They judge nothing here. */
export async function entryGates({ root }: Project, entry: string): Promise<Gate[]> {
  const next = `${entry} must call runHook({ gates }) from @gatekit/gatekit.`;
  const args = ["run", "--quiet", "--no-prompt", "--allow-read", ...entryFlags(), `./${entry}`, "--describe"];
  const output = await runDeno(args, next, root);
  try {
    return (JSON.parse(output) as Gate[]).map((gate) => ({ ...gate, check: () => [] }));
  } catch {
    throw new GatekitError(`${entry} printed something other than gatekit's answer.`, next);
  }
}

/** Checks the script that `init --entry` names, and gives it and the project's files that it imports, from the root. */
export async function entryFiles(project: Project, path: string): Promise<[entry: string, ...imports: string[]]> {
  const { root } = project;
  if (!lstat(path) || !isWithin(root, path)) {
    throw new GatekitError(`${path} is not a file in this project.`, "Give the path of a script that calls runHook.");
  }
  const entry = relativeTo(root, path);
  await entryGates(project, entry);
  const graph = JSON.parse(
    await runDeno(["info", "--json", ...entryFlags(), `./${entry}`], "Correct the script.", root),
  );
  const files: string[] = graph.modules.flatMap(({ local }: { local?: string }) =>
    local ? resolvePath(root, local) : []
  );
  const imports = files.filter((file) => file !== path && isWithin(root, file) && !file.includes("/node_modules/"));
  return [entry, ...imports.map((file) => relativeTo(root, file))];
}
