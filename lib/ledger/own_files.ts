import { ifPresent } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";
import { settingsNames } from "../hosts/registry.ts";
import { readInstall } from "./install.ts";
import { ownFile } from "./launcher.ts";
import { personalProject, type Project } from "./project.ts";

/** The settings files through which a host could run the hook for this project, whether or not they exist. */
export async function settingsFiles({ root, home }: Project): Promise<string[]> {
  const names = await settingsNames();
  const personal = home ? names.home.map((name) => resolvePath(home, name)) : [];
  return [...names.project.map((name) => resolvePath(root, name)), ...personal];
}

/** The folders that hold this project's state and approvals. */
export function stateFolders(project: Project): string[] {
  const { store, root, git } = project;
  const folders = [
    store.dir,
    resolvePath(root, ".gatekit"),
    git && `${git.commonDir}/gatekit`,
    personalProject(project)?.store.dir,
  ];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}

/** The team's own hook script, if `init --entry` installed one. */
export function entryScript(project: Project): string | undefined {
  const entry = readInstall(project)?.entry;
  // A clone with the team's shared wiring has no record, but its hook was started with `--contract`.
  const running = Deno.args.includes("--contract") && Deno.mainModule.startsWith("file:")
    ? new URL(Deno.mainModule)
    : undefined;
  const path = entry ?? (running && decodeURIComponent(running.pathname).replace(/^\/(?=[A-Za-z]:)/, ""));
  return path && resolvePath(project.root, path);
}

/** What the hook runs: Deno, gatekit's code when it is on disk, and the team's entry script. */
export function programFiles(project: Project): string[] {
  const own = import.meta.dirname ? ["hooks", "lib", "mod.ts", "deno.json", "deno.lock"].map(ownFile) : [];
  const imported = readInstall(project)?.entryImports?.map((file) => resolvePath(project.root, file)) ?? [];
  const paths = [Deno.execPath(), ...own, entryScript(project), ...imported].filter((path) => path !== undefined);
  return paths.map((path) => resolvePath(path, ifPresent(() => Deno.realPathSync(path)) ?? path));
}

/** The single files whose change would weaken a guard: the hosts' settings, the entry script and git's own hooks. */
export async function protectedFiles(project: Project): Promise<string[]> {
  const gitHooks = project.git
    ? ["pre-commit", "commit-msg", "pre-push"].map((name) => `${project.git!.commonDir}/hooks/${name}`)
    : [];
  return [...await settingsFiles(project), ...gitHooks, entryScript(project)].filter((path) => path !== undefined);
}
