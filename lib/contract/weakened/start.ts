// Where the work began, and what has changed since: on the branch, and in the sessions that worked on these files.
import type { FileChange, FileState } from "../../base/change.ts";
import { isWithin, relativeTo } from "../../base/path.ts";
import { type FileVersion, MODE } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Project } from "../../ledger/project.ts";
import { committedContent, type Content } from "../content.ts";
import { differingPaths } from "../inputs.ts";
import { forkPoint } from "../remote.ts";
import { currentSessions, journalOf } from "../trees.ts";
import { ownChanges, stateAt } from "./session.ts";

/** A change with the ids of its two sides, which stand for their content. */
export interface KnownChange extends FileChange {
  ids: [before?: string, after?: string];
}

/** Changes, and the commit that they were made on. */
export interface View {
  changes: KnownChange[];
  since?: string;
}

/** The commit from before the work: where the branch forked, or earlier if the session has committed to the trunk. */
export function startOf(
  project: Project,
  { repo, commit, branch }: Content,
  journal = journalOf(project, repo),
): string | undefined {
  if (!repo || !commit) return;
  return beforeOwnCommits(repo, forkPoint(repo, commit, branch), journal);
}

/** `commit`, or the nearest before it that no current session made. */
export function beforeOwnCommits({ history }: Repo, commit: string, journal: Journal): string {
  const own = new Set(currentSessions(journal).flatMap((session) => [...journal.made(session).commits]));
  while (own.has(commit) && history.commit(commit).parents.length === 1) [commit] = history.commit(commit).parents;
  return commit;
}

function filesAt(content: Content, paths: Iterable<string>): Map<string, FileVersion> {
  const wanted = new Set(paths);
  return new Map(content.files([""]).filter(({ path }) => wanted.has(path)).map((file) => [file.path, file]));
}

function stateIn(content: Content, file?: FileVersion): FileState | undefined {
  const isFile = file?.mode === MODE.file || file?.mode === MODE.executable;
  return isFile ? { text: () => Promise.resolve(content.read(file.path)) } : undefined;
}

/** How content differs from a commit. */
export function changesSince(root: string, commit: string | undefined, content: Content): KnownChange[] {
  if (!content.repo || !commit) return [];
  const earlier = committedContent(content.repo, commit);
  const paths = differingPaths(earlier.files([""]), content.files([""]));
  const [old, now] = [filesAt(earlier, paths), filesAt(content, paths)];
  return paths.map((path) => ({
    path: `${root}/${path}`,
    before: stateIn(earlier, old.get(path)),
    after: stateIn(content, now.get(path)),
    ids: [old.get(path)?.id, now.get(path)?.id],
  }));
}

/**
 * The changes by which `content` is judged. The branch's show what has become of the tests that it began with. The
 * session's show the same for tests that came later, and leave out those that the session made itself.
 */
export function changesSinceStart(project: Project, content: Content): View[] {
  const { root } = project, journal = journalOf(project, content.repo);
  const recent = new Map(changesSince(root, content.commit, content).map((change) => [change.path, change]));
  const [uncommitted, current] = [new Set(recent.keys()), currentSessions(journal)];
  for (const { session } of journal.sessions().toReversed()) {
    const own = [...ownChanges(journal, session)]
      .filter(([path]) => isWithin(root, path) && (current.includes(session) || uncommitted.has(path)));
    const now = own.length ? filesAt(content, own.map(([path]) => relativeTo(root, path))) : undefined;
    for (const [path, { before, written }] of own) {
      const file = now!.get(relativeTo(root, path));
      // Other content is not this session's work: another branch's, or what a person made of it.
      if (!written.has(file?.id)) continue;
      recent.set(path, {
        path,
        before: stateAt(journal, path, before),
        after: stateIn(content, file),
        ids: [before?.id, file?.id],
      });
    }
  }
  const start = startOf(project, content, journal);
  const changed = [...recent.values()].filter(({ ids }) => ids[0] !== ids[1]);
  const session = { changes: changed, since: start && beforeOwnCommits(content.repo!, content.commit!, journal) };
  if (start === content.commit) return [session];
  return [{ changes: changesSince(root, start, content), since: start }, session];
}
