import type { Deadline } from "../../../lib/base/errors.ts";
import { lstat, visibleIn } from "../../../lib/base/files.ts";
import { basename, relativeTo } from "../../../lib/base/path.ts";
import { IgnoreRules } from "../../../lib/git/ignore.ts";
import { repoAt, type RepoLocation } from "../../../lib/git/locate.ts";
import { isUnopenable } from "../../../lib/git/unopenable.ts";
import { MODE, parentOf, Scope } from "../../../lib/git/paths.ts";
import type { Repo } from "../../../lib/git/repo.ts";
import { stagedChanges, unstagedChanges } from "../../../lib/git/status.ts";
import { ignoredPart, isCacheFolder, isHandMade, isOutputFolder, isToolMade } from "../../../lib/journal/worth.ts";

/** A file on disk whose content no commit holds at its path. */
export interface Unsaved {
  /** Absolute. */
  path: string;
  /** `loose` is outside any repository. */
  why: "modified" | "staged" | "untracked" | "ignored" | "loose";
}

/** What a search of some files and folders found. */
export interface Survey {
  files: Unsaved[];
  /** The repositories that lie wholly within them. They are not looked into. */
  repositories: RepoLocation[];
}

/** What is unsaved at and beneath `paths` of a working tree, leaving out what tools make. */
export function surveyRepo(repo: Repo, paths: string[]): Survey {
  const scope = new Scope(paths.map((path) => repo.relative(path)));
  const survey: Survey = { files: [], repositories: [] };
  const whys = new Map<string, Unsaved["why"]>();
  for (const { path } of stagedChanges(repo, repo.tree("HEAD"), scope)) whys.set(path, "staged");
  for (const { path } of unstagedChanges(repo, scope)) whys.set(path, "modified");
  const submodules = repo.index.within(scope).filter(({ mode }) => mode === MODE.submodule);
  survey.repositories.push(...submodules.flatMap(({ path }) => repoAt(`${repo.root}/${path}`) ?? []));
  const caches = new Map<string, boolean>();
  const isCache = (folder: string): boolean =>
    !!folder && caches.getOrInsertComputed(
      folder,
      () => !repo.index.hasBeneath(folder) && (holdsCache(`${repo.root}/${folder}`) || isCache(parentOf(folder))),
    );
  for (const { path, ignored } of repo.workTree.untracked(scope)) {
    if (isToolMade(path) || isCache(parentOf(path))) continue;
    whys.delete(path);
    const { deadline } = repo.objects;
    if (ignored && repo.root === repo.options.home) {
      // A repository of dotfiles ignores all else in the home folder, which says nothing of its worth.
      const [top, ...rest] = path.split("/"), folder = `${repo.root}/${top}`;
      walk(folder, rest.join("/"), new IgnoreRules([], false, folder), "ignored", survey, deadline);
    } else walk(repo.root, path, repo.ignoreRules, ignored ? "ignored" : "untracked", survey, deadline);
  }
  for (const [path, why] of whys) {
    if (hasContent(`${repo.root}/${path}`)) survey.files.push({ path: `${repo.root}/${path}`, why });
  }
  return survey;
}

/** The same where there is no repository, so that nothing counts as saved. A `.gitignore` still marks build output. */
export function surveyFolder(root: string, paths: string[], deadline: Deadline): Survey {
  const survey: Survey = { files: [], repositories: [] };
  const rules = new IgnoreRules([], false, root);
  for (const path of new Scope(paths.map((path) => relativeTo(root, path))).roots) {
    walk(root, path, rules, "loose", survey, deadline);
  }
  return survey;
}

function walk(root: string, path: string, rules: IgnoreRules, why: Unsaved["why"], survey: Survey, deadline: Deadline) {
  deadline();
  const absolute = path ? `${root}/${path}` : root, info = lstat(absolute);
  if ((!info && !isUnopenable(absolute)) || isToolMade(path)) return;
  const ignored = rules.ignores(path, !!info?.isDirectory);
  if (!info?.isDirectory) {
    const matters = (!info || (info.isFile && info.size > 0)) && (!ignored || isHandMade(ignoredPart(path, rules)));
    if (matters) survey.files.push({ path: absolute, why });
  } else if (!(ignored && ignoredPart(path, rules).split("/").some(isOutputFolder))) {
    const repository = basename(path) !== ".git" && repoAt(absolute);
    if (repository) return void survey.repositories.push(repository);
    if (path && holdsCache(absolute)) return;
    for (const { name } of visibleIn(absolute)) {
      walk(root, path ? `${path}/${name}` : name, rules, why, survey, deadline);
    }
  }
}

function holdsCache(folder: string): boolean {
  return isCacheFolder((name) => !!lstat(`${folder}/${name}`));
}

function hasContent(path: string): boolean {
  const info = lstat(path);
  return !!info?.isFile && info.size > 0;
}
