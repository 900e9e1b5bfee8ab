// What `scan` judges: the files that the index or a branch changes, and the branch's commit messages.
import type { FileChange, FileState } from "../../base/change.ts";
import { GatekitError } from "../../base/errors.ts";
import { decodeText, lstat, readText } from "../../base/files.ts";
import { shellWords } from "../../base/quote.ts";
import { committedIndex } from "../../contract/run/target.ts";
import { type FileVersion, MODE, Scope } from "../../git/paths.ts";
import { findRenames } from "../../git/renames.ts";
import type { Repo } from "../../git/repo.ts";
import { stagedChanges } from "../../git/status.ts";
import { diffTrees, type TreeChange } from "../../git/trees.ts";
import type { Past } from "../../weakening/past.ts";
import { readAhead } from "./blobs.ts";

/** Changes and messages to judge. */
export interface Diff {
  changes: FileChange[];
  /** During a merge, how the same content differs from each other parent. What one of them has is not new. */
  merged: FileChange[][];
  /** The history that the changes were made on. */
  past?: Past;
  messages: { commit?: string; text: string }[];
}

/** What the next commit would change. */
export function stagedDiff(repo: Repo): Diff {
  const staged = { objects: repo.objects, index: committedIndex(repo) };
  const since = (commit: string) => fileChanges(repo, stagedChanges(staged, repo.tree(commit), new Scope()));
  const others = readText(`${repo.gitDir}/MERGE_HEAD`)?.match(/\w+/g) ?? [];
  const commit = repo.head(), past = commit ? { repo, commit } : undefined;
  return { changes: since("HEAD"), merged: others.map(since), past, messages: [] };
}

/** The commit that a base names. Throws, with the way to get it, when there is none. */
export function baseCommit(repo: Repo, ref: string): string {
  const id = ref && repo.resolve(ref), commit = id && repo.history.peel(id, "commit");
  if (commit) return commit;
  const [, remote = "origin", branch = "BRANCH"] = /^([^/]+)\/(.+)$/.exec(ref) ?? [];
  const fetch = shellWords(["git", "fetch", remote, `${branch}:refs/remotes/${remote}/${branch}`]);
  const next = ref && repo.resolve(`origin/${ref}`)
    ? `Give origin/${ref}, which is here.`
    : `Check its spelling, or get it with \`${fetch}\`. In GitHub Actions, give actions/checkout \`fetch-depth: 0\`.`;
  throw new GatekitError(`The base "${ref}" names no commit here, so nothing was scanned.`, next);
}

/** What HEAD changes since it left a base, so that the base moving on is no fault. */
export async function branchDiff(repo: Repo, ref: string, base: string): Promise<Diff> {
  const head = repo.head(), { history } = repo;
  if (!head) throw new GatekitError("This branch has no commit yet.", "Commit first, or use `scan --staged`.");
  const commits = history.only([head], [base]), fork = history.mergeBase(head, base);
  if (lstat(`${repo.commonDir}/shallow`) && (!fork || commits.some(({ parents }) => !parents.length))) {
    throw new GatekitError(
      `This clone is shallow, and does not reach back to where HEAD left ${ref}, so nothing was scanned.`,
      "Run `git fetch --unshallow`. In GitHub Actions, give actions/checkout `fetch-depth: 0`.",
    );
  }
  if (!fork) {
    throw new GatekitError(
      `HEAD and ${ref} share no history, so nothing was scanned.`,
      "Name the branch that it left.",
    );
  }
  // git or the server words a merge's message.
  const messages = commits.toReversed().filter(({ parents }) => parents.length < 2).map(({ id }) => {
    const object = decodeText(repo.objects.read(id).data);
    return { commit: id, text: object.slice(object.indexOf("\n\n") + 2) };
  });
  const differences = diffTrees(repo.objects, repo.tree(fork), repo.tree(head));
  const ids = new Set(differences.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat()));
  return {
    changes: fileChanges(repo, differences, await readAhead(repo, [...ids])),
    merged: [],
    past: { repo, commit: fork },
    messages,
  };
}

/** The message in a file that git gives to a commit-msg hook, less the comments that git would take out. */
export function draftMessage(repo: Repo, file: string): string {
  const text = readText(file);
  if (text === undefined) throw new GatekitError(`${file} does not exist.`, "Name the file that holds the message.");
  const sign = repo.config.get("core.commentChar")?.replace(/^auto$/, "#") ?? "#";
  const [kept] = text.split(`${sign} ------------------------ >8 ------------------------`, 1);
  return kept.split(/\r?\n/).filter((line) => !line.startsWith(sign)).join("\n");
}

function fileChanges(repo: Repo, differences: TreeChange[], blobs?: Map<string, Uint8Array>): FileChange[] {
  const texts = new Map<string, string | undefined>();
  const textOf = ({ id, mode }: FileVersion) => {
    if (!texts.has(id) && mode !== MODE.submodule) {
      texts.set(id, textIn(blobs?.get(id) ?? repo.objects.read(id).data));
    }
    return texts.get(id);
  };
  const stateOf = (file?: FileVersion): FileState | undefined =>
    file && { symlink: file.mode === MODE.link, text: () => Promise.resolve(textOf(file)) };
  const renames = findRenames(differences, textOf);
  return differences.map(({ path, before, after }) => {
    const source = renames.get(path);
    return {
      path: `${repo.root}/${path}`,
      before: stateOf(source ?? before),
      after: stateOf(after),
      ...source && { movedFrom: `${repo.root}/${source.path}` },
    };
  });
}

/** Undefined for a binary file. Most show it at their start, and are slow to decode. */
function textIn(bytes: Uint8Array): string | undefined {
  if (decodeText(bytes.subarray(0, 64)).includes("\0")) return undefined;
  const text = decodeText(bytes);
  return text.includes("\0") ? undefined : text;
}
