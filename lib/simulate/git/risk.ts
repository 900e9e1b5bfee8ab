// Tests on the command line alone. Triggers use them, so they read no repository.
import { lstat } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import type { Action } from "../../shell/action.ts";
import { type GitCommand, has } from "../../shell/git/command_line.ts";

/** For each subcommand, whether this use of it could throw work away. */
const DISCARDS: Record<string, (git: GitCommand) => boolean> = {
  branch: (git) => has(git, "--force"),
  checkout: (git) =>
    has(git, "--force", "-B", "--patch", "--pathspec-from-file") || !!git.paths?.length ||
    (!has(git, "-b") && git.operands.some((word) => /^:|[*?[]/.test(word) || lstat(resolvePath(git.dir, word)))),
  "checkout-index": (git) => has(git, "--force"),
  clean: () => true,
  fetch: (git) => git.operands.slice(1).some((spec) => spec.includes(":") && (spec[0] === "+" || has(git, "--force"))),
  "filter-repo": () => true,
  gc: (git) => has(git, "--prune") || "gc.pruneexpire" in git.config,
  mv: (git) => has(git, "--force"),
  prune: () => true,
  "read-tree": (git) => has(git, "--reset"),
  reflog: (git) => /^(expire|delete|drop)$/.test(git.operands[0]),
  reset: (git) => has(git, "--hard", "--merge", "--keep"),
  restore: (git) => has(git, "--worktree") || !has(git, "--staged"),
  rm: (git) => has(git, "--force") && !has(git, "--cached"),
  stash: (git) => /^(drop|clear)$/.test(git.operands[0]),
  submodule: (git) => has(git, "--force"),
  switch: (git) => has(git, "--force", "--discard-changes", "--force-create"),
  tag: (git) => has(git, "--delete", "--force"),
  "update-ref": () => true,
  worktree: (git) => has(git, "--force", "-B") && git.operands[0] !== "prune",
};

/** Whether an action is a use of git that throws away work if there is any. */
export function canDiscard(action: Action): boolean {
  const git = action.git as GitCommand | undefined;
  if (reversedDiff(action) || unpackedArchive(action)) return true;
  return !!git && Object.hasOwn(DISCARDS, git.name) && !has(git, "--dry-run") && DISCARDS[git.name](git);
}

/** The `git diff` whose output this action applies in reverse to the files, if it does. */
export function reversedDiff({ git, program, argv, fedBy }: Action): GitCommand | undefined {
  const reverses = git
    ? git.name === "apply" && has(git, "--reverse") && appliesToFiles(git as GitCommand)
    : program === "patch" && argv.some((word) => /^(-[a-zA-Z]*R|--reverse$)/.test(word)) && !argv.includes("--dry-run");
  return reverses ? fedBy.find((feeder) => feeder.git?.name === "diff")?.git as GitCommand | undefined : undefined;
}

/** Whether a `git apply` changes files, and does not only check or stage. */
export function appliesToFiles(git: GitCommand): boolean {
  return !has(git, "--cached") && (has(git, "--apply") || !has(git, "--check", "--stat", "--numstat", "--summary"));
}

/** The `git archive` whose output this action unpacks over the folder that it was made in, if it does. */
export function unpackedArchive({ program, argv, cwd, fedBy }: Action): GitCommand | undefined {
  const git = /^(bsd|g)?tar$/.test(program) && fedBy.find((feeder) => feeder.git?.name === "archive")?.git;
  if (!git || has(git, "--prefix", "--remote") || !/^(-?[a-z]*x[a-zA-Z]*|--extract)$/.test(argv[1])) return undefined;
  const option = argv.findIndex((word) => /^(-[a-z]*C|--directory)/.test(word));
  const dir = option < 0 ? "." : argv[option].replace(/^(-[a-z]*C|--directory=?)/, "") || argv[option + 1];
  return resolvePath(cwd, dir) === git.dir ? git as GitCommand : undefined;
}
