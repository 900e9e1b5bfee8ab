// Subcommands that delete or move files.
import { basename, resolvePath } from "../../../base/path.ts";
import { IgnoreRules } from "../../../git/ignore.ts";
import { parentOf, Scope } from "../../../git/paths.ts";
import { wordsOf } from "../../../shell/git/command_line.ts";
import { same } from "../../disk.ts";
import type { Step } from "../step.ts";

export function clean(step: Step): void {
  const { git, state } = step, { repo } = state;
  const required = git.config["clean.requireforce"] ?? repo.config.get("clean.requireForce") ?? "true";
  if (!step.has("--force", "--interactive") && !/^(false|no|off|0)$/i.test(required)) return;
  const words = wordsOf(git);
  const { scope, matches } = step.select(words.length ? words : ["."], (word) => step.unknownTarget(word));
  const patterns = git.options["--exclude"] ?? [];
  const added = new IgnoreRules(patterns, false);
  const lifted = new IgnoreRules(patterns.flatMap((pattern) => pattern[0] === "!" ? pattern.slice(1) : []), false);
  for (const { path, kind, ignored } of state.untracked(scope)) {
    const isFolder = kind !== "file";
    const excluded = added.ignores(path, isFolder) || (ignored && !step.has("-x") && !lifted.ignores(path, isFolder));
    if (excluded !== step.has("-X") || !(matches(path) || matches(`${path}/.`))) continue;
    if (kind === "repository" && !(git.counts["--force"] > 1)) continue;
    const parent = parentOf(path);
    const inUntrackedFolder = isFolder || (parent !== "" && !excluded && !repo.index.hasBeneath(parent));
    if (!inUntrackedFolder || step.has("-d") || words.length) step.put(path, undefined);
  }
}

export function rm(step: Step): void {
  const { state } = step, { index, committed } = state, words = wordsOf(step.git);
  if (!step.hasPaths(words)) return;
  const cached = step.has("--cached"), forced = step.has("--force");
  const { scope, matches } = step.select(
    words,
    (word) => forced && !cached ? step.unknownTarget(word) : step.opaque = true,
  );
  const paths = index.paths(scope).filter(matches);
  const isRefused = (path: string) => {
    const present = state.working(path);
    if (!present || state.isConflicted(path)) return false;
    const differs = [!same(present, index.get(path)), !same(index.get(path), committed.get(path))];
    return cached ? differs.every(Boolean) : differs.some(Boolean);
  };
  if (!forced && paths.some(isRefused)) return;
  for (const path of cached ? [] : paths) {
    step.sanctioned = state.isConflicted(path);
    step.discardStaged(path);
    step.put(path, undefined);
  }
  state.index = index.with(paths, () => undefined);
}

export function mv(step: Step): void {
  const { git, state } = step, { disk, repo } = state, words = wordsOf(git);
  const unknown = words.find((word) => !step.isKnown(word));
  if (unknown) return step.has("--force") ? step.unknownTarget(unknown) : void (step.opaque = true);
  const sources = words.map((word) => resolvePath(git.dir, word)), target = sources.pop();
  for (const from of target ? sources : []) {
    const to = disk.kind(target!) === "folder" ? `${target}/${basename(from)}` : target!;
    const [old, renamed] = [from, to].map((path) => repo.relative(path));
    const { index } = state, tracked = index.paths(new Scope([old]));
    if (!tracked.length || from === to || (disk.kind(to) && !step.has("--force"))) continue;
    if (index.get(renamed)) step.discardStaged(renamed);
    disk.copy(from, to, { action: step.action, named: true, byGit: true });
    disk.set(from, undefined);
    step.changes.push({ path: from, movedTo: to, named: true });
    const moved = new Map(tracked.map((path) => [renamed + path.slice(old.length), index.get(path)]));
    state.index = index.with(tracked, () => undefined).with([...moved.keys()], (path) => moved.get(path));
  }
}
