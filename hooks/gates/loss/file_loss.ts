import type { Deadline } from "../../../lib/base/errors.ts";
import { lstat, namesIn } from "../../../lib/base/files.ts";
import { ancestors, basename, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { RepoLocation } from "../../../lib/git/locate.ts";
import { MODE } from "../../../lib/git/paths.ts";
import type { OverwrittenPath } from "../../../lib/simulate/disk.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import type { Timeline } from "../../../lib/simulate/timeline.ts";
import { onlyHere } from "./history_loss.ts";
import { smallText, type SurvivingCopies } from "./surviving_copies.ts";
import { byTree } from "./trees.ts";
import { surveyFolder, surveyRepo, type Unsaved } from "./unsaved.ts";

/** A file whose content would exist nowhere after the call. */
export interface LostFile extends Unsaved {
  /** The call spells out its path, or that of a folder below the project's root. */
  named: boolean;
  /** The top of its working tree, when it is in one. */
  root?: string;
  /** The blob that is staged for it, where that would be lost and is not what the file holds. */
  staged?: string;
}

/** A repository whose git folder, or a vital part of it, would be destroyed. */
export interface LostRepository {
  path: string;
  /** What is nowhere else, in words. */
  holds: string[];
  /** Its state, unless it is the project's own repository. */
  nested?: RepoState;
}

/** The parts of a git folder that git cannot rebuild. */
const VITAL =
  /^(\.$|(objects|logs|modules|worktrees|lfs|reftable)(\/|$)|refs(?!\/(remotes|original))(\/|$)|(HEAD|config|packed-refs)$)/;

/** Finds what is lost with the overwrites of a timeline. */
export class FileLosses {
  readonly files: Map<string, LostFile> = new Map();
  readonly repositories: Map<string, LostRepository> = new Map();
  readonly #timeline: Timeline;
  readonly #survivors: SurvivingCopies;
  readonly #deadline: Deadline;

  constructor(timeline: Timeline, survivors: SurvivingCopies, deadline: Deadline) {
    [this.#timeline, this.#survivors, this.#deadline] = [timeline, survivors, deadline];
  }

  get isEmpty(): boolean {
    return !this.files.size && !this.repositories.size;
  }

  /** Looks at overwrites that lie in a repository, or else beneath `roots`. */
  examine(overwrites: OverwrittenPath[], roots: string[]): void {
    const unnamed = new Set(
      overwrites.filter(({ named, path }) => !named || roots.includes(path)).map(({ path }) => path),
    );
    const isNamed = (path: string) => ![...ancestors(path)].some((above) => unnamed.has(above));
    for (const { root, repository: tree, paths } of byTree(overwrites.map(({ path }) => path), roots, this.#deadline)) {
      if (tree) this.#inRepository(tree, paths, isNamed, roots);
      else if (root) {
        const { files, repositories } = surveyFolder(root, paths, this.#deadline);
        for (const file of files) {
          if (!this.#isKept(file.path)) this.files.set(file.path, { ...file, named: isNamed(file.path) });
        }
        for (const inner of repositories) this.#inRepository(inner, [inner.root], isNamed, roots);
      }
    }
  }

  /** Looks at the staged versions that git discards in a working tree. */
  examineIndex(state: RepoState): void {
    const { repo } = state;
    // What a merge stages comes from commits, since git starts none over staged changes.
    for (const [path, named] of isMerging(state) ? [] : state.discarded) {
      const entry = repo.index.get(path), absolute = state.absolute(path);
      if (!entry || entry.stage || entry.intentToAdd || entry.mode === MODE.submodule) continue;
      const isOnDisk = repo.workTree.version(path)?.id === entry.id;
      if (!isOnDisk && !this.#survivors.inGit(state, path, entry.id)) {
        const file = this.files.get(absolute) ?? { path: absolute, why: "staged", named, root: repo.root };
        this.files.set(absolute, { ...file, staged: entry.id });
      }
    }
  }

  #inRepository(tree: RepoLocation, paths: string[], isNamed: (path: string) => boolean, roots: string[]): void {
    const state = this.#timeline.stateOf(tree), { repo } = state;
    const harmed = paths.find((path) => this.#harmsGit(state, path));
    const holds = harmed ? onlyHere(state) : [];
    // A clone with nothing of its own can be made again, but the project's own repository is never in doubt.
    const isProject = roots.some((root) => isWithin(tree.root, root));
    if (harmed && (holds.length || isProject)) {
      this.repositories.set(tree.commonDir, {
        path: isWithin(harmed, tree.commonDir) ? tree.commonDir : harmed,
        holds,
        nested: isProject ? undefined : state,
      });
    }
    const { files, repositories } = surveyRepo(repo, paths);
    if (state.uncommitted) files.push(...this.#uncommitted(state, paths, files));
    for (const file of files) {
      this.#deadline();
      if (this.#isKept(file.path) || this.#isInGit(state, file)) continue;
      this.files.set(file.path, { ...file, named: isNamed(file.path), root: repo.root });
    }
    for (const inner of repositories) this.#inRepository(inner, [inner.root], isNamed, roots);
  }

  #harmsGit(state: RepoState, path: string): boolean {
    const { commonDir, gitDir } = state.repo;
    if (!isWithin(path, commonDir) && !isWithin(commonDir, path)) return false;
    if (this.#survivors.hasPath(isWithin(path, commonDir) ? commonDir : path)) return false;
    if (isWithin(commonDir, path) && !holdsFile(path)) return false;
    if (path === `${gitDir}/index`) return state.storedIndex.differences(state.committed).length > 0;
    return isWithin(path, commonDir) ||
      (VITAL.test(relativeTo(commonDir, path)) && !/\.lock$|^tmp_/.test(basename(path)));
  }

  /** The files that were clean before a reset took their commit away. */
  #uncommitted(state: RepoState, paths: string[], known: Unsaved[]): Unsaved[] {
    const [destroyed, listed] = [new Set(paths), new Set(known.map(({ path }) => path))];
    return state.graph.filesOf(state.repo.head()).differences(state.committed).map((path) => state.absolute(path))
      .filter((path) =>
        !listed.has(path) && lstat(path)?.isFile && [...ancestors(path)].some((dir) => destroyed.has(dir))
      )
      .map((path) => ({ path, why: "modified" }));
  }

  #isKept(path: string): boolean {
    return this.#survivors.hasPath(path) || this.#survivors.isRewritten(path);
  }

  #isInGit(state: RepoState, { path: absolute, why }: Unsaved): boolean {
    const { repo } = state, path = repo.relative(absolute);
    if (why === "staged" && isMerging(state)) return true;
    if (repo.index.get(path)?.stage && /^<{7} /m.test(smallText(absolute) ?? "")) return true;
    const version = repo.workTree.version(path);
    if (!version || this.#survivors.inGit(state, path, version.id)) return true;
    // Worktrees are often given a copy of the main tree's `.env`.
    const text = why === "ignored" ? smallText(absolute) : undefined;
    return text !== undefined &&
      repo.worktrees().some(({ root }) =>
        root !== repo.root && this.#survivors.hasPath(`${root}/${path}`) && smallText(`${root}/${path}`) === text
      );
  }
}

/** Whether a path is anything but an empty folder, or a tree of them. */
export function holdsFile(path: string): boolean {
  return !lstat(path)?.isDirectory || namesIn(path).some((name) => holdsFile(`${path}/${name}`));
}

function isMerging({ repo }: RepoState): boolean {
  return /^(merge|cherry-pick|revert)$/.test(repo.operation() ?? "") ||
    (repo.operation() === "rebase" && repo.index.entries.some(({ stage }) => stage));
}
