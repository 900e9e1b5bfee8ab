// The commits from before a change, any of which it may take back.
import type { FileChange, FileState } from "../base/change.ts";
import { decodeText } from "../base/files.ts";
import type { Commit } from "../git/history.ts";
import { type FileVersion, MODE } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { diffTrees, entryAt } from "../git/trees.ts";

/** The history that a change was made on. */
export interface Past {
  repo: Repo;
  /** Its last commit. None of the work that is judged may lead to it, or that work could vouch for itself. */
  commit: string;
}

const SEARCHED = 500;

/** Each recent commit that changed one of these files, with the changes that would undo it. */
export function* undoingsOf({ repo, commit }: Past, paths: string[]): Generator<[Commit, FileChange[]]> {
  const { history, objects } = repo;
  const stateOf = (file?: FileVersion): FileState | undefined =>
    file?.mode === MODE.file || file?.mode === MODE.executable
      ? { text: () => Promise.resolve(decodeText(objects.read(file.id).data)) }
      : undefined;
  const recent = new Set([commit]);
  for (const id of recent) {
    const current = history.commit(id);
    if (!current.parents.length) continue;
    if (recent.size < SEARCHED) current.parents.forEach((parent) => recent.add(parent));
    const [from, to] = [current.tree, history.commit(current.parents[0]).tree];
    if (paths.every((path) => entryAt(objects, from, path)?.id === entryAt(objects, to, path)?.id)) continue;
    yield [
      current,
      diffTrees(objects, from, to).map(({ path, before, after }) => ({
        path: `${repo.root}/${path}`,
        before: stateOf(before),
        after: stateOf(after),
      })),
    ];
  }
}
