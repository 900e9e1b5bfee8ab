import type { Deadline } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { dirname, isWithin } from "../base/path.ts";
import { locateRepo, type RepoLocation } from "../git/locate.ts";
import { Repo } from "../git/repo.ts";
import type { Action } from "../shell/action.ts";
import { placeOf, type Surroundings } from "./places.ts";
import { surveyFolder, surveyRepo, type Unsaved } from "./unsaved.ts";

/**
 * The files that `actions` would overwrite, edit or delete, and whose present content no commit holds. Build output,
 * temporary files, empty files and what is only moved or added to are left out.
 */
export function endangeredFiles(actions: Action[], where: Surroundings & { deadline: Deadline }): Unsaved[] {
  const targets = actions.flatMap(({ writes, deletes }) => [
    ...writes.filter(({ kind, path }) => (kind === "replace" || kind === "edit") && lstat(path)?.isFile),
    ...deletes.filter(({ movedTo, path }) => !movedTo && lstat(path)),
  ]).map(({ path }) => path).filter((path) => placeOf(path, where) !== "scratch");

  const inRepository = (tree: RepoLocation, paths: string[]): Unsaved[] => {
    const { files, repositories } = surveyRepo(new Repo(tree, where), paths);
    return [...files, ...repositories.flatMap((inner) => inRepository(inner, [inner.root]))];
  };
  const groups = Map.groupBy(
    new Set(targets),
    (path) => locateRepo(path)?.root ?? where.roots.find((root) => isWithin(root, path)) ?? dirname(path),
  );
  return [...groups].flatMap(([root, paths]) => {
    const tree = locateRepo(root);
    if (tree) return inRepository(tree, paths);
    const { files, repositories } = surveyFolder(root, paths, where.deadline);
    return [...files, ...repositories.flatMap((inner) => inRepository(inner, [inner.root]))];
  });
}
