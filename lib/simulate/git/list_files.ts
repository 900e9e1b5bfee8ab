import { isWithin, resolvePath } from "../../base/path.ts";
import { Scope } from "../../git/paths.ts";
import { compilePathspec } from "../../git/pathspec.ts";
import type { Untracked } from "../../git/work_tree.ts";
import type { Stream } from "../../shell/program.ts";
import { fromLines, linesOf } from "../../shell/stream.ts";
import { type GitCommand, has, hasOnly, valueOf, wordsOf } from "../../shell/git/command_line.ts";
import { parseGrep } from "../../shell/git/grep.ts";
import { type Content, same } from "../disk.ts";
import type { RepoState } from "./repo_state.ts";
import { sorted } from "./snapshot.ts";
import { contentText } from "./text.ts";

/** The output of the subcommands that print paths or a stored file. Undefined for options that are not followed. */
export async function listFiles(git: GitCommand, state: RepoState, stdin: Stream): Promise<string | undefined> {
  if (git.name === "show" || git.name === "cat-file") return storedText(git, state);
  if (git.name === "status") return shortStatus(git, state);
  const list = {
    "ls-files": lsFiles,
    "ls-tree": lsTree,
    "check-ignore": checkIgnore,
    diff: diffNames,
    grep: grepNames,
  };
  const paths = await list[git.name as keyof typeof list]?.(git, state, stdin);
  const isRaw = has(git, "-z", "--null");
  return paths && fromLines(isRaw ? paths : paths.map((path) => gitQuoted(path, state)), isRaw ? "\0" : "\n");
}

function storedText(git: GitCommand, state: RepoState): string | undefined {
  const [word, ...more] = wordsOf(git).filter((word) => word !== "blob");
  const [, revision, written] = /^([^:]*):(.+)/.exec(word ?? "") ?? [];
  if (!written || more.length || !hasOnly(git, "-p", "--patch")) return undefined;
  const path = /^\.\.?\//.test(written) ? state.repo.relative(resolvePath(git.dir, written)) : written;
  const id = revision && state.graph.resolve(revision);
  const content = (revision ? state.graph.filesOf(id) : state.index).get(path);
  return content ? contentText(state.repo, content) : id === undefined ? undefined : "";
}

function lsFiles(git: GitCommand, state: RepoState): string[] | undefined {
  const kinds = ["--others", "--modified", "--deleted"];
  const manners = ["--ignored", "--exclude-standard", "--directory", "--full-name", "-z"];
  if (!hasOnly(git, "--cached", ...kinds, ...manners)) return undefined;
  const { repo } = state, words = wordsOf(git);
  // In any other use, `--directory` lists folders that hold nothing of what is asked for.
  const listsAllIgnored = has(git, "--ignored") && has(git, "--exclude-standard") && !words.length &&
    git.dir === repo.root;
  if (has(git, "--directory") && !listsAllIgnored) return undefined;
  const { scope, matches } = compilePathspec(words.length ? words : ["."], repo.root, git.dir);
  const wanted = (ignored: boolean) => !has(git, "--exclude-standard") || ignored === has(git, "--ignored");
  const others = (has(git, "--others") ? state.untracked(scope) : []).filter(({ ignored }) => wanted(ignored));
  const untracked = has(git, "--directory")
    ? others.map((entry) => folded(entry, state, matches))
    : others.flatMap(({ path, kind }) => kind === "repository" ? `${path}/` : state.filesAt(path));
  const changed = has(git, "--modified", "--deleted") ? state.modified(scope) : [];
  const tracked = has(git, "--cached") || !has(git, ...kinds)
    ? state.index.paths(scope)
    : changed.filter((path) => has(git, "--modified") || !state.working(path));
  const listed = tracked.filter((path) => !has(git, "--ignored") || repo.ignoreRules.ignores(path, false));
  return [...sorted(untracked), ...listed].filter(matches)
    .map((path) => has(git, "--full-name") ? path : seenFrom(git, state, path));
}

function lsTree(git: GitCommand, state: RepoState): string[] | undefined {
  if (!has(git, "-r") || !has(git, "--name-only") || !hasOnly(git, "-r", "--name-only", "-z")) return undefined;
  const [revision, ...words] = wordsOf(git), id = revision && state.graph.resolve(revision);
  if (!id) return undefined;
  const scope = new Scope(
    (words.length ? words : ["."]).map((word) => state.repo.relative(resolvePath(git.dir, word))),
  );
  return state.graph.filesOf(id).paths(scope).map((path) => seenFrom(git, state, path));
}

async function checkIgnore(git: GitCommand, state: RepoState, stdin: Stream): Promise<string[] | undefined> {
  const given = has(git, "--stdin") ? await stdin.text() : "";
  if (given === undefined || !hasOnly(git, "--stdin", "--no-index", "-z")) return undefined;
  return [...wordsOf(git), ...linesOf(given, has(git, "-z") ? "\0" : "\n")].filter((word) => {
    const absolute = resolvePath(git.dir, word), path = state.repo.relative(absolute);
    if (!isWithin(state.repo.root, absolute)) return false;
    const isFolder = word.endsWith("/") || state.disk.kind(absolute) === "folder";
    return state.repo.ignoreRules.ignores(path, isFolder) &&
      (has(git, "--no-index") || !state.index.paths(new Scope([path])).length);
  });
}

