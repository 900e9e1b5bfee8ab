import { GatekitError, unless } from "../base/errors.ts";
import { realPath } from "../base/files.ts";
import { dirname, resolvePath } from "../base/path.ts";
import { settingsNames } from "../hosts/registry.ts";
import { type Install, readInstall } from "./install.ts";
import { ownCopy, ownFile } from "./launcher.ts";
import { personalProject, type Project } from "./project.ts";

/** The settings files through which a host could run the hook for this project, whether or not they exist. */
export async function settingsFiles(project: Project): Promise<string[]> {
  const names = await settingsNames(), { root, home } = project;
  // The hook cannot read the variables that move them, so `init` has noted where they are.
  const moved = installsFor(project).flatMap(({ movedSettings = [] }) => movedSettings);
  const personal = home ? names.home.map((name) => resolvePath(home, name)) : [];
  return [...names.project.map((name) => resolvePath(root, name)), ...personal, ...moved];
}

/** What `init` has set up for this project and for the user. */
function installsFor(project: Project): Install[] {
  // A newer gatekit may have written the user's record, which must not stop every project.
  const personal = personalProject(project, true);
  return [readInstall(project), personal && unless(GatekitError, () => readInstall(personal))].filter((one) => !!one);
}

/** The folders that hold this project's state and approvals. */
export function stateFolders(project: Project): string[] {
  const { store, root, git } = project, personal = personalProject(project)?.store.dir;
  const folders = [
    store.dir,
    resolvePath(root, ".gatekit"),
    git && `${git.commonDir}/gatekit`,
    // `~/.config` is often a link into a repository of dotfiles.
    ...personal ? [personal, realPath(personal)] : [],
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

/** What the hook runs: Deno, gatekit's code when it is on disk, the folder of its copies and their cache, and the team's entry script. */
export function programFiles(project: Project): string[] {
  const own = import.meta.dirname ? ["hooks", "lib", "mod.ts", "deno.json", "deno.lock"].map(ownFile) : [];
  const imported = readInstall(project)?.entryImports?.map((file) => resolvePath(project.root, file)) ?? [];
  const copies = [ownCopy(), ...installsFor(project).map(({ copy }) => copy)].map((copy) => copy && dirname(copy));
  const paths = [...copies, Deno.execPath(), ...own, entryScript(project), ...imported].filter((path) =>
    path !== undefined
  );
  return paths.map(realPath);
}

/** The single files whose change would weaken a guard: the hosts' settings, the entry script and git's own hooks. */
export async function protectedFiles(project: Project): Promise<string[]> {
  const gitHooks = project.git
    ? ["pre-commit", "commit-msg", "pre-push"].map((name) => `${project.git!.commonDir}/hooks/${name}`)
    : [];
  return [...await settingsFiles(project), ...gitHooks, entryScript(project)].filter((path) => path !== undefined);
}
