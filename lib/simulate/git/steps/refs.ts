// Subcommands that move or delete refs, and those that empty git's own safety net.
import { parseRefspec } from "../../../git/remotes.ts";
import { valueOf, wordsOf } from "../../../shell/git/command_line.ts";
import type { Step } from "../step.ts";

const LISTS = ["--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "--show-current"];
const AT_ONCE = /^(now|all|0|[01][. ]?(second|minute|hour)s?([. ]ago)?)$/;

export function branch(step: Step): void {
  const { graph } = step.state, names = wordsOf(step.git), forced = step.has("--force");
  const [first, second] = names;
  if (!first || step.has(...LISTS, "--set-upstream-to", "--unset-upstream", "--edit-description")) return;
  if (step.has("--delete")) {
    for (const name of step.has("--remotes") ? [] : names) {
      const ref = name.startsWith("@{") ? graph.refNamed(name) : `refs/heads/${name}`;
      if (!step.isKnown(name) && forced) step.unknownTarget(name);
      else if (ref && ref !== graph.headRef && forced) graph.set(ref, undefined);
    }
    return;
  }
  const copies = step.has("--move", "--copy");
  const name = copies ? second ?? first : first, ref = `refs/heads/${name}`;
  const source = copies && second ? `refs/heads/${first}` : graph.headRef;
  if (!step.isKnown(name) && forced) return step.unknownTarget(name);
  if ((graph.get(ref) && !forced) || (copies && source === ref)) return;
  point(step, ref, copies ? source : second ?? "HEAD");
  if (!step.has("--move")) return;
  graph.set(source, undefined, true);
  if (graph.headRef === source) graph.headRef = ref;
}

export function tag(step: Step): void {
  const { graph } = step.state, names = wordsOf(step.git), ref = `refs/tags/${names[0]}`;
  if (step.has("--delete")) names.forEach((name) => graph.set(`refs/tags/${name}`, undefined));
  else if (names.length && !step.has(...LISTS, "--verify", "-n") && (!graph.get(ref) || step.has("--force"))) {
    point(step, ref, names[1] ?? "HEAD");
  }
}

export function updateRef(step: Step): void {
  const { git, action, state: { graph } } = step;
  if (step.has("--stdin") && action.stdin === undefined) return step.unknownTarget("--stdin");
  const orders = step.has("--stdin")
    ? action.stdin!.split("\n").map((line) => line.split(" "))
    : [[step.has("-d") ? "delete" : "update", ...git.operands]];
  for (const [verb, ref, value] of orders) {
    if (!ref || !/^(delete|update|create)$/.test(verb)) continue;
    if (!step.isKnown(ref)) step.unknownTarget(ref);
    else if (verb !== "delete" && !/^0+$/.test(value)) point(step, ref, value ?? "HEAD");
    else if (ref === "refs/stash") graph.stashes = [];
    else graph.set(ref, undefined, ref.startsWith("refs/remotes/") || ref.startsWith("refs/original/"));
  }
}

/** A forced fetch into a local branch moves it to what the remote was last known to have. */
export function fetch(step: Step): void {
  const [remote, ...specs] = wordsOf(step.git);
  for (const { source, target, forced } of specs.map(parseRefspec)) {
    const branch = target?.replace(/^refs\/heads\//, "");
    if (!branch || /^refs\/|\*/.test(branch) || !(forced || step.has("--force"))) continue;
    const from = remote === "." ? source : `refs/remotes/${remote}/${source.replace(/^refs\/heads\//, "")}`;
    // A ref that is not mirrored here, such as a pull request's, is most likely being fetched again.
    if (step.state.graph.resolve(from)) point(step, `refs/heads/${branch}`, from);
  }
}

/** Sets a ref. A revision that cannot be resolved is taken to hold none of the ref's commits. */
export function point({ state: { graph } }: Step, ref: string, revision: string): void {
  graph.set(ref, graph.resolve(revision) ?? graph.add({ parents: [], files: graph.filesOf(undefined) }));
}

export function reflog(step: Step): void {
  const { git, state } = step, [verb, ...refs] = git.operands;
  if (verb === "delete") {
    const stashes = refs.filter((ref) => /^(refs\/)?stash@/.test(ref)).flatMap((ref) => state.graph.resolve(ref) ?? []);
    for (const id of stashes) state.graph.dropStash(id);
  }
  const atOnce = (option: string) => AT_ONCE.test(valueOf(git, option) ?? "");
  if (verb !== "drop" && !(verb === "expire" && (atOnce("--expire") || atOnce("--expire-unreachable")))) return;
  state.expired.add("reflog");
  if (step.has("--all") || refs.some((ref) => /^(refs\/)?stash$/.test(ref))) state.graph.stashes = [];
}

export function prune(step: Step): void {
  const { git, state } = step;
  const expiry = git.name === "prune"
    ? valueOf(git, "--expire") ?? "now"
    : valueOf(git, "--prune") ?? git.config["gc.pruneexpire"];
  if (AT_ONCE.test(expiry ?? "") && !step.has("--no-prune")) state.expired.add("objects");
}
