import type { Query } from "../text/search.ts";
import { type GitCommand, has, valueOf } from "./command_line.ts";

const SYNTAXES = [["--fixed-strings", "fixed"], ["--perl-regexp", "perl"], ["--extended-regexp", "extended"]] as const;

/** What a `git grep` looks for, and the words that limit where. */
export function parseGrep(git: GitCommand): { query: Query; words: string[] } {
  const operands = [...git.operands], paths = [...git.paths ?? []];
  const context = (option: string) => Number(valueOf(git, "-C", option) ?? 0);
  const query: Query = {
    patterns: git.options["-e"] ?? [operands.shift() ?? paths.shift() ?? ""],
    syntax: SYNTAXES.find(([option]) => has(git, option))?.[1] ?? "basic",
    ignoreCase: has(git, "--ignore-case"),
    invert: has(git, "--invert-match"),
    whole: has(git, "--word-regexp") ? "word" : undefined,
    before: context("-B"),
    after: context("-A"),
  };
  return { query, words: git.paths ? paths : operands };
}
