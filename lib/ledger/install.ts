import { ifVisible } from "../base/files.ts";
import type { Project } from "./project.ts";
import type { Format } from "./store.ts";

/** What `init` set up in a project. */
export interface Install {
  /** The words that run the project's `approve` task, when it has one of gatekit's. */
  approveTask?: string[];
  /** The team's own entry script, relative to the root. */
  entry?: string;
  /** The project's files that it imports. */
  entryImports?: string[];
  /** The folder of the copy of gatekit that the hook runs. 0.1.0 made none. */
  copy?: string;
  /** The hosts' user-level settings files, where a variable has moved them from their usual place. */
  movedSettings?: string[];
  /** Folders of the project that have local wiring of their own, relative to the root. */
  subfolders?: string[];
  /** By file: the keys that `init` had to create, so that `uninstall` can take them out again. `[]` is the file. */
  created: Record<string, string[][]>;
}

const FORMAT: Format<Install> = { version: 1, accepts: ({ created }) => typeof created === "object" };

/** What `init` last set up here, if it ran. */
export function readInstall(project: Project): Install | undefined {
  // Every call asks, so a record that another user has closed must not stop them all.
  return ifVisible(() => project.store.read("install.json", FORMAT));
}

/** Records what `init` set up. */
export function writeInstall(project: Project, install: Install): void {
  project.store.write("install.json", FORMAT, install);
}