function diffNames(git: GitCommand, state: RepoState): string[] | undefined {
  const known = ["--name-only", "--cached", "--diff-filter", "--no-renames", "-z"];
  if (!has(git, "--name-only") || !hasOnly(git, ...known)) return undefined;
  const { graph, repo } = state;
  const revisions = git.operands.filter((word) => git.paths || word.includes("..") || graph.resolve(word));
  const ids = revisions.flatMap((word) => word.split(/\.{2,3}/)).map((word) => graph.resolve(word || "HEAD"));
  if (ids.includes(undefined) || (revisions[0]?.includes("...") && graph.made.size)) return undefined;
  if (revisions[0]?.includes("...")) ids[0] = repo.history.mergeBase(ids[0]!, ids[1]!);
  const { scope, matches } = compilePathspec(wordsOf(git).slice(revisions.length), repo.root, git.dir);
  const onDisk = ids.length < 2 && !has(git, "--cached");
  const before = ids.length || !onDisk ? graph.filesOf(ids[0] ?? graph.head) : state.index;
  const after = ids.length > 1 ? graph.filesOf(ids[1]) : state.index;
  const filter = valueOf(git, "--diff-filter") ?? "";
  return sorted([...before.differences(after, scope), ...onDisk ? state.modified(scope) : []]).filter((path) => {
    const now = onDisk ? after.get(path) && state.working(path) : after.get(path);
    const letter = state.isConflicted(path) ? "U" : letterOf(before.get(path), now);
    const passes = !filter.includes(letter.toLowerCase()) && (!/[A-Z]/.test(filter) || filter.includes(letter));
    return letter !== " " && passes && matches(path);
  });
}

async function grepNames(git: GitCommand, state: RepoState): Promise<string[] | undefined> {
  const { selectLines } = await import("../../shell/text/search.ts");
  const { query, words } = parseGrep(git);
  if (!has(git, "--files-with-matches") || has(git, "--untracked", "--no-index", "--cached", "-f")) return undefined;
  const { scope, matches } = compilePathspec(words.length ? words : ["."], state.repo.root, git.dir);
  const found: string[] = [];
  for (const path of state.index.paths(scope).filter(matches)) {
    const content = state.working(path), text = content ? contentText(state.repo, content) : "";
    const lines = text === undefined ? undefined : selectLines(text, { ...query, most: 1 });
    if (!lines) return undefined;
    if (lines.length) found.push(seenFrom(git, state, path));
  }
  return found;
}

/** Renames are listed as a deletion and an addition. */
function shortStatus(git: GitCommand, state: RepoState): string | undefined {
  const formats = ["--porcelain", "--short"];
  if (!has(git, ...formats) || !hasOnly(git, ...formats, "--untracked-files", "--ignored")) return undefined;
  if (valueOf(git, "--porcelain")?.endsWith("2") || valueOf(git, "--ignored") || state.repo.operation()) {
    return undefined;
  }
  const { index, committed, repo } = state;
  const shows = has(git, "--untracked-files") ? valueOf(git, "--untracked-files") ?? "all" : "normal";
  const { scope, matches } = compilePathspec(wordsOf(git), repo.root, git.dir);
  const line = (marks: string, path: string) =>
    `${marks} ${gitQuoted(has(git, "--short") ? seenFrom(git, state, path) : path, state, / /)}`;
  const tracked = sorted([...index.differences(committed, scope), ...state.modified(scope)]).filter(matches);
  const marksOf = (path: string, staged = index.get(path)) =>
    letterOf(committed.get(path), staged) + letterOf(staged, staged && state.working(path));
  const others = shows === "no" ? [] : state.untracked(scope).filter(({ path }) => matches(path));
  const unfolded = ({ path, kind }: Untracked) => kind === "repository" ? `${path}/` : state.filesAt(path);
  const namesOf = (entries: Untracked[]) =>
    sorted(entries.flatMap((entry) => shows === "normal" ? folded(entry, state, matches) : unfolded(entry)));
  return fromLines([
    ...tracked.map((path) => line(marksOf(path), path)),
    ...namesOf(others.filter(({ ignored }) => !ignored)).map((path) => line("??", path)),
    ...namesOf(others.filter(({ ignored }) => ignored && has(git, "--ignored"))).map((path) => line("!!", path)),
  ]);
}

/** What git prints for an untracked thing: the outermost folder that holds only its like, or else itself. */
function folded({ path, kind, ignored }: Untracked, state: RepoState, matches: (path: string) => boolean): string {
  const isAlike = (dir: string) =>
    (matches(dir) || matches(`${dir}/`)) && !state.repo.index.hasBeneath(dir) &&
    (!ignored || state.untracked(new Scope([dir])).every((other) => other.ignored));
  const whole = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)).find(isAlike);
  if (whole) return `${whole}/`;
  return kind === "file" ? path : `${path}/`;
}

function letterOf(before?: Content, after?: Content): string {
  if (same(before, after)) return " ";
  return !before ? "A" : after ? "M" : "D";
}

function seenFrom(git: GitCommand, { repo }: RepoState, path: string): string {
  const here = repo.relative(git.dir).split("/").filter(Boolean), there = path.split("/");
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return [...here.slice(shared).map(() => ".."), ...there.slice(shared)].join("/") || "./";
}

/** git puts unusual names in quotes, with escapes. */
function gitQuoted(path: string, { repo }: RepoState, alsoFor?: RegExp): string {
  const unusual = repo.config.flag("core.quotePath", true) ? /[^ -~]|["\\]/gu : /[^ -~\x80-\uffff]|["\\]/g;
  const octal = (char: string) =>
    Array.from(new TextEncoder().encode(char), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
  const escaped = path.replace(
    unusual,
    (char) => /["\\\t\n]/.test(char) ? JSON.stringify(char).slice(1, -1) : octal(char).join(""),
  );
  return escaped !== path || alsoFor?.test(path) ? `"${escaped}"` : path;
}
