import { valueOf, wordsOf } from "../../../shell/git/command_line.ts";
import type { Step } from "../step.ts";
import { restorePaths } from "./restore.ts";
import { carryTo, forceTo } from "./trees.ts";

export function checkout(step: Step): void {
  const { git } = step, [first] = git.operands;
  const creates = step.has("-b", "-B", "--orphan");
  const isRevision = first !== undefined &&
    (creates || !!git.paths || !step.isKnown(first) || !!startOf(step, first) || !!remoteTwin(step, first));
  const paths = wordsOf(git).slice(Number(isRevision));
  const isFile = first !== undefined && step.state.disk.kind(`${git.dir}/${first}`);
  // A lone word that is neither a revision nor a file may be a branch that is fetched by then.
  const isUnfetched = !isRevision && paths.length === 1 && !git.paths && !isFile && step.has("--force");
  if (isUnfetched || !(step.hasPaths(paths) || step.has("--patch"))) return switchBranch(step);
  const source = isRevision ? first : undefined;
  restorePaths(step, paths, { source, worktree: true, staged: isRevision, overlay: !step.has("--no-overlay") });
}

export function switchBranch(step: Step): void {
  const { git, state } = step, { graph } = state;
  const [written] = git.operands;
  const start = written === "-" ? "@{-1}" : written ?? "HEAD";
  const named = valueOf(git, "-b", "-B", "--create", "--force-create", "--orphan");
  const local = graph.get(`refs/heads/${start}`) ? `refs/heads/${start}` : graph.refNamed(start);
  const twin = named || startOf(step, start) ? undefined : remoteTwin(step, start);
  const created = named ?? (twin ? start : step.has("--track") ? start.replace(/^[^/]*\//, "") : undefined);
  const id = twin ? graph.get(twin) : startOf(step, start);
  const replaces = step.has("-B", "--force-create");
  if (created && !replaces && graph.get(`refs/heads/${created}`)) return;
  if (created && replaces && !step.isKnown(created)) step.unknownTarget(created);

  const empties = git.name === "switch" && step.has("--orphan");
  const target = graph.filesOf(empties ? undefined : id ?? graph.head);
  if (!id && start !== "HEAD") step.opaque = true;
  if (step.has("--force", "--discard-changes")) forceTo(step, target);
  else if (id !== graph.head || empties) {
    if (!carryTo(step, target, step.has("--merge"))) return;
  }
  if (created) {
    const ref = `refs/heads/${created}`, upstream = twin ?? local;
    if (!step.has("--orphan")) graph.set(ref, id ?? graph.add({ parents: [], files: target }));
    if (upstream?.startsWith("refs/remotes/") && !step.has("--no-track")) graph.upstreams.set(ref, upstream);
    graph.checkOut(ref);
  } else if (local?.startsWith("refs/heads/") && !step.has("--detach")) graph.checkOut(local);
  else if (id && (start !== "HEAD" || step.has("--detach"))) graph.checkOut("HEAD", id);
}

function startOf({ state: { graph } }: Step, word: string): string | undefined {
  return graph.get(`refs/heads/${word}`) ?? graph.resolve(word === "-" ? "@{-1}" : word);
}

/** The remote branch that git makes a local one from, when it is given a name that only a remote has. */
function remoteTwin({ state: { graph } }: Step, name: string): string | undefined {
  return [...graph.list("refs/remotes/").keys()].find((ref) => ref.split("/").slice(3).join("/") === name);
}
