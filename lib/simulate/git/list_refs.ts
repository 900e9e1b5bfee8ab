import { compileGlob } from "../../base/glob.ts";
import { currentBranch, shortName } from "../../git/refs.ts";
import { fromLines } from "../../shell/stream.ts";
import { type GitCommand, has, hasOnly, valueOf, wordsOf } from "../../shell/git/command_line.ts";
import { isNew } from "../disk.ts";
import type { RepoState } from "./repo_state.ts";

const FILTERS = ["--merged", "--no-merged", "--contains", "--list", "--format", "--no-color"];
/** Telling whether a ref leads to a commit walks the history, so past this many the listing is not known. */
const MOST_WALKS = 100;

/** The output of the subcommands that print refs and ids. Undefined for any other, and for options not followed. */
export function listRefs(git: GitCommand, state: RepoState): string | undefined {
  const lines = outputLines(git, state);
  return lines?.every((line) => line !== undefined && !isNew(line)) ? fromLines(lines as string[]) : undefined;
}

function outputLines(git: GitCommand, state: RepoState): (string | undefined)[] | undefined {
  const { graph, repo } = state, words = wordsOf(git);
  switch (git.name) {
    case "rev-parse":
      if (!hasOnly(git, "--abbrev-ref", "--symbolic-full-name", "--short", "--verify", "--quiet", "-q")) {
        return undefined;
      }
      return words.map((word) => {
        const ref = graph.refNamed(word);
        if (has(git, "--abbrev-ref")) return ref && shortName(graph.follow(ref));
        if (has(git, "--symbolic-full-name")) return ref && graph.follow(ref);
        const id = graph.moved.size ? graph.resolve(word) : repo.resolve(word);
        return has(git, "--short") ? id?.slice(0, Number(valueOf(git, "--short") ?? 7)) : id;
      });
    case "symbolic-ref": {
      const ref = words.length === 1 && graph.follow(words[0]);
      return ref && ref !== words[0] ? [has(git, "--short") ? shortName(ref) : ref] : undefined;
    }
    case "merge-base": {
      const [a, b] = words.map((word) => graph.resolve(word));
      return words.length === 2 && hasOnly(git) && a && b && !isNew(a) && !isNew(b)
        ? [repo.history.mergeBase(a, b)]
        : undefined;
    }
    case "branch":
    case "tag":
    case "for-each-ref":
      if (has(git, "--show-current")) return graph.branch ? [graph.branch] : [];
      return hasOnly(git, ...FILTERS, "--remotes", "--all") ? listing(git, state) : undefined;
  }
}

function listing(git: GitCommand, { graph, repo }: RepoState): (string | undefined)[] | undefined {
  const patterns = wordsOf(git), isPlumbing = git.name === "for-each-ref";
  const merged = has(git, "--merged", "--no-merged") &&
    graph.resolve(valueOf(git, "--merged", "--no-merged") ?? patterns.shift() ?? "HEAD");
  const contained = has(git, "--contains") && graph.resolve(valueOf(git, "--contains") ?? "HEAD");
  const creates = patterns.length && !isPlumbing && !has(git, "--list") && !merged && !contained;
  if (creates || merged === undefined || contained === undefined || graph.made.size) return undefined;

  const branches = has(git, "--all") ? ["heads", "remotes"] : [has(git, "--remotes") ? "remotes" : "heads"];
  const kinds = git.name === "tag" ? ["tags"] : branches;
  const refs = isPlumbing ? [...graph.list()] : kinds.flatMap((kind) => [...graph.list(`refs/${kind}/`)]);
  const tests = patterns.flatMap((pattern) => isPlumbing ? [pattern, pattern.replace(/\/?$/, "/**")] : pattern)
    .map((pattern) => compileGlob(pattern, { path: isPlumbing }));
  const format = valueOf(git, "--format");
  const elsewhere = repo.worktrees().map((tree) => currentBranch(tree));
  const named = refs.filter(([ref]) => !tests.length || tests.some((test) => test(isPlumbing ? ref : shortName(ref))));
  if ((merged || contained) && named.length > MOST_WALKS) return undefined;
  return named.filter(([, id]) => {
    const commit = merged || contained ? repo.history.peel(id, "commit") : id;
    return commit && (!merged || repo.history.isAncestor(commit, merged) === has(git, "--merged")) &&
      (!contained || repo.history.isAncestor(contained, commit));
  }).sort(([a], [b]) => a < b ? -1 : 1).map(([ref, id]) => {
    if (format || isPlumbing) return format && formatted(format, ref, id);
    if (git.name === "tag") return shortName(ref);
    const isElsewhere = elsewhere.includes(shortName(ref)) && shortName(ref) !== repo.branch();
    const mark = ref === graph.headRef ? "*" : isElsewhere ? "+" : " ";
    return `${mark} ${has(git, "--all") ? ref.replace(/^refs\/(heads\/)?/, "") : shortName(ref)}`;
  });
}

function formatted(format: string, ref: string, id: string): string | undefined {
  const line = format.replaceAll("%(refname:short)", () => shortName(ref)).replaceAll("%(refname)", () => ref)
    .replace(/%\(refname:l?strip=(\d)\)/g, (_, count) => ref.split("/").slice(Number(count)).join("/"))
    .replaceAll("%(objectname)", id);
  return line.includes("%(") ? undefined : line;
}
