import { wordsOf } from "../../../shell/git/command_line.ts";
import type { Content } from "../../disk.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Step } from "../step.ts";

/** Gives what is staged for a path. */
type Staging = (path: string) => Content | undefined;

/** Hunks that are picked one by one may all be left out, so they count as saving nothing of the file. */
function staging(step: Step): Staging {
  const { state } = step,
    picks = step.has("--patch", "--interactive") || (step.git.name === "add" && step.has("--edit"));
  return (path) => picks ? state.disk.fresh([]) : state.working(path);
}

export function add(step: Step, staged: Staging = staging(step)): void {
  const { state } = step, words = wordsOf(step.git);
  const everything = step.has("--all", "--update", "--patch", "--interactive", "--edit");
  if (!step.hasPaths(words) && !everything) return;
  const { scope, matches } = step.select(words);
  const takesNew = !step.has("--update", "--patch", "--renormalize");
  if (takesNew) state.repo.workTree.scan(scope);
  const tracked = state.modified(scope).filter((path) => !step.has("--no-all") || state.working(path));
  const others = takesNew ? state.untracked(scope) : [];
  const untracked = others.filter(({ ignored }) => !ignored || step.has("--force"))
    .flatMap(({ path, kind }) => kind === "folder" ? state.filesAt(path) : path);
  if (!step.has("--intent-to-add")) {
    state.index = state.index.with([...tracked, ...untracked].filter(matches), staged);
  } else {
    const id = state.repo.objects.idOf(new Uint8Array());
    state.index = state.index.with(untracked.filter(matches), (path) => ({ mode: state.working(path)?.mode ?? 0, id }));
  }
}

export function commit(step: Step): void {
  const { graph } = step.state, { head } = graph, files = stageCommit(step);
  if (!files) return;
  const amends = head !== undefined && step.has("--amend");
  const merged = graph.get("MERGE_HEAD");
  const parents = amends ? graph.parentsOf(head) : [head, merged].filter((id) => id !== undefined);
  graph.moved.set("MERGE_HEAD", undefined);
  graph.set("HEAD", graph.add({ parents, files, rewrites: amends ? [head] : [] }), true);
}

/** Stages what a commit takes by itself, and gives the commit's files. Undefined when none is made. */
export function stageCommit(step: Step, staged: Staging = staging(step)): Snapshot | undefined {
  const { state } = step, { committed } = state, words = wordsOf(step.git);
  if (step.has("--short", "--porcelain", "--long")) return undefined;
  const limited = step.hasPaths(words) || step.has("--only");
  let files: Snapshot = state.index;
  if (limited || step.has("--all", "--patch", "--interactive")) {
    const { scope, matches } = step.select(words);
    const candidates = [...state.modified(scope), ...limited ? state.index.differences(committed, scope) : []];
    const paths = step.has("--only") && !step.hasPaths(words) ? [] : candidates.filter(matches);
    state.index = state.index.with(paths, staged);
    files = limited && !step.has("--include") ? committed.with(paths, staged) : state.index;
  }
  return files;
}
