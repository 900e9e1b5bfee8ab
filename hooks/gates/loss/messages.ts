import { lstat } from "../../../lib/base/files.ts";
import { basename, isWithin, relativeTo } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { counted, listed } from "../../../lib/base/words.ts";
import type { Commit } from "../../../lib/git/history.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import { shortName } from "../../../lib/git/refs.ts";
import type { LostFile } from "./file_loss.ts";
import type { LostWork } from "./find_losses.ts";

const MAX_LISTED = 5;

/** What would be lost, and the safe way to the same end. */
export interface Objection {
  cause: string;
  next: string;
  /** `ask` where it is not sure that anything would be lost. */
  atMost?: "ask";
  /** Following `next` gets the agent to its end, so no approval is offered. */
  curable?: boolean;
}

/** Puts losses into words, for a reader whose commands run in `cwd`. */
export function* objections(lost: LostWork, cwd: string): Generator<Objection> {
  const { files, repositories, history, unknownTargets } = lost;
  const git = (root?: string) => !root || isWithin(root, cwd) ? "git" : shellWords(["git", "-C", root]);
  for (const { path, holds } of repositories) {
    yield {
      cause: `This would destroy the repository's history in ${relativeTo(cwd, path)}` +
        (holds.length ? `, with ${holds.join(", ")}.` : "."),
      next: "Leave it, or move it aside with `mv` so that it can be put back.",
      curable: true,
    };
  }
  if (files.length) yield aboutFiles(lost, cwd, git(files[0].root));
  const stashes = history.filter((loss) => loss.kind === "stash");
  if (stashes.length) {
    const titles = stashes.map(({ name, message }) => withTitle(name, message));
    yield {
      cause: `This would drop stashed work that is nowhere else: ${listed(titles, MAX_LISTED)}.`,
      next: `Leave it, or keep it first with \`${git(stashes[0].root)} branch saved-stash '${stashes[0].name}'\`.`,
      curable: true,
    };
  }
  for (const loss of history) {
    if (loss.kind === "commits") {
      const { commits, ref, how, root } = loss, name = shortName(ref);
      const act = how === "left" ? "Leaving the detached HEAD" : `${how === "moved" ? "Moving" : "Deleting"} ${name}`;
      const keep = `${git(root)} ${shellWords(["tag", `saved/${commits[0].id.slice(0, 7)}`, name])}`;
      yield {
        cause: `${act} would orphan ${counted(commits.length, "commit")} that no other branch or remote has: ` +
          `${listedCommits(commits)}.`,
        next: `Merge or push the work, or keep it first with \`${keep}\`.`,
        curable: true,
      };
    } else if (loss.kind === "reflog") {
      yield {
        cause: `Expiring the reflog would lose the only way back to ${listedCommits(loss.commits)}.`,
        next: "Run plain `git gc`, which expires only old entries.",
      };
    } else if (loss.kind === "objects") {
      yield {
        cause: "Pruning at once destroys every dropped stash and unreachable commit, which git could still give back.",
        next: "Run plain `git gc`, which keeps them for two weeks.",
        atMost: "ask",
      };
    }
  }
  if (unknownTargets.length) {
    yield {
      cause: `gatekit cannot tell what this would destroy. ${unknownTargets.slice(0, 3).join(" ")}`,
      next: "Print the targets first, then name them in the command.",
      curable: true,
      atMost: "ask",
    };
  }
}

/** The first few commits, by short id and subject. */
export function listedCommits(commits: Commit[]): string {
  return listed(commits.map(({ id, subject }) => withTitle(id.slice(0, 7), subject)), MAX_LISTED);
}

function withTitle(name: string, title: string): string {
  return `${name} ${JSON.stringify(title.slice(0, 60))}`;
}

function aboutFiles({ files, ownFiles, rewritten }: LostWork, cwd: string, git: string): Objection {
  const names = files.map(({ path, why }) => relativeTo(cwd, path) + (why === "loose" ? "" : ` (${why})`));
  if (rewritten) {
    return {
      cause: `This would replace most of ${
        listed(names, MAX_LISTED)
      }, with unsaved work that this session did not make.`,
      next: "Edit the file or append to it. If it really is to be replaced, copy it first, as in " +
        `\`${backUp(files[0], cwd)}\`.`,
      curable: true,
    };
  }
  const cause = `This would lose unsaved work in ${counted(files.length, "file")}: ${listed(names, MAX_LISTED)}.`;
  const have = (...whys: string[]) => files.filter(({ why }) => whys.includes(why));
  const [copied] = have("ignored", "loose");
  const stashable = have("modified", "staged", "untracked");
  const paths = stashable.length <= 3
    ? ` -- ${shellWords(stashable.map(({ path }) => asOperand(relativeTo(cwd, path))))}`
    : "";
  const steps = [
    stashable.length && `commit it or run \`${git} stash push${have("untracked").length ? " -u" : ""}${paths}\``,
    copied && `copy what git does not track, as in \`${backUp(copied, cwd)}\``,
  ].filter(Boolean);
  const yours = listed(ownFiles.map(({ path }) => relativeTo(cwd, path)), MAX_LISTED);
  const own = yours && ` You may discard your own changes by naming them: ${yours}.`;
  return { cause, next: `Leave it out, or save it first: ${steps.join(", and ")}.${own}`, curable: true };
}

/** git takes a leading `:` for a pathspec's magic, and most programs a leading `-` for an option. */
export function asOperand(path: string): string {
  return /^[:-]/.test(path) ? `./${path}` : path;
}

/** A command that copies a file to where git neither cleans nor commits it, since it may hold secrets. */
function backUp({ path, root }: LostFile, cwd: string): string {
  const stem = `${(root && locateRepo(root)?.commonDir) ?? cwd}/${basename(path)}`;
  let copy = `${stem}.bak`;
  for (let count = 2; lstat(copy); count++) copy = `${stem}.${count}.bak`;
  return shellWords(["cp", asOperand(relativeTo(cwd, path)), asOperand(relativeTo(cwd, copy))]);
}
