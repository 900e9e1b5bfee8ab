import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { Index } from "../../git/index_file.ts";
import type { Repo } from "../../git/repo.ts";
import { noteFilteredFiles } from "../../journal/filter_notes.ts";
import { openProject, type Project } from "../../ledger/project.ts";
import { committedContent, type Content, repoOf, stagedContent, workingContent } from "../content.ts";
import { differingPaths } from "../inputs.ts";
import { type Checkout, checkOut } from "./checkout.ts";
import { runGit } from "./git.ts";

/** Which content to check. With neither, it is the working tree. */
export interface Selection {
  /** What is in the index. */
  staged?: boolean;
  /** A commit, by any name that git knows. */
  rev?: string;
}

/** Some content, and a folder that holds exactly that. */
export interface Target extends AsyncDisposable {
  /** The content as it is now. Only the working tree can change. */
  content(): Content;
  /** The project in which checks run. A checkout is made on first use, and only if the working tree differs. */
  site(): Promise<Project>;
  /** The ignored files and folders of the working tree that the site lacks. */
  lacks(): string[];
}

/** The index that git is about to commit, which in a hook of `git commit -a` is a temporary one. */
function indexFile(repo: Repo): string {
  return resolvePath(repo.root, Deno.env.get("GIT_INDEX_FILE") ?? `${repo.gitDir}/index`);
}

/** That index, opened. */
export function committedIndex(repo: Repo): Index {
  return new Index(indexFile(repo), repo.objects);
}

/** The id of the commit that a revision names. Throws when there is none. */
export function commitNamed(repo: Repo, rev: string): string {
  const id = repo.resolve(rev), commit = id && repo.history.peel(id, "commit");
  if (!commit) {
    throw new GatekitError(`"${rev}" names no commit here.`, "Name a branch, a tag or a commit that has been fetched.");
  }
  return commit;
}

/** The project's repository. Throws outside git. */
export function requireRepo(project: Project): Repo {
  const repo = repoOf(project);
  if (!repo) {
    throw new GatekitError(`${project.root} is not a git repository.`, "Only the files on disk can be checked here.");
  }
  return repo;
}

/** The content that a selection stands for. */
export function selectedContent(project: Project, { staged, rev }: Selection): Content {
  if (!staged && rev === undefined) return workingContent(project);
  const repo = requireRepo(project);
  if (rev !== undefined) return committedContent(repo, commitNamed(repo, rev));
  return stagedContent(repo, committedIndex(repo));
}

/** Asks git what its clean filters make of the changed files, so that a receipt for them holds once they are staged. */
export async function noteFilters(project: Project): Promise<void> {
  const repo = repoOf(project);
  if (!repo || project.store.readOnly) return;
  const askGit = async (path: string) =>
    new TextDecoder().decode(await runGit(repo.root, ["hash-object", "--", path])).trim();
  await noteFilteredFiles(repo, project.store, askGit);
}

/** Opens the selected content for running checks on it. */
export function openTarget(project: Project, selection: Selection): Target {
  const fixed = selection.staged || selection.rev !== undefined ? selectedContent(project, selection) : undefined;
  const cleanup = new AsyncDisposableStack();
  let site: Promise<Project> | undefined, checkout: Checkout | undefined;

  async function prepare(): Promise<Project> {
    if (!fixed || !differingPaths(fixed.files([""]), workingContent(project).files([""])).length) return project;
    const repo = fixed.repo!;
    const { root } = checkout = cleanup.use(
      await checkOut(repo, fixed, selection.staged ? indexFile(repo) : undefined),
    );
    return openProject(root, { home: project.home, readOnly: true });
  }

  return {
    content: () => fixed ?? workingContent(project),
    lacks: () => checkout?.lacks ?? [],
    site: () => site ??= prepare(),
    [Symbol.asyncDispose]: () => cleanup.disposeAsync(),
  };
}
