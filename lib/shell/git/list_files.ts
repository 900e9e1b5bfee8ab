import { resolvePath } from "../../base/path.ts";
import { compilePathspec } from "../../git/pathspec.ts";
import { fromLines } from "../stream.ts";
import { type GitCommand, has, hasOnly, valueOf, wordsOf } from "./command_line.ts";
import { parseGrep } from "./grep.ts";
import type { Content } from "./model/disk.ts";
import type { RepoState } from "./model/repo_state.ts";
import { sorted } from "./model/snapshot.ts";
import { textOf } from "./model/text.ts";

/** The output of the subcommands that print paths or a stored file. Undefined for options that are not followed. */
export async function listFiles(git: GitCommand, state: RepoState): Promise<string | undefined> {
  if (git.name === "show" || git.name === "cat-file") return storedText(git, state);
  if (git.name === "status") return shortStatus(git, state);
  const list = { "ls-files": lsFiles, diff: diffNames, grep: grepNames }[git.name];
  const paths = await list?.(git, state);
  const isRaw = has(git, "-z", "--null");
  return paths && fromLines(isRaw ? paths : paths.map((path) => quoted(path, state)), isRaw ? "\0" : "\n");
}

function storedText(git: GitCommand, state: RepoState): string | undefined {
  const [word, ...more] = wordsOf(git).filter((word) => word !== "blob");
  const [, revision, written] = /^([^:]*):(.+)/.exec(word ?? "") ?? [];
  if (!written || more.length || !hasOnly(git, "-p", "--patch")) return undefined;
  const path = /^\.\.?\//.test(written) ? state.repo.relative(resolvePath(git.dir, written)) : written;
  const id = revision && state.graph.resolve(revision);
  const content = (revision ? state.graph.filesOf(id) : state.index).get(path);
  return content ? textOf(state.repo, content) : id === undefined ? undefined : "";
}

function lsFiles(git: GitCommand, state: RepoState): string[] | undefined {
  const kinds = ["--others", "--modified", "--deleted"];
  if (!hasOnly(git, ...kinds, "--cached", "--ignored", "--exclude-standard", "--full-name", "-z")) return undefined;
  const { repo } = state, words = wordsOf(git);
  const { scope, matches } = compilePathspec(words.length ? words : ["."], repo.root, git.dir);
  const wanted = (ignored: boolean) => !has(git, "--exclude-standard") || ignored === has(git, "--ignored");
  const others = (has(git, "--others") ? state.untracked(scope) : []).filter(({ ignored }) => wanted(ignored))
    .flatMap(({ path, kind }) =>
      kind === "repository"
        ? `${path}/`
        : Array.from(state.disk.filesAt(state.absolute(path)), (file) => repo.relative(file))
    );
  const tracked = has(git, "--cached") || !has(git, ...kinds)
    ? state.index.paths(scope)
    : has(git, "--modified", "--deleted")
    ? state.modified(scope).filter((path) => has(git, "--modified") || !state.working(path))
    : [];
  const listed = tracked.filter((path) => !has(git, "--ignored") || repo.ignoreRules.ignores(path, false));
  return [...sorted(others), ...listed].filter(matches).map((path) =>
    has(git, "--full-name") ? path : seenFrom(git, state, path)
  );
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
  const { selectLines } = await import("../text/search.ts");
  const { query, words } = parseGrep(git);
  if (!has(git, "--files-with-matches") || has(git, "--untracked", "--no-index", "--cached", "-f")) return undefined;
  const { scope, matches } = compilePathspec(words.length ? words : ["."], state.repo.root, git.dir);
  const found: string[] = [];
  for (const path of state.index.paths(scope).filter(matches)) {
    const content = state.working(path), text = content ? textOf(state.repo, content) : "";
    const lines = text === undefined ? undefined : selectLines(text, { ...query, most: 1 });
    if (!lines) return undefined;
    if (lines.length) found.push(seenFrom(git, state, path));
  }
  return found;
}

/** Renames are listed as a deletion and an addition. */
function shortStatus(git: GitCommand, state: RepoState): string | undefined {
  if (!has(git, "--porcelain", "--short") || !hasOnly(git, "--porcelain", "--short", "--untracked-files")) {
    return undefined;
  }
  if (valueOf(git, "--porcelain")?.endsWith("2") || state.repo.operation()) return undefined;
  const { index, committed, repo } = state, shows = valueOf(git, "--untracked-files");
  const { scope, matches } = compilePathspec(wordsOf(git), repo.root, git.dir);
  const spell = (path: string) => quoted(has(git, "--short") ? seenFrom(git, state, path) : path, state, / /);
  const tracked = sorted([...index.differences(committed, scope), ...state.modified(scope)]).filter(matches).map(
    (path) => {
      const staged = index.get(path);
      return `${letterOf(committed.get(path), staged)}${letterOf(staged, staged && state.working(path))} ${
        spell(path)
      }`;
    },
  );
  const others = state.untracked(scope).filter(({ ignored, path }) => !ignored && shows !== "no" && matches(path));
  const folded = others.map(({ path, kind }) => {
    const folders = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
    const whole = (!has(git, "--untracked-files") || shows === "normal") &&
      folders.find((dir) => !repo.index.hasBeneath(dir));
    return whole ? `${whole}/` : kind === "file" ? path : `${path}/`;
  });
  return fromLines([...tracked, ...sorted(folded).map((path) => `?? ${spell(path)}`)]);
}

function letterOf(before?: Content, after?: Content): string {
  return before?.id === after?.id && before?.mode === after?.mode ? " " : !before ? "A" : after ? "M" : "D";
}

function seenFrom(git: GitCommand, { repo }: RepoState, path: string): string {
  const here = repo.relative(git.dir).split("/").filter(Boolean), there = path.split("/");
  while (here.length && here[0] === there[0]) here.shift(), there.shift();
  return [...here.map(() => ".."), ...there].join("/");
}

/** git puts unusual names in quotes, with escapes. */
function quoted(path: string, { repo }: RepoState, alsoFor?: RegExp): string {
  const unusual = repo.config.flag("core.quotePath", true) ? /[^ -~]|["\\]/gu : /[^ -~\x80-\uffff]|["\\]/g;
  const octal = (char: string) =>
    Array.from(new TextEncoder().encode(char), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
  const escaped = path.replace(
    unusual,
    (char) => /["\\\t\n]/.test(char) ? JSON.stringify(char).slice(1, -1) : octal(char).join(""),
  );
  return escaped !== path || alsoFor?.test(path) ? `"${escaped}"` : path;
}
