import { MODE } from "../../../git/paths.ts";
import { same } from "../../disk.ts";
import { sorted } from "../snapshot.ts";
import type { Step } from "../step.ts";

export function stash(step: Step): void {
  const { graph } = step.state, [verb = "push", ...rest] = step.git.operands;
  if (verb === "push") return push(step, [...rest, ...step.git.paths ?? []]);
  if (verb === "save") return push(step, []);
  if (verb === "clear") return void (graph.stashes = []);
  if (!/^(drop|pop|apply|branch)$/.test(verb)) return;
  const word = rest[verb === "branch" ? 1 : 0] ?? "0";
  if (!step.isKnown(word)) {
    return verb === "drop" && graph.stashes.length ? step.unknownTarget(word) : void (step.opaque = true);
  }
  const id = /^\d+$/.test(word) ? graph.stashes[Number(word)] : graph.resolve(word);
  if (!id) return;
  if (verb !== "drop") {
    for (const { path, before, after } of step.state.stashed(id)) step.merge(path, before, after);
    // New files that were staged come back staged.
    const files = graph.filesOf(id), added = files.differences(graph.filesOf(graph.parentsOf(id)[0]));
    step.state.index = step.state.index.with(
      added.filter((path) => !step.state.index.get(path)),
      (path) => files.get(path),
    );
  }
  if (verb !== "apply") graph.dropStash(id);
}

function push(step: Step, words: string[]): void {
  const { state } = step, { graph, index, committed } = state, { head } = graph;
  if (!head || step.has("--patch")) return void (step.opaque = true);
  const { scope, matches } = step.select(words);
  const stagedOnly = step.has("--staged");
  const tracked = sorted([...index.differences(committed, scope), ...stagedOnly ? [] : state.modified(scope)])
    .filter((path) => matches(path) && (index.get(path) ?? committed.get(path))?.mode !== MODE.submodule);
  const untracked = (step.has("--include-untracked", "--all") ? state.untracked(scope) : [])
    .filter(({ path, kind, ignored }) => matches(path) && kind !== "repository" && (!ignored || step.has("--all")))
    .map(({ path }) => path);
  if (!tracked.length && !untracked.length) return;

  const held = (path: string) => state.working(path) ?? state.disk.fresh(state.disk.carriedAt(state.absolute(path)));
  const parents = [head, graph.add({ parents: [head], files: index })];
  if (untracked.length) parents.push(graph.add({ parents: [], files: graph.filesOf(undefined).with(untracked, held) }));
  const files = committed.with(tracked, (path) => stagedOnly ? index.get(path) : state.working(path));
  graph.stashes = [graph.add({ parents, files }), ...graph.stashes];

  const target = step.has("--keep-index") ? index : committed;
  for (const path of tracked) {
    if (!same(index.get(path), target.get(path))) step.discardStaged(path);
    if (stagedOnly) step.merge(path, index.get(path), target.get(path));
    else step.put(path, target.get(path));
  }
  for (const path of untracked) step.put(path, undefined);
  state.index = index.with(tracked, (path) => target.get(path));
}
