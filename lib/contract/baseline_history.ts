// Which of the stored baselines some content is held to.
import { diffTrees, entryAt } from "../git/trees.ts";
import type { Project } from "../ledger/project.ts";
import { type Baseline, deletedFiles, mayHoldTests, NO_TESTS, recallBaselines, shortId } from "./baseline.ts";
import type { Content } from "./content.ts";
import type { Check } from "./policy.ts";
import type { Entry } from "./record.ts";
import { forkPoint, publishedBase } from "./remote.ts";

/** How many commits are searched for tests that were verified before they were committed. */
const MAX_COMMITS = 100;

/**
 * The latest baseline in the history of some content: its branch's own, or one from where it forked or from what it has
 * merged. Tests that were added elsewhere are not missed here.
 */
export function baselineFor(project: Project, name: string, check: Check, content: Content): Baseline | undefined {
  const all = recallBaselines(project, name, check), { repo } = content;
  const inHistory = all.filter((entry) => isOwn(entry, content) || isTakenIn(entry.value, project, content))
    .map(({ value }) => value);
  const isSuperseded = ({ origin: { commit } }: Baseline) =>
    inHistory.some(({ origin }) => origin.commit !== commit && isAncestor(repo, commit, origin.commit));
  const latest = inHistory.find((one) => !isSuperseded(one));
  return latest && withUpstream(latest, content);
}

/** The failures that a person accepted last, on any branch. A branch from before then has them too. */
export function knownFailures(project: Project, name: string, check: Check): Baseline["known"] {
  return recallBaselines(project, name, check).find(({ slot }) => !slot.startsWith("@"))?.value.known;
}

/** A branch keeps its baseline through a rebase or an amend, but not when it is set back or made anew. */
function isOwn({ slot, at, value: { origin } }: Entry<Baseline>, { repo, commit, branch }: Content): boolean {
  if (slot !== (branch ?? "HEAD")) return false;
  if (!repo) return true;
  if (!branch) return commit === origin.commit;
  const made = repo.refs.log(`refs/heads/${branch}`).find(({ message }) => /^branch: (Created|Reset)/.test(message));
  return !(made && made.time * 1000 > at) && !(commit !== origin.commit && isAncestor(repo, commit, origin.commit));
}

function isTakenIn({ origin }: Baseline, project: Project, content: Content): boolean {
  const { repo, commit } = content;
  if (!repo || !commit || !isAncestor(repo, origin.commit, commit)) return false;
  if (origin.clean) return true;
  const tip = repo.refs.get(`refs/heads/${origin.branch}`), hasMoved = tip !== origin.commit;
  // The first release did not note what was uncommitted.
  if (!origin.tests) return hasMoved ? isAncestor(repo, tip, commit) : origin.root === project.root;
  const tests = Object.entries(origin.tests);
  const listing = new Map(content.files([""]).map(({ path, id }) => [path, shortId(id)]));
  const inCommit = (id: string) => (path: string) =>
    shortId(entryAt(repo.objects, repo.history.commit(id).tree, path)?.id);
  const has = (idOf: (path: string) => string | undefined) => tests.every(([path, id]) => (idOf(path) ?? "") === id);
  if (has((path) => listing.get(path))) return true;
  // Work that is not committed goes along to a new branch, and may be edited there.
  const isCarried = !hasMoved && origin.root === project.root &&
    tests.some(([path]) => (listing.get(path) ?? "") !== inCommit(origin.commit!)(path));
  return isCarried ||
    repo.history.only([commit], [origin.commit!]).slice(-MAX_COMMITS).some(({ id }) => has(inCommit(id)));
}

/** Tests that the default branch has changed since are not this branch's doing, so the counts start again. */
function withUpstream(baseline: Baseline, { repo, commit, branch }: Content): Baseline {
  const { origin, files } = baseline;
  if (!repo || !commit || !exists(repo, origin.commit)) return baseline;
  const fork = forkPoint(repo, commit, branch);
  const upstream = fork === commit ? publishedBase(repo, commit) : fork;
  const since = upstream && repo.history.mergeBase(origin.commit!, upstream);
  if (!since || since === upstream) return baseline;
  const changed = diffTrees(repo.objects, repo.tree(since), repo.tree(upstream)).filter(({ path, before, after }) =>
    before && mayHoldTests(path) && (Object.hasOwn(files, path) || path.endsWith(".rs")) &&
    shortId(after?.id) !== (files[path] ?? origin.tests?.[path])
  );
  if (!changed.length) return baseline;
  const gone = new Set(changed.filter(({ after }) => !after).map(({ path }) => path));
  const kept = Object.entries(files).filter(([path]) => !gone.has(path));
  const { known, hasPassed } = baseline;
  return { ...NO_TESTS, files: Object.fromEntries(kept), origin, known, hasPassed };
}

/**
 * What a baseline asks of stored content that differs from the working tree. Tests that are still only on disk are not
 * missed in it. Undefined when the baseline holds as it is.
 */
export function relaxedFor(
  { uncommitted, files }: Baseline,
  onDisk: Baseline["files"],
): { before?: Baseline } | undefined {
  return deletedFiles(files, onDisk).length ? undefined : uncommitted;
}

function exists(repo: Content["repo"], id?: string): boolean {
  return id !== undefined && Boolean(repo?.objects.startingWith(id).length);
}

function isAncestor(repo: Content["repo"], ancestor?: string, descendant?: string): boolean {
  return exists(repo, ancestor) && exists(repo, descendant) && repo!.history.isAncestor(ancestor!, descendant!);
}
