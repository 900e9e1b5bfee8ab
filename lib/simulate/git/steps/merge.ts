// Subcommands that bring in other commits. git refuses to run them over local changes, so they lose none.
import { valueOf } from "../../../shell/git/command_line.ts";
import { carriedBy } from "../../disk.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Step } from "../step.ts";
import { carryTo, forceTo, worthFollowing } from "./trees.ts";

export function merge(step: Step): void {
  if (!resumes(step)) join(step, step.git.operands[0] ?? "@{u}", false);
}

export function pull(step: Step): void {
  const { git, state: { repo, graph } } = step, [remote, branch] = git.operands;
  const configured = repo.config.flag(`branch.${graph.branch}.rebase`, repo.config.flag("pull.rebase"));
  const rebases = step.has("--rebase") ? valueOf(git, "--rebase") !== "false" : configured && !step.has("--no-rebase");
  // The fetch can bring more than the remote's last known state.
  step.opaque = true;
  join(step, branch ? `refs/remotes/${remote}/${branch}` : "@{u}", rebases);
}

export function rebase(step: Step): void {
  const { git, state: { graph } } = step, [upstream = "@{u}", branch] = git.operands;
  if (resumes(step)) return;
  if (branch && graph.get(`refs/heads/${branch}`)) {
    if (!carryTo(step, graph.filesOf(graph.get(`refs/heads/${branch}`)))) return;
    graph.checkOut(`refs/heads/${branch}`);
  }
  join(step, valueOf(git, "--onto") ?? upstream, true);
}

export function pick(step: Step): void {
  const { git, state } = step, { graph } = state;
  for (const revision of resumes(step) ? [] : git.operands) {
    const id = graph.resolve(revision.replace(/^.*\.\./, "") || "HEAD");
    if (!id || !graph.head) return void (step.opaque = true);
    const start = revision.includes("..") ? graph.resolve(revision.split("..")[0] || "HEAD") : graph.parentsOf(id)[0];
    const [before, after] = (git.name === "revert" ? [id, start] : [start, id]).map((side) => graph.filesOf(side));
    const files = bringIn(step, before, after);
    const rewrites = git.name === "revert" ? [] : [id];
    if (!step.has("--no-commit")) graph.set("HEAD", graph.add({ parents: [graph.head], files, rewrites }), true);
  }
}

export function am(step: Step): void {
  if (!resumes(step)) step.opaque = true;
}

/** Handles `--abort` and its kin. Giving up an operation is ordinary work, although it resets files. */
function resumes(step: Step): boolean {
  const { state } = step;
  if (!step.has("--abort", "--skip", "--continue", "--quit", "--edit-todo", "--show-current-patch")) return false;
  if (!state.repo.operation()) return true;
  step.opaque = step.sanctioned = true;
  if (step.has("--abort", "--skip")) forceTo(step, state.committed, step.git.name !== "rebase");
  return true;
}

function join(step: Step, revision: string, rebases: boolean): void {
  const { graph, repo } = step.state, { head } = graph;
  const other = graph.resolve(revision === "-" ? "@{-1}" : revision);
  if (!head || !other) return void (step.opaque = true);
  const [ours, theirs] = [head, other].map((id) => graph.reach([id]).stored.at(-1));
  const isBehind = graph.reach([other]).stored.some((id) => head === ours && repo.history.isAncestor(head, id));
  const base = ours && theirs && repo.history.mergeBase(ours, theirs);
  if (base === other && !rebases) return;
  if (!isBehind && step.has("--ff-only")) return;
  const files = bringIn(step, graph.filesOf(base), graph.filesOf(other));
  if (step.has("--squash", "--no-commit")) return;
  const commit = rebases ? { parents: [other], files, rewrites: [head] } : { parents: [head, other], files };
  graph.set("HEAD", isBehind && !step.has("--no-ff") ? other : graph.add(commit), true);
}

/** Applies the changes between two snapshots to the files and the index, and gives HEAD's files with them. */
function bringIn(step: Step, before: Snapshot, after: Snapshot): Snapshot {
  const { state } = step, { committed } = state, paths = before.differences(after);
  for (const path of worthFollowing(step, paths)) {
    if (!state.index.get(path) && state.repo.ignoreRules.ignores(path, false)) step.put(path, after.get(path));
    else step.merge(path, before.get(path), after.get(path));
  }
  const joined = (path: string) => {
    const [base, ours, theirs] = [before, committed, after].map((side) => side.get(path));
    if (ours?.id === base?.id || ours?.id === theirs?.id) return theirs;
    return state.disk.fresh([ours, theirs].flatMap(carriedBy));
  };
  const files = committed.with(paths, joined);
  state.index = state.index.with(paths, (path) => files.get(path));
  return files;
}
