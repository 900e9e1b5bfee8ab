// Worktrees share one list of stashes, and their files have the same names.
import { lstat } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import { currentBranch } from "../../../lib/git/refs.ts";
import type { Repo } from "../../../lib/git/repo.ts";
import { ifReadable } from "../../../lib/journal/repositories.ts";
import { Journal } from "../../../lib/journal/journal.ts";
import { journalledProjects } from "../../../lib/journal/worktrees.ts";
import { UnreadableRepo } from "../../../lib/git/unreadable.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import type { Objection } from "./messages.ts";
import { takesStash } from "./sharing.ts";

/** The stashes of other worktrees that a call would pop. */
export async function* foreignStashes(context: EventContext): AsyncGenerator<Objection> {
  const { project: { home }, deadline } = context, actions = await context.actions();
  const timeline = new Timeline({ home, deadline });
  for (const action of actions.filter(takesStash)) {
    const state = await timeline.stateBefore(actions, action).catch((error) => {
      if (!(error instanceof UnreadableRepo)) throw error;
    });
    if (!state || state.repo.worktrees().length < 2) continue;
    const [verb, ...rest] = action.git!.operands, word = rest[verb === "branch" ? 1 : 0] ?? "0";
    const id = /^\d+$/.test(word) ? state.graph.stashes[Number(word)] : state.graph.resolve(word);
    const stash = state.repo.stashes().find(({ to }) => to === id);
    const root = stash && await originOf(stash, state.repo, context);
    if (!root || root === state.repo.root) continue;
    yield {
      cause: `The stash ${JSON.stringify(stash.message.slice(0, 60))} was made in another worktree, ${root}. ` +
        "All worktrees share one list of stashes.",
      next: "Find yours with `git stash list`, and pop it by name. " +
        `To copy this one and leave it there, run \`git stash apply ${id!.slice(0, 12)}\`.`,
      curable: true,
    };
  }
}

/** The worktree that a stash was made in. Undefined when that is not known, or this session made it. */
async function originOf(
  { to, message }: { to: string; message: string },
  repo: Repo,
  { event, project, journal }: EventContext,
): Promise<string | undefined> {
  const journals = [await journal(), ...journalledProjects(project).slice(1).map((one) => new Journal(one))],
    trees = repo.worktrees();
  const sightings = journals.flatMap((one) =>
    one.steps().filter(({ git }) => git?.stashes?.made.includes(to))
      .map((step) => ({ ...step, tree: step.tree ?? one.project.root }))
  ).sort((a, b) => Number(b.by === "agent") - Number(a.by === "agent") || a.time - b.time);
  const [first] = sightings;
  if (first?.by === "agent" && first.session === event.session) return undefined;
  // git names the branch in the message, and a branch is checked out in one worktree at most.
  const branch = /^(?:WIP on|On) ([^:]+):/.exec(message)?.[1];
  const tree = trees.find((one) => first?.by === "agent" ? one.root === first.tree : currentBranch(one) === branch);
  return branch || first ? tree?.root : undefined;
}

/** The first file of the main checkout that a call in a linked worktree would change. */
export async function* mainCheckoutEdits({ actions, tree, repo }: EventContext): AsyncGenerator<Objection> {
  const { root, git } = tree();
  for (const { path } of (await actions()).flatMap(({ git, writes, deletes }) => git ? [] : [...writes, ...deletes])) {
    const place = locateRepo(lstat(path)?.isDirectory ? path : dirname(path));
    if (!place || place.gitDir !== git!.commonDir) continue;
    // What git ignores, such as notes or local settings, is often kept in the main checkout alone.
    const main = (await repo(place.root))!, name = relativeTo(main.root, path);
    const holdsWorktrees = main.worktrees().some((one) => one.root !== main.root && isWithin(path, one.root));
    if (/^\.git(\/|$)/.test(name) || holdsWorktrees || ifReadable(() => main.isIgnored(path))) continue;
    return yield {
      cause: `This would change ${path} in the main checkout, but you are working in the worktree ${root}.`,
      next: `Change the worktree's own copy, ${root}/${name}.`,
      curable: true,
    };
  }
}
