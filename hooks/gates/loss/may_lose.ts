// What the command line alone tells of an action. The trigger of `lost-work` asks here too.
import { lstat } from "../../../lib/base/files.ts";
import { basename, isWithin, resolvePath } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";

const FORMATS = /^(\S+ )?(fmt|format|prettier|black|isort|\w+fmt)( |$)| --(fix|write)\b/;
const MANIFESTS: [managers: RegExp, file: string][] = [
  [/^(npm|pnpm|yarn|bun)$/, "package.json"],
  [/^deno$/, "deno.json"],
  [/^(uv|poetry|pdm)$/, "pyproject.toml"],
  [/^cargo$/, "Cargo.toml"],
  [/^go$/, "go.mod"],
];
const CHANGES_MANIFEST = /^((add|remove|rm|uninstall|update|version|pkg|get|mod)\b|(i|install) (.* )?[^-\s])/;

/** A cheap test that is true for every action that could lose work, so that most calls read no repository. */
export async function mayLose(action: Action, byFileTool: boolean): Promise<boolean> {
  const { git, fedBy, deletes, writes, unknown } = action;
  if (deletes.length || unknown.some(({ kind }) => kind === "delete" || kind === "write")) return true;
  for (const { path, kind, from } of writes) {
    if (kind !== "replace" || !lstat(path)) continue;
    if (!byFileTool || from || (await import("../../../lib/journal/worth.ts")).holdsSecretsOrData(basename(path))) {
      return true;
    }
  }
  const switches = git && /^(checkout|switch|worktree)$/.test(git.name) &&
    !("-b" in git.options || "--create" in git.options);
  if (switches) return true;
  return (!!git || fedBy.some(({ git }) => git)) &&
    (await import("../../../lib/simulate/git/risk.ts")).canDiscard(action);
}

/** A formatter may rewrite any file beneath it, and a package manager its manifest. `known` are the files to consider. */
export function rewrittenBy({ program, argv, cwd, opaque }: Action, known: string[]): string[] {
  const words = argv.slice(1).join(" ").slice(0, 500);
  const manifest = CHANGES_MANIFEST.test(words) && MANIFESTS.find(([managers]) => managers.test(program));
  if (manifest) return [resolvePath(cwd, manifest[1])];
  if (!opaque) return [];
  const handed = argv.slice(1).map((word) => resolvePath(cwd, word)), formats = FORMATS.test(`${program} ${words}`);
  return known.filter((path) => handed.includes(path) || (formats && isWithin(cwd, path)));
}
