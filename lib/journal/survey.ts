// How much of a tree each occasion looks at, and the fall back to coarser checkpoints when looking takes too long.
import { repoAt } from "../git/locate.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { gitStamp } from "./git_stamp.ts";
import { Look } from "./look.ts";
import type { TreeState } from "./state.ts";
import type { GitMoves } from "./step.ts";

/** No look goes on for longer, so that the gates keep their time. */
const LONGEST_MS = 6000;
/** For a look at a call's own paths, which may be a folder as large as the disk. */
const PATHS_MS = 1000;
const MAX_ENTRIES = 300_000;
/** A tree that was too large for any look is tried again at the start of a session after this time. */
const TRY_AGAIN_MS = 86_400_000;

const COARSER = {
  turns: "Looking at this project's files takes too long to do around every call. The journal now looks at each " +
    "prompt and stop, and at the paths that a call names, so `rewind` can take back a turn but not always one call.",
  paths: "This project has too many files for the journal to look at. It now saves only the paths that a call names, " +
    "so what an unknown program changes cannot be taken back. Have git ignore folders that tools fill.",
};

const REPOSITORY_GONE = "This project's git repository is gone. The journal has no copy of its history, nor of a " +
  "committed file that went with it. Get those from a remote or a backup.";

/** What a checkpoint saw. `isWhole` when that was all of its tree. */
export interface Survey {
  look: Look;
  git?: GitMoves;
  isWhole: boolean;
}

/** Looks at a checkpoint's tree, and brings the tree's `git` and `coarse` up to date. */
export async function survey(checkpoint: Checkpoint): Promise<Survey> {
  const { occasion: { project, limits, event, plan, guarded, only }, root, state, tree, list, ending, notices } =
    checkpoint;
  if (only) {
    const look = new Look(root, list, Infinity, { home: project.home });
    await look.atPaths(only.paths, only.before, false);
    return { look, isWhole: false };
  }
  const call = plan ?? ending, started = performance.now();
  const open = state.sessions.flatMap(({ calls }) => calls).filter((one) => one.tree === tree.root);
  const startsAnew = event?.name === "SessionStart" && Math.abs(Date.now() - tree.lookedAt) > TRY_AGAIN_MS;
  const mayLook = call
    ? call.shell && (!tree.coarse || (tree.coarse === "turns" && !list.get("")))
    : event?.name === "SessionEnd"
    ? open.length > 0 && tree.coarse !== "paths"
    : tree.coarse !== "paths" || startsAnew;

  async function lookAtPaths(until: number, isWhole: boolean): Promise<Look> {
    const look = new Look(root, list, until, { home: project.home, guarded });
    await look.atPaths((isWhole || !call ? open : ending ? [ending] : []).flatMap(({ paths }) => paths), false);
    if (state.restoring && state.restoring.tree === tree.root) await look.atPaths(state.restoring.paths, false, false);
    await look.atPaths(plan?.paths ?? [], true);
    return look;
  }
  function setCoarse(coarse: TreeState["coarse"]): void {
    if (coarse && coarse !== tree.coarse) notices.push(COARSER[coarse]);
    tree.coarse = coarse;
  }

  let look = await lookAtPaths(started + (mayLook ? LONGEST_MS : PATHS_MS), mayLook);
  const began = performance.now(), isWhole = mayLook && list.size <= MAX_ENTRIES && await look.atEverything();
  if (isWhole) {
    // One slow look may have met a cold cache or a busy moment.
    const isSlow = performance.now() - began > limits.maxLookTime / (tree.coarse ? 2 : 1);
    setCoarse(isSlow && tree.wasSlow ? "turns" : undefined);
    tree.wasSlow = isSlow || undefined;
    const changesRules = [...look.seen.keys()].some((path) => path.endsWith(".gitignore"));
    if (list.get("") && (changesRules || event?.name === "SessionStart")) await look.atSkipped();
  } else if (mayLook) {
    setCoarse(tree.coarse || list.size > MAX_ENTRIES ? "paths" : "turns");
    tree.wasSlow = true;
    tree.lookedAt = checkpoint.time;
    look = await lookAtPaths(performance.now() + PATHS_MS, false);
  }
  await look.listFolders();
  if (look.isUnfinished && isWhole) {
    notices.push("The journal has not listed all of this project's folders yet, and goes on at its next look.");
  }
  const hadGit = !!tree.git, git = !call || call.shell || !hadGit ? await lookAtGit(look, tree) : undefined;
  if (hadGit && !tree.git && !tree.root) notices.push(REPOSITORY_GONE);
  return { look, isWhole, git };
}

async function lookAtGit(look: Look, tree: TreeState): Promise<GitMoves | undefined> {
  const location = repoAt(look.root), before = tree.git;
  if (!location) {
    if (before) look.reconsider(look.list.beneath(""));
    return tree.git = undefined;
  }
  if (before?.stamp && before.stamp === gitStamp(location, before.folders)) return undefined;
  const [{ repo }, { gitMoves, movedInHead, readGitState }] = await Promise.all([look.git(), import("./git_state.ts")]);
  if (!repo) return undefined;
  tree.git = readGitState(repo, before);
  if (!before) return undefined;
  const moved = movedInHead(repo, before, tree.git);
  look.reconsider(moved ? moved.flatMap((path) => look.list.get(path) ?? []) : look.list.beneath(""));
  return gitMoves(repo, before, tree.git, tree.lookedAt);
}
