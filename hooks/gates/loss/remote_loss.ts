import { shellWords } from "../../../lib/base/quote.ts";
import { counted } from "../../../lib/base/words.ts";
import type { Commit } from "../../../lib/git/history.ts";
import { shortName } from "../../../lib/git/refs.ts";
import { defaultBranches } from "../../../lib/git/remotes.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { droppedBy, pushesOf, type PushUpdate } from "../../../lib/simulate/git/push.ts";
import { isCopy, mainLines, missingCommits, storedCommits } from "./commits.ts";
import { listedCommits, type Objection } from "./messages.ts";
import type { JudgedCall } from "./judged_call.ts";

/** What the pushes of a call would remove from remotes, as far as the last fetch shows. */
export async function* remoteLosses({ actions, home, deadline }: JudgedCall): AsyncGenerator<Objection> {
  const timeline = new Timeline({ home, deadline });
  for (const action of actions) {
    const push = await pushesOf(actions, action, timeline);
    if (!push) continue;
    const { state, updates } = push;
    const deleted = new Set(updates.filter(({ deleted }) => deleted).map(({ tracking }) => tracking));
    for (const update of updates.filter(({ forced, deleted }) => forced || deleted)) {
      const objection = unseen(update, state) ??
        (update.deleted ? deletion(update, state, deleted) : rewrite(update, state));
      if (objection) yield objection;
    }
  }
}

/** An update whose remote side gatekit has no view of. */
function unseen(
  { known, tracking, previous, deleted, commit, ref, remote, source, forced }: PushUpdate,
  state: RepoState,
): Objection | undefined {
  if (known && tracking && (deleted ? previous : commit || !previous)) return undefined;
  // git refuses to push a branch that does not exist here. If a program has just made it, the lease still holds.
  const isLeased = known && tracking && forced === "lease" && !deleted;
  if (isLeased && !source && !defaultBranches(state.repo, remote).includes(shortName(ref))) return undefined;
  const isTag = ref.startsWith("refs/tags/");
  // A tag that marks a commit of a pushed branch can be made again.
  const marked = known && isTag && deleted && state.graph.get(ref);
  if (marked && !missingCommits(state, marked, [...state.graph.list("refs/remotes/").values()], []).length) {
    return undefined;
  }
  return {
    cause: `This would ${deleted ? "delete" : "overwrite"} ${shortName(ref)} on ${withoutLogin(remote)}, ` +
      "and gatekit cannot tell what that holds.",
    next: isTag
      ? "Push a tag of a new name instead."
      : "Fetch first, then spell out the remote and the branch, or push without forcing.",
    atMost: "ask",
  };
}

function deletion(
  { remote, ref, previous }: PushUpdate,
  state: RepoState,
  deleted: Set<string | undefined>,
): Objection | undefined {
  if (!previous) return undefined;
  const name = shortName(ref);
  if (defaultBranches(state.repo, remote).includes(name)) {
    return { cause: `This would delete ${name}, the default branch of ${remote}.`, next: "Leave that to the user." };
  }
  const staying = [...state.graph.list()].filter(([ref]) => !deleted.has(ref)).map(([, id]) => id);
  const commits = missingCommits(state, previous, staying, mainLines(state).filter((id) => staying.includes(id)));
  if (!commits.length) return undefined;
  const keep = shellWords(["git", "branch", `saved/${name}`, `${remote}/${name}`]);
  return {
    cause: `Deleting ${name} on ${remote} would lose ${counted(commits.length, "unmerged commit")}: ` +
      `${listedCommits(commits)}.`,
    next: `Merge the branch, or keep a copy first with \`${keep}\`.`,
    curable: true,
  };
}

function rewrite(update: PushUpdate, state: RepoState): Objection | undefined {
  const { remote, ref, forced } = update, name = shortName(ref), dropped = droppedBy(update, state);
  if (!dropped.length) return undefined;
  const isDefault = defaultBranches(state.repo, remote).includes(name);
  const mayLease = !isDefault && !foreign(dropped, update, state).length;
  if (mayLease && forced === "lease") return undefined;
  const lease = shellWords(["git", "push", "--force-with-lease", remote, pushed(update)]);
  const pull = shellWords(["git", "pull", "--rebase", remote, name]);
  return {
    cause: `This would remove ${counted(dropped.length, "commit")} from ${name} on ${remote}` +
      `${isDefault ? ", its default branch" : ""}: ${listedCommits(dropped)}.`,
    next: mayLease
      ? `Use \`${lease}\`, which spares what others have pushed since.`
      : `Take them in with \`${pull}\` and push without forcing, or push to a new branch.`,
    curable: mayLease,
  };
}

/** Of the commits that a push drops, those that are not the pusher's to drop. */
function foreign(dropped: Commit[], { commit, source, ref }: PushUpdate, state: RepoState): Commit[] {
  const { repo } = state, { history } = repo;
  const emails = [repo.config.get("user.email"), repo.refs.log("HEAD")[0]?.email];
  const ids = dropped.map(({ id }) => id), sent = storedCommits(state, [commit!]);
  const logged = [source ?? "HEAD", ref].flatMap((name) => repo.refs.log(name)).map(({ to }) => to)
    .filter((id) => repo.objects.startingWith(id).length);
  // Commits that the branch never had here came from elsewhere, whoever wrote them.
  const neverHad = new Set(logged.length ? history.only(ids, [...logged, ...sent]).map(({ id }) => id) : []);
  const replacements = history.only(sent, ids);
  return history.only(ids, sent).filter((old) =>
    old.parents.length < 2 && (neverHad.has(old.id) || !emails.includes(old.author.email)) &&
    !replacements.some((other) => isCopy(state, old, other))
  );
}

function pushed({ source, ref }: PushUpdate): string {
  return source === ref ? shortName(ref) : `${shortName(source ?? "HEAD")}:${shortName(ref)}`;
}

function withoutLogin(remote: string): string {
  return remote.replace(/\/\/[^/@]*@/, "//");
}
