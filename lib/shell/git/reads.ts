import { resolvePath } from "../../base/path.ts";
import type { Search } from "../action.ts";
import type { Invocation } from "../program.ts";
import { lazyStream, originsOf } from "../stream.ts";
import { type GitCommand, has, wordsOf } from "./command_line.ts";
import { locationOf } from "./location.ts";

const NO_CONTENT = ["--stat", "--name-only", "--name-status", "--numstat", "--no-patch", "--quiet", "-t", "-e", "-s"];
const NO_LINES = ["--files-with-matches", "--files-without-match", "--count", "--quiet"];

/** Prints `output`, as coming from the files that the command names. The repository is read only on demand. */
export function printFiles(call: Invocation, git: GitCommand, output: () => Promise<string | undefined>): void {
  if (git.name === "grep" && !has(git, ...NO_LINES)) return call.print(grep(call, git));
  const showsContent = git.name !== "grep" && !has(git, ...NO_CONTENT) && (git.name !== "log" || has(git, "--patch"));
  const words = showsContent ? wordsOf(git).filter((word) => !git.unresolved.includes(word)) : [];
  const stored = words.flatMap((word) => /^[^:]*:(?:\d:)?(.+)/.exec(word)?.[1] ?? []);
  if (stored.length && git.name !== "diff") {
    const root = locationOf(git)?.root ?? git.dir;
    const reads = stored.map((path) => call.read(resolvePath(/^\.\.?\//.test(path) ? git.dir : root, path)));
    // What is printed is not the file on disk, so writing it back there is no edit.
    return call.print(lazyStream(output, originsOf(reads).map((origin) => ({ ...origin, readAt: Infinity }))));
  }
  const files = words.map((word) => resolvePath(git.dir, word)).filter((path) => call.tree.kind(path) === "file");
  if (!files.length) return call.print(output);
  const reads = files.map((path) => call.read(path));
  const printed = async () => {
    const repo = !has(git, "--no-index") && await open(call, git);
    return repo && !files.some((path) => repo.isTracked(path) || !path.startsWith(repo.root)) ? "" : undefined;
  };
  call.print(lazyStream(printed, originsOf(reads)));
}

function grep(call: Invocation, git: GitCommand) {
  const everything = has(git, "--no-exclude-standard") || (has(git, "--no-index") && !has(git, "--exclude-standard"));
  const parsed = async () => (await import("./grep.ts")).parseGrep(git);
  let repo: ReturnType<typeof open> | undefined;
  const search: Search = {
    skipsIgnored: !everything,
    skipsHidden: false,
    async includes(path) {
      const { compilePathspec } = await import("../../git/pathspec.ts");
      const opened = await (repo ??= open(call, git)), root = opened?.root ?? git.dir;
      return compilePathspec((await parsed()).words, root, git.dir).matches(path.slice(root.length + 1)) &&
        (has(git, "--no-index", "--untracked") || !!opened?.isTracked(path));
    },
    lines: async (text) => (await import("../text/search.ts")).selectLines(text, (await parsed()).query),
  };
  return lazyStream(() => undefined, call.read(git.dir, { search }).origins);
}

async function open({ deadline }: Invocation, git: GitCommand) {
  const { Repo } = await import("../../git/repo.ts"), location = locationOf(git);
  return location && new Repo(location, { home: git.home, deadline });
}
