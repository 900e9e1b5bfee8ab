// The lines in `.git/info/exclude` that keep local wiring out of commits. All worktrees share that file.
import { relativeTo } from "../../base/path.ts";
import { Repo } from "../../git/repo.ts";
import { readInstall } from "../../ledger/install.ts";
import type { Project } from "../../ledger/project.ts";
import type { WiringPlan } from "./plan.ts";
import { readUserFile, type UserFileEdit } from "./user_file.ts";

/** Stands above each line that `init` adds, so that `uninstall` can tell it from the user's own. */
const MARK = "# gatekit's local wiring";

function edit({ git }: Project, change: (text: string) => string): UserFileEdit[] {
  if (!git) return [];
  const path = `${git.commonDir}/info/exclude`, before = readUserFile(path), after = change(before ?? "");
  return after === (before ?? "") ? [] : [{ path, before, after: after || undefined }];
}

function without(text: string, name: string, onlyMarked = false): string {
  const mark = `(?:${MARK}\\r?\\n)${onlyMarked ? "" : "?"}`;
  return text.replace(new RegExp(`^${mark}/${RegExp.escape(name)}(\\r?\\n|$)`, "gm"), "");
}

/** The change that keeps local wiring out of commits, and lets shared wiring in. */
export function planExclusions(project: Project, plans: WiringPlan[]): UserFileEdit[] {
  return edit(project, (text) => {
    const repo = new Repo(project.git!, { home: project.home });
    const record = readInstall(project),
      isFromFirstRelease = !record?.copy && Object.keys(record?.created ?? {}).length;
    for (const { wired, launch: { origin } } of plans) {
      const name = relativeTo(project.root, wired.path);
      if (origin === "shared") text = without(text, name);
      const isListed = without(text, name) !== text, isMarked = without(text, name, true) !== text;
      if (origin === "local" && (isListed ? isFromFirstRelease && !isMarked : !repo.isIgnored(wired.path))) {
        text = `${without(text, name).replace(/[^\n]$/, "$&\n")}${MARK}\n/${name}\n`;
      }
    }
    return text;
  });
}

/** The change that takes those lines out. 0.1.0 did not mark them, so for the names in `unmarked` any line goes. */
export function planInclusions(project: Project, names: string[], unmarked: string[]): UserFileEdit[] {
  return edit(project, (text) => names.reduce((rest, name) => without(rest, name, !unmarked.includes(name)), text));
}
