import type { Deadline } from "../../../lib/base/errors.ts";
import { lstat, readText } from "../../../lib/base/files.ts";
import { ignoresCase, isWithin } from "../../../lib/base/path.ts";
import { loadHosts, settingsNames } from "../../../lib/hosts/registry.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import { settingsFiles } from "../../../lib/ledger/own_files.ts";
import { isPluginPath } from "../../../lib/hosts/plugin.ts";
import { type SettingsRisk, settingsRisk, switchFiles, switchRisk } from "../../../lib/hosts/settings_change.ts";

/** Stands for content that cannot be worked out. */
const UNSEEN = Symbol("unseen");

const BRANCH_MOVES = ["switch", "merge", "pull", "rebase", "cherry-pick"];

/** The hosts' settings files that these actions would change in a way that matters, with what each change does. */
export async function riskySettingsEdits(
  actions: Action[],
  trees: Project[],
  deadline: Deadline,
): Promise<(SettingsRisk & { path: string })[]> {
  const known = (await Promise.all(trees.map(settingsFiles))).flat();
  const names = (await settingsNames()).project;
  // A session that starts in a subfolder loads that folder's settings too.
  const isSettings = (path: string) =>
    trees.some(({ root }) => isWithin(root, path)) &&
    names.some((name) => folded(path).endsWith(`/${name}`));
  const touched = actions.flatMap(({ writes, deletes }) => [...writes, ...deletes].map(({ path }) => path));
  // Actions name a symlinked file by where it really is.
  const real = known.flatMap((path) => lstat(path) && readText(path) !== undefined ? Deno.realPathSync(path) : []);
  const hosts = await loadHosts(), switches = trees.flatMap((tree) => switchFiles(hosts, tree));
  const files = new Map(
    [...touched.filter(isSettings), ...real, ...known, ...switches].map((path) => [folded(path), path]),
  );

  const risks: (SettingsRisk & { path: string })[] = [];
  const edits = actions.filter((action) => !movesBranch(action));
  for (const path of files.values()) {
    const holder = touched.findLast((changed) => isWithin(changed, path));
    if (!holder) continue;
    // Where letter case is ignored, the call may spell a new file in its own way.
    const change = predictionOf(edits, deadline).changeTo(holder + path.slice(holder.length));
    const isLocked = edits.some((action) => changesAccess(action, path));
    if (!isLocked && !change.movedFrom && change.after === change.before) continue;
    const before = lstat(path)?.isDirectory ? undefined : readText(path);
    const after = isLocked || change.after?.symlink ? UNSEEN : change.after && (await change.after.text() ?? UNSEEN);
    if (after === before) continue;
    const risk: SettingsRisk | undefined = switches.includes(path)
      ? switchRisk(hosts, before, after === UNSEEN ? before : after)
      : isPluginPath(path)
      ? { mode: "deny", effect: "change the plugin that starts gatekit's hook" }
      : after === UNSEEN
      ? { mode: "ask", effect: "change the host's settings in a way that gatekit cannot see into" }
      : settingsRisk(hosts, before, after);
    if (risk) risks.push({ ...risk, path });
  }
  return risks;
}

function folded(path: string): string {
  return ignoresCase(path) ? path.toLowerCase() : path;
}

/** What a branch has committed was reviewed like any other file. */
function movesBranch({ git }: Action): boolean {
  return !!git && (BRANCH_MOVES.includes(git.name) || (git.name === "checkout" && !git.paths));
}

function changesAccess({ program, writes }: Action, path: string): boolean {
  return /^ch(mod|own|attr)$/.test(program) && writes.some((write) => folded(write.path) === folded(path));
}
