import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { relativeTo, resolvePath } from "../../base/path.ts";
import { Repo } from "../../git/repo.ts";
import type { Host } from "../../hosts/host.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import type { Project } from "../../ledger/project.ts";
import { localCommand, type Runtime, sharedCommand } from "./hook_command.ts";
import { entriesFor, isPortable, isStrict, setEntries } from "./host_settings.ts";
import { JsonFile } from "./json_file.ts";
import { type FileChange, readUserFile } from "./user_file.ts";

/** How a host is to be wired. */
export interface WiringChoice {
  runtime: Runtime;
  shared: boolean;
  /** Undefined keeps what is there. */
  strict?: boolean;
}

/** A host's settings files in a project, and whether they can be parsed. Throws for one that cannot. */
function settingsOf({ root }: Project, { wiring: { files } }: Host): { local: JsonFile; shared: JsonFile } {
  const local = new JsonFile(resolvePath(root, files.local));
  return { local, shared: files.shared === files.local ? local : new JsonFile(resolvePath(root, files.shared)) };
}

/** Edits a host's settings, in memory, so that the project has exactly one set of entries for it. */
export function planWiring(project: Project, host: Host, choice: WiringChoice): { files: JsonFile[]; wired: JsonFile } {
  const { local, shared } = settingsOf(project, host);
  const strict = choice.strict ?? (isStrict(local) || isStrict(shared));
  const files = [...new Set([local, shared])];
  // A teammate's `init` leaves the team's committed wiring alone, and adds none beside it.
  const keepsShared = !choice.shared && isPortable(shared);
  const wired = choice.shared || keepsShared ? shared : local;
  for (const other of files) if (other !== wired) unwire(other);

  if (choice.shared) setEntries(shared, entriesFor(host, (event) => sharedCommand(host, event), strict));
  else if (!keepsShared) {
    if (repoOf(project)?.isTracked(local.path)) {
      throw new GatekitError(
        `${relativeTo(project.root, local.path)} is tracked by git, and local wiring holds this machine's paths.`,
        "Untrack it with `git rm --cached`, or use `init --shared`.",
      );
    }
    setEntries(local, entriesFor(host, (event) => localCommand(host, event, choice.runtime), strict));
  }
  return { files, wired };
}

/** Takes gatekit's entries out of a file, and with them the keys in `created`, or else the lists left empty. */
export function unwire(file: JsonFile, created?: string[][]): void {
  const lists = ownEntries(file.get()).map(({ path }) => path.slice(0, -1) as string[]);
  setEntries(file, {});
  if (lists.length) file.prune(created ?? [...new Map(lists.map((path) => [`${path}`, path])).values(), ["hooks"]]);
}

/** A host's settings files in a project that exist. */
export function existingSettings({ root }: Project, { wiring: { files } }: Host): string[] {
  return [...new Set([files.local, files.shared])].map((name) => resolvePath(root, name)).filter((path) => lstat(path));
}

function repoOf({ git, home }: Project): Repo | undefined {
  return git && new Repo(git, { home });
}

/** The change to `.git/info/exclude` that keeps files with this machine's paths out of commits. */
export function planExclusions(project: Project, paths: string[]): FileChange[] {
  const repo = repoOf(project);
  const exposed = paths.filter((path) => repo && !repo.isIgnored(path));
  if (!repo || !exposed.length) return [];
  const path = `${repo.commonDir}/info/exclude`;
  const before = readUserFile(path);
  const lines = exposed.map((file) => `/${relativeTo(project.root, file)}\n`).filter((line) => !before?.includes(line));
  return lines.length ? [{ path, before, after: (before ?? "").replace(/[^\n]$/, "$&\n") + lines.join("") }] : [];
}
