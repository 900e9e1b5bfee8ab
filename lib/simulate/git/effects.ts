import { basename, resolvePath } from "../../base/path.ts";
import type { Arg, Invocation } from "../../shell/program.ts";
import { lazyStream } from "../../shell/stream.ts";
import { type GitCommand, has, valueOf, wordsOf } from "../../shell/git/command_line.ts";
import { locationOf } from "../../shell/git/location.ts";
import { appliesToFiles, reversedDiff } from "./risk.ts";

/** Records what a subcommand does to files outside git's own folder. */
export async function recordEffects(call: Invocation, git: GitCommand): Promise<void> {
  const [first, second] = wordsOf(git);
  if (git.name === "clone" || git.name === "init") makeRepository(call, git);
  else if (git.name === "config") {
    const file = valueOf(git, "--file"), reads = has(git, "--get", "--get-all", "--get-regexp") || first === "get";
    const changes = !reads && (second || has(git, "--unset", "--remove-section"));
    if (file && changes) call.write(pathOf(git, file), { kind: "edit" });
  } else if (git.name === "bundle") {
    if (first === "create" && second) call.write(pathOf(git, second));
  } else if (git.name === "bisect") call.action.opaque = true;
  else if (git.name === "apply" && !reversedDiff(call.action)) await apply(call, git);
  else if (git.name === "submodule" && first === "foreach") await forEachSubmodule(call, git);
  else if (!changesNoFile(git)) await recordStep(call, git);
}

function pathOf(git: GitCommand, word: string): Arg {
  return { text: resolvePath(git.dir, word), known: !git.adrift && !git.unresolved.includes(word) };
}

function makeRepository(call: Invocation, git: GitCommand): void {
  const [first, second] = wordsOf(git), clones = git.name === "clone";
  const nameOfSource = () => basename(first?.replace(/(\/?\.git)?\/*$/, "") ?? "").replace(/^.*:/, "");
  const { text: dir, known } = pathOf(git, clones ? second ?? nameOfSource() : first ?? ".");
  call.action.opaque = clones;
  if (!known || call.tree.kind(`${dir}/.git`)) return;
  call.makeFolder(`${dir}/.git`);
  if (clones) call.write(dir, { kind: "touch" });
  call.write(`${dir}/.git`, { kind: "touch" });
}

/** Common uses that need no look at the repository. */
function changesNoFile(git: GitCommand): boolean {
  const { name, operands } = git;
  if (name === "stash" || name === "worktree" || name === "submodule") {
    return /^(list|show|status|prune)$/.test(operands[0]);
  }
  if (name === "reset") return !has(git, "--hard", "--merge", "--keep");
  if (name === "restore") return has(git, "--staged") && !has(git, "--worktree");
  return has(git, "-b", "--create") && !operands.length && Object.keys(git.options).length === 1;
}

async function recordStep(call: Invocation, git: GitCommand): Promise<void> {
  const [{ afterFailureOf, fromSteps, Timeline, timelineOf }, { contentText }] = await Promise.all([
    import("../timeline.ts"),
    import("./text.ts"),
  ]);
  const { action, actions, deadline } = call;
  const options = { home: git.home, deadline }, course = afterFailureOf(actions, action);
  const timeline = await (course ? new Timeline(options) : timelineOf(actions, options)).play(
    course ?? actions,
    action,
  );
  const redirects = action.writes.length;
  const step = timeline.step(action);
  for (const one of timeline.unknownTargets) if (one.action === action) call.unknown("delete", one.reason);
  action.opaque = step?.opaque ?? !has(git, "--dry-run");
  for (const { path, content, merged, movedTo, named } of step?.changes ?? []) {
    deadline();
    if (movedTo) call.copy(path, movedTo);
    if (!content) {
      call.remove(path, { named, ...movedTo && { movedTo } });
      continue;
    }
    const text = lazyStream(() => contentText(step!.state.repo, content));
    call.write(path, { kind: merged ? "edit" : "replace", content: text, follow: false });
  }
  for (const effect of [...action.writes.slice(redirects), ...action.deletes]) fromSteps.add(effect);
}

async function apply(call: Invocation, git: GitCommand): Promise<void> {
  if (!appliesToFiles(git)) return;
  const { applyPatch } = await import("../../shell/patch.ts");
  const root = locationOf(git)?.root ?? git.dir;
  const options = { strip: Number(valueOf(git, "-p") ?? 1), reverse: has(git, "--reverse") };
  const files = wordsOf(git);
  for (const file of files.length ? files : ["-"]) {
    const source = { text: resolvePath(git.dir, file), known: !git.unresolved.includes(file) };
    const text = await (file === "-" ? call.stdin : call.read(source)).text();
    if (text === undefined) return call.unknown("write", "git apply is given a patch whose text is not known.");
    // The paths in git's own patches start at the top of the working tree.
    const dir = resolvePath(/^diff --git /m.test(text) ? root : git.dir, valueOf(git, "--directory"));
    applyPatch(call, text, { ...options, dir });
  }
}

async function forEachSubmodule(call: Invocation, git: GitCommand): Promise<void> {
  const { Repo } = await import("../../git/repo.ts");
  const location = locationOf(git);
  const rest = call.args.slice(call.args.findIndex(({ text }) => text === "foreach") + 1);
  const words = rest.slice(Math.max(rest.findIndex(({ text }) => text[0] !== "-"), 0));
  const repos = location ? new Repo(location, { home: git.home, deadline: call.deadline }).submodules() : [];
  for (const repo of words.length ? repos : []) {
    if (rest.some(({ text }) => text === "--recursive")) repos.push(...repo.submodules());
    await (words.length > 1 ? call.run(words, { cwd: repo.root }) : call.shell(words[0], { cwd: repo.root }));
  }
}
