import type { Deadline } from "../../../lib/base/errors.ts";
import { lstat } from "../../../lib/base/files.ts";
import { dirname } from "../../../lib/base/path.ts";
import { viewOf } from "../../../lib/git/repo.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { type CallFolders, placeOf } from "./places.ts";
import { byTree } from "./trees.ts";
import { type Survey, surveyFolder, surveyRepo, type Unsaved } from "./unsaved.ts";

/**
 * The files that `actions` would overwrite, edit or delete, and whose present content no commit holds. Build output,
 * temporary files, empty files and what is only moved or added to are left out.
 */
export function endangeredFiles(actions: Action[], where: CallFolders & { deadline: Deadline }): Unsaved[] {
  const targets = actions.flatMap(({ writes, deletes }) => [
    ...writes.filter(({ kind, path }) => (kind === "replace" || kind === "edit") && lstat(path)?.isFile),
    ...deletes.filter(({ movedTo }) => !movedTo),
  ]).map(({ path }) => path).filter((path) => placeOf(path, where) !== "scratch");

  const unfold = ({ files, repositories }: Survey): Unsaved[] => [
    ...files,
    ...repositories.flatMap((inner) => unfold(surveyRepo(viewOf(inner, where), [inner.root]))),
  ];
  return byTree(targets, where.roots, where.deadline).flatMap(({ root, repository, paths }) => {
    if (repository) return unfold(surveyRepo(viewOf(repository, where), paths));
    return paths.flatMap((path) => unfold(surveyFolder(root ?? dirname(path), [path], where.deadline)));
  });
}
