import { lstat, readText } from "../../../lib/base/files.ts";
import { ignoresCase, isWithin } from "../../../lib/base/path.ts";
import { loadHosts, settingsNames } from "../../../lib/hosts/registry.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import type { Action, Write } from "../../../lib/shell/action.ts";
import { settingsFiles } from "../../../lib/ledger/own_files.ts";
import type { SettingsRisk } from "../../../lib/hosts/settings_change.ts";

/** Stands for content that cannot be worked out. */
const UNSEEN = Symbol("unseen");
type Content = string | undefined | typeof UNSEEN;

const BRANCH_MOVES = ["switch", "merge", "pull", "rebase", "cherry-pick"];

/** The hosts' settings files that these actions would change in a way that matters, with what each change does. */
export async function riskySettingsEdits(
  actions: Action[],
  trees: Project[],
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
  const files = new Map([...touched.filter(isSettings), ...real, ...known].map((path) => [folded(path), path]));

  const risks: (SettingsRisk & { path: string })[] = [];
  for (const path of [...files.values()].filter((file) => touched.some((changed) => isWithin(changed, file)))) {
    const before = lstat(path)?.isDirectory ? undefined : readText(path);
    const after = await contentAfter(actions, path, before);
    if (after === before) continue;
    const risk: SettingsRisk | undefined = after === UNSEEN
      ? { mode: "ask", effect: "change the host's settings in a way that gatekit cannot see into" }
      : (await import("../../../lib/hosts/settings_change.ts")).settingsRisk(await loadHosts(), before, after);
    if (risk) risks.push({ ...risk, path });
  }
  return risks;
}

function folded(path: string): string {
  return ignoresCase(path) ? path.toLowerCase() : path;
}

async function contentAfter(actions: Action[], path: string, before: string | undefined): Promise<Content> {
  let content: Content = before;
  for (const { writes, deletes, program, git } of actions) {
    // What a branch has committed was reviewed like any other file.
    if (git && (BRANCH_MOVES.includes(git.name) || (git.name === "checkout" && !git.paths))) continue;
    if (deletes.some((deleted) => isWithin(deleted.path, path))) content = undefined;
    for (const write of writes.filter((write) => isWithin(write.path, path))) {
      if (write.kind === "touch") {
        content = /^ch(mod|own|attr)$/.test(program) && isWithin(path, write.path) ? UNSEEN : content;
      } else if (isWithin(path, write.path)) content = await applied(write, content);
      else content = copiedInto(write, path) ?? content;
    }
  }
  return content;
}

async function applied({ kind, text, replaces, everywhere, content }: Write, before: Content): Promise<Content> {
  if (kind === "replace" && text !== undefined) return text;
  const whole = await content?.();
  if (whole !== undefined) return whole;
  if (before === UNSEEN || text === undefined) return UNSEEN;
  if (kind === "append") return (before ?? "") + text;
  const old = before?.replaceAll("\r\n", "\n") ?? "";
  if (replaces === undefined || !old.includes(replaces)) return UNSEEN;
  return everywhere ? old.replaceAll(replaces, () => text) : old.replace(replaces, () => text);
}

/** A folder that is copied over one above the settings brings its own, if it has any. */
function copiedInto({ path: folder, from = [] }: Write, path: string): string | undefined {
  const sources = from.filter((source) => lstat(source)?.isDirectory);
  return sources.map((source) => readText(source + path.slice(folder.length))).find((text) => text !== undefined);
}
