import { lstat } from "../../../lib/base/files.ts";
import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { protectedFiles } from "../../../lib/ledger/own_files.ts";
import { POLICY_FILE, type Project } from "../../../lib/ledger/project.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** The same `git clean`, with an `-e` for each of gatekit's files that it would delete. */
export async function cleanAdvice({ argv, git, deletes }: Action, tree: Project): Promise<string> {
  const own = [`${tree.root}/.gatekit`, `${tree.root}/${POLICY_FILE}`, ...await protectedFiles(tree)];
  const names = own.filter((path) => isWithin(tree.root, path) && lstat(path))
    .filter((path) => deletes.some((gone) => isWithin(gone.path, path) || isWithin(path, gone.path)))
    .map((path) => `/${relativeTo(tree.root, path)}`);
  // With -X it deletes what the patterns match, so there they have to be lifted.
  const patterns = "-X" in git!.options
    ? names.flatMap((name) => name === "/.gatekit" ? [`!${name}`, `!${name}/**`] : `!${name}`)
    : names;
  const at = argv.indexOf("clean") + 1;
  if (!at || !names.length) return "Name the folders to clean, or leave out -x.";
  const command = argv.toSpliced(at, 0, ...patterns.flatMap((pattern) => ["-e", pattern]));
  return `Leave gatekit's files out: \`${shellWords(command)}\`.`;
}
