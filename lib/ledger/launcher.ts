import { GatekitError, unless } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";
import { shellWords } from "../base/quote.ts";
import { mainTreeOf } from "../git/locate.ts";
import { readInstall } from "./install.ts";
import { personalProject, type Project } from "./project.ts";

/** The name in `.gatekit/` of the script that starts the CLI. */
export const LAUNCHER: string = Deno.build.os === "windows" ? "gatekit.cmd" : "gatekit";

/** Flags for a copy of gatekit that has no `deno.json` on disk. The last keeps unused modules from loading. */
export const NO_CONFIG: readonly string[] = ["--no-config", "--no-lock", "--unstable-lazy-dynamic-imports"];

/** A packed copy of gatekit has `.js` files. */
function fromHere(name: string): string {
  return `../../${name.replace(/\.ts$/, import.meta.url.slice(import.meta.url.lastIndexOf(".")))}`;
}

/** The URL of one of gatekit's own files, such as `hooks/dispatch.ts`. */
export function ownUrl(name: string): string {
  return new URL(fromHere(name), import.meta.url).href;
}

/** Its path when gatekit is on disk, and otherwise its URL. */
export function ownFile(name: string): string {
  return import.meta.dirname ? resolvePath(import.meta.dirname, fromHere(name)) : ownUrl(name);
}

/** The file that marks a folder as a copy that `init` made, and lists what it holds. */
export const COPY_RECORD = "copy.json";

/** The folder of the running gatekit, if that is such a copy. */
export function ownCopy(): string | undefined {
  return import.meta.dirname && lstat(ownFile(COPY_RECORD)) ? ownFile("") : undefined;
}

/** Flags that keep Deno from taking up the project's own `deno.json`, `package.json` and lock file. */
export function isolationFlags(): string[] {
  const config = ownFile("deno.json");
  if (!import.meta.dirname) return [...NO_CONFIG];
  // A packed copy has no `deno.json`, and its dependencies are beside it in `node_modules`.
  return lstat(config) ? ["--config", config, "--frozen"] : [...NO_CONFIG, "--node-modules-dir=manual"];
}

/** The words that start the CLI from any directory on this machine. */
export function cliWords(): string[] {
  const deno = resolvePath(Deno.execPath(), Deno.execPath());
  return [deno, "run", "--quiet", "-A", ...isolationFlags(), ownFile("lib/cli/main.ts")];
}

/** The command line that really runs `gatekit ...args` in this project, for someone who is in `cwd`. */
export function cliCommand(project: Project, args: string[], cwd: string = project.root): string {
  const launcher = launcherIn(project.store.dir);
  if (!launcher) {
    // A linked worktree can be guarded by the main one's wiring, with no init of its own.
    const main = project.git && mainTreeOf(project.git);
    const other = launcherIn(main && `${main}/.gatekit`) ?? launcherIn(personalProject(project)?.store.dir);
    return shellWords([...other ? [other] : cliWords(), ...args]);
  }
  const task = args[0] === "approve" && cwd === project.root ? approveTaskOf(project) : undefined;
  if (!task) return shellWords([cwd === project.root ? `.gatekit/${LAUNCHER}` : launcher, ...args]);
  const separator = task[0] === "npm" && args.some((word) => word.startsWith("-")) ? ["--"] : [];
  return shellWords([...task, ...separator, ...args.slice(1)]);
}

/** A message must not fail over a record that a newer gatekit wrote. The launcher works too. */
function approveTaskOf(project: Project): string[] | undefined {
  return unless(GatekitError, () => readInstall(project))?.approveTask;
}

function launcherIn(state: string | undefined): string | undefined {
  const path = `${state}/${LAUNCHER}`;
  return state && lstat(path)?.isFile && !lstat(state)?.isSymlink ? path : undefined;
}
