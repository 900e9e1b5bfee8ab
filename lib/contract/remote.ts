// What a remote has, as far as the last fetch or push tells, and where a branch left the default one.
import { pushRemoteOf, trackingRef, USUAL_DEFAULTS } from "../git/remotes.ts";
import type { Repo } from "../git/repo.ts";

const MAX_BASES = 4;

/** Where a push goes. */
export interface Destination {
  remote: string;
  /** Where the ref that it sets is now. Undefined for a new one. */
  previous?: string;
}

/** The remotes of which any branch is known. */
export function remotesOf({ refs }: Repo): string[] {
  return [...new Set([...refs.list("refs/remotes/").keys()].map((ref) => ref.split("/")[2]))];
}

/** The commit at the tip of a remote's default branch. */
function trunkOf({ refs }: Repo, remote: string): string | undefined {
  return ["HEAD", ...USUAL_DEFAULTS].values().map((name) => refs.get(`refs/remotes/${remote}/${name}`)).find(Boolean);
}

/** The newest commit that `commit` shares with a remote's default branch, if there is one. */
export function publishedBase(repo: Repo, commit: string): string | undefined {
  return newestShared(repo, commit, remotesOf(repo).map((remote) => trunkOf(repo, remote)));
}

/** Where `commit` left the default branch: the remote's, or else the local one. On that, it is the commit itself. */
export function forkPoint(repo: Repo, commit: string, branch = ""): string {
  const local = USUAL_DEFAULTS.includes(branch)
    ? []
    : USUAL_DEFAULTS.map((name) => repo.refs.get(`refs/heads/${name}`));
  return publishedBase(repo, commit) ?? newestShared(repo, commit, local) ?? commit;
}

function newestShared({ history }: Repo, commit: string, tips: (string | undefined)[]): string | undefined {
  const forks = tips.flatMap((tip) => tip && history.mergeBase(tip, commit) || []);
  return forks.reduce((best, fork) => history.isAncestor(best, fork) ? fork : best, forks[0]);
}

/** Where a plain `git push` of a branch goes. */
export function usualDestination({ config, refs }: Repo, branch?: string): Destination {
  const remote = pushRemoteOf(config, branch);
  const tracking = branch && trackingRef(config, remote, `refs/heads/${branch}`);
  return { remote, previous: tracking && remote !== "." ? refs.get(tracking) : undefined };
}

/**
 * The commits that a push of `commit`, or of new commits on top of it, is compared with: the one that it replaces, the
 * part of the default branch that it has taken in, and for a new branch the commits that it starts from.
 */
export function remoteBases(repo: Repo, commit: string | undefined, { remote, previous }: Destination): string[] {
  const known = previous && repo.objects.startingWith(previous).length ? [previous] : [];
  if (!commit) return known;
  const bases = [...known, newestShared(repo, commit, [trunkOf(repo, remote)])];
  const tips = previous || !remote ? [] : [...repo.refs.list(`refs/remotes/${remote}/`).values()];
  if (tips.length) {
    const sent = repo.history.only([commit], tips), ids = new Set(sent.map(({ id }) => id));
    bases.push(...sent.length ? sent.flatMap(({ parents }) => parents).filter((id) => !ids.has(id)) : [commit]);
  }
  return [...new Set(bases)].filter((id) => id !== undefined).slice(0, MAX_BASES);
}
