// Subcommands that put stored content back over files.
import { MODE, Scope } from "../../../git/paths.ts";
import { valueOf, wordsOf } from "../../../shell/git/command_line.ts";
import { same } from "../../disk.ts";
import { Snapshot, sorted } from "../snapshot.ts";
import type { Step } from "../step.ts";
import { carryTo, forceTo } from "./trees.ts";

interface Restoring {
  /** A revision; without one, the index. */
  source?: string;
  worktree: boolean;
  staged: boolean;
  /** Files that the source lacks are left alone. */
  overlay: boolean;
}

/** Restores the paths that `words` select. */
export function restorePaths(step: Step, words: string[], { source, worktree, staged, overlay }: Restoring): void {
  const { state } = step;
  const { scope, matches } = step.select(words, (word) => worktree && hasChanges(step) && step.unknownTarget(word));
  const id = source === undefined ? undefined : state.graph.resolve(source);
  // Whatever commit it turns out to be, it does not hold the unsaved changes.
  if (source !== undefined && !id && source !== "HEAD") step.opaque = true;
  const from = source === undefined ? state.index : id ? state.graph.filesOf(id) : state.committed;
  const paths = sorted([...state.index.differences(from, scope), ...state.modified(scope)])
    .filter((path) => matches(path) && (!overlay || from.get(path)) && !state.repo.index.get(path)?.skipWorktree);
  for (const path of worktree ? paths : []) {
    if (source === undefined && state.isConflicted(path)) takeSide(step, path);
    else if ((from.get(path) ?? state.index.get(path))?.mode !== MODE.submodule) step.put(path, from.get(path));
    if (staged && !same(state.index.get(path), from.get(path))) step.discardStaged(path);
  }
  if (staged) state.index = state.index.with(paths, (path) => from.get(path));
}

function hasChanges({ state }: Step): boolean {
  return state.modified(new Scope()).length > 0 || state.index.differences(state.committed).length > 0;
}

/** git leaves a file in conflict alone, unless it is told which side to take. */
function takeSide(step: Step, path: string): void {
  if (!step.has("--ours", "--theirs", "--merge", "--conflict")) return;
  const id = step.has("--ours", "--theirs") && step.state.repo.resolve(`:${step.has("--ours") ? 2 : 3}:${path}`);
  step.sanctioned = true;
  step.put(path, id ? { mode: MODE.file, id } : step.state.disk.fresh([]));
  step.sanctioned = false;
}

export function gitRestore(step: Step): void {
  const staged = step.has("--staged"), words = wordsOf(step.git);
  if (!step.hasPaths(words) && !step.has("--patch")) return;
  const source = valueOf(step.git, "--source") ?? (staged ? "HEAD" : undefined);
  restorePaths(step, words, {
    source,
    staged,
    worktree: step.has("--worktree") || !staged,
    overlay: step.has("--overlay"),
  });
}

export function reset(step: Step): void {
  const { git, state } = step, { graph } = state;
  const mode = Object.keys(git.options).findLast((option) => /^--(hard|soft|mixed|merge|keep)$/.test(option));
  const [first] = git.operands;
  const isRevision = first !== undefined && (!!mode || !!git.paths || first === "HEAD" || !!graph.resolve(first));
  const [revision, paths] = [isRevision ? first : "HEAD", wordsOf(git).slice(Number(isRevision))];
  if (step.hasPaths(paths) || step.has("--patch")) {
    if (!mode || mode === "--mixed") {
      restorePaths(step, paths, { source: revision, staged: true, worktree: false, overlay: false });
    }
    return;
  }
  // A name that is not there yet may be fetched or made by then.
  const found = graph.resolve(revision), id = found ?? graph.head, target = graph.filesOf(id);
  const keepsFiles = !mode || mode === "--soft" || mode === "--mixed";
  if (!found && revision !== "HEAD" && !keepsFiles) {
    step.opaque = true;
    if (graph.head) graph.abandoned.push({ id: graph.head, ref: graph.headRef, how: "moved" });
    graph.moved.set(graph.headRef, graph.add({ parents: [], files: target }));
  }
  if (mode === "--hard" || mode === "--merge") forceTo(step, target, mode === "--merge");
  else if (mode === "--keep" && !carryTo(step, target)) return;
  else if (mode !== "--soft") state.index = target;
  state.uncommitted ||= keepsFiles && id !== graph.head;
  graph.moved.set("ORIG_HEAD", graph.head);
  if (found) graph.set("HEAD", found, keepsFiles);
}

export function gitReadTree(step: Step): void {
  const { state, git } = step;
  const id = state.graph.resolve(git.operands.at(-1) ?? "HEAD");
  const target = step.has("--empty") ? new Snapshot(state.repo) : state.graph.filesOf(id ?? state.graph.head);
  if (step.has("--prefix")) step.opaque = step.has("-u");
  else if (!step.has("-u")) state.index = target;
  else if (step.has("--reset")) forceTo(step, target);
  else carryTo(step, target);
}

export function checkoutIndex(step: Step): void {
  const { state } = step;
  if (step.has("--prefix", "--temp")) return void (step.opaque = true);
  const given = step.has("--stdin") ? step.action.stdin?.match(/[^\0\n]+/g) : wordsOf(step.git);
  const words = step.has("--all") ? ["."] : given;
  if (!words) return step.has("--force") ? step.unknownTarget("--stdin") : undefined;
  if (!words.length) return;
  const { scope, matches } = step.select(words, (word) => step.has("--force") && step.unknownTarget(word));
  for (const path of state.modified(scope).filter(matches)) {
    if (state.working(path) ? step.has("--force") : !step.has("--no-create")) step.put(path, state.index.get(path));
  }
}
