import type { GitCall } from "../action.ts";
import { parseOptions } from "../options.ts";
import type { Arg } from "../program.ts";

/** A `GitCall` with what is needed to find its repository and to tell which of its words are known. */
export interface GitCommand extends GitCall {
  gitDir?: string;
  workTree?: string;
  home?: string;
  /** The operands, paths and values that could not be resolved. */
  unresolved: string[];
  /** The operands and paths that a glob, a search or a listing produced. */
  found: string[];
  /** How often each option was given. */
  counts: Record<string, number>;
  /** It runs in a folder that is not known, so `dir` is a guess. */
  adrift?: boolean;
}

const FROM_FILE = "pathspec-from-file= pathspec-file-nul";
const CHECKOUT = "q|quiet f|force m|merge conflict= d|detach t|track=? orphan= guess recurse-submodules=?";
const SIDES = `2|ours 3|theirs p|patch overlay no-overlay ${FROM_FILE}`;
const MERGE =
  "s|strategy= X|strategy-option= S|gpg-sign=? no-verify verify verify-signatures autostash q|quiet v|verbose";
const SEQUENCE = "abort continue skip quit";
const PICK = `${SEQUENCE} n|no-commit e|edit m|mainline= strategy= X|strategy-option= S|gpg-sign=?`;
const LISTING = "contains= no-contains= merged=? no-merged=? points-at= sort= format= l|list";
const DIFF = "p|u|patch s|no-patch n|max-count= S= G= L= U|unified=? O= M=? C=? output= author= grep= since= until= " +
  "format=? pretty=? diff-filter= staged|cached";

/** The options of each subcommand, in the notation of `parseOptions`. */
const TABLES: Record<string, string> = {
  add: "n|dry-run v|verbose i|interactive p|patch e|edit f|force u|update N|intent-to-add A|no-ignore-removal|all " +
    `ignore-removal|no-all renormalize refresh chmod= ${FROM_FILE}`,
  am: `${SEQUENCE} n|no-verify verify 3|3way p= directory=`,
  apply:
    "R|reverse p= C= directory= exclude= include= whitespace= check stat numstat summary apply index cached 3|3way",
  archive: "o|output= format= prefix= remote=",
  blame: "L= contents=",
  branch: "d|delete m|move c|copy f|force r|remotes a|all v|verbose q|quiet t|track=? u|set-upstream-to= " +
    `unset-upstream show-current edit-description ${LISTING}`,
  checkout: `b= B= ${CHECKOUT} ${SIDES}`,
  "checkout-index": "a|all f|force u|index n|no-create q|quiet prefix= stdin temp",
  "cherry-pick": PICK,
  clean: "n|dry-run f|force i|interactive q|quiet e|exclude=",
  clone: "b|branch= o|origin= c|config= u|upload-pack= j|jobs= depth= filter= reference= template= separate-git-dir= " +
    "shallow-since= bare mirror",
  commit: "a|all n|no-verify verify m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= " +
    "fixup= squash= trailer= cleanup= amend e|edit no-edit i|include o|only p|patch interactive q|quiet v|verbose " +
    "s|signoff S|gpg-sign=? u|untracked-files=? z|null dry-run short porcelain long allow-empty allow-empty-message " +
    `reset-author no-post-rewrite ${FROM_FILE}`,
  config: "f|file= l|list e|edit z|null t|type= default= blob= global system local worktree get get-all get-regexp " +
    "add replace-all unset unset-all remove-section rename-section",
  diff: DIFF,
  fetch: "f|force p|prune P|prune-tags t|tags n|no-tags q|quiet v|verbose j|jobs= depth= all dry-run",
  "for-each-ref": LISTING,
  gc: "prune=? no-prune aggressive auto",
  grep: "e= f= A= B= C= m|max-count= i|ignore-case l|name-only|files-with-matches L|files-without-match c|count " +
    "q|quiet z|null n|line-number w|word-regexp v|invert-match E|extended-regexp F|fixed-strings P|perl-regexp",
  log: DIFF,
  "ls-files": "c|cached d|deleted m|modified o|others i|ignored s|stage u|unmerged x|exclude= exclude-standard",
  merge: `${MERGE} abort continue quit m|message= F|file= n|no-stat squash ff ff-only no-ff commit no-commit`,
  mv: "f|force n|dry-run v|verbose",
  prune: "n|dry-run v|verbose expire=",
  pull: `${MERGE} r|rebase=? n|no-stat f|force p|prune ff ff-only no-ff squash depth= dry-run`,
  push: "f|force force-with-lease=? force-if-includes d|delete n|dry-run u|set-upstream branches|all mirror tags " +
    "follow-tags prune no-verify verify repo= o|push-option= receive-pack= exec= recurse-submodules= q|quiet v|verbose",
  "read-tree": "n|dry-run reset empty prefix=",
  rebase: `${MERGE} ${SEQUENCE} onto= i|interactive x|exec= n|no-stat f|force-rebase r|rebase-merges=? root edit-todo`,
  reflog: `expire= expire-unreachable= all dry-run ${DIFF}`,
  reset: `hard soft mixed merge keep q|quiet p|patch N|intent-to-add recurse-submodules=? ${FROM_FILE}`,
  restore: `s|source= S|staged W|worktree q|quiet m|merge conflict= ${SIDES}`,
  revert: PICK,
  rm: `f|force n|dry-run q|quiet cached ignore-unmatch ${FROM_FILE}`,
  show: DIFF,
  stash: `u|include-untracked a|all k|keep-index S|staged p|patch m|message= q|quiet index ${FROM_FILE}`,
  status: "s|short b|branch u|untracked-files=? porcelain=?",
  submodule: "f|force q|quiet b|branch= j|jobs= depth= name= all init recursive",
  switch: `c|create= C|force-create= discard-changes ${CHECKOUT}`,
  tag: `d|delete f|force a|annotate s|sign m|message= F|file= u|local-user= v|verify n=? ${LISTING}`,
  "update-ref": "m= stdin no-deref",
  worktree: "f|force b= B= d|detach n|dry-run reason=",
};

/** Letters that stand for two options at once. */
const PAIRS: Record<string, string[]> = {
  "branch -D": ["--delete", "--force"],
  "branch -M": ["--move", "--force"],
  "branch -C": ["--copy", "--force"],
};

/** Whether this is one of git's own commonly used subcommands, which no alias can replace. */
export function isBuiltIn(name: string): boolean {
  return Object.hasOwn(TABLES, name) ||
    /^(rev-parse|rev-list|remote|init|describe|merge-base|version|help|)$/.test(name);
}

/** Splits the words after a subcommand. Of an option and its `--no-` form, only the later is kept. */
export function parseSubcommand(
  name: string,
  args: readonly Arg[],
): Pick<GitCommand, "name" | "options" | "operands" | "paths" | "unresolved" | "found" | "counts"> {
  // The words after `submodule foreach` are another command's.
  const foreach = name === "submodule" && args.some(({ text }) => text === "foreach");
  const parsed = parseOptions(args, Object.hasOwn(TABLES, name) ? TABLES[name] : "", foreach);
  const options: Record<string, string[]> = {}, counts: Record<string, number> = {};
  for (const given of parsed.given) {
    const spelled = (given.name.length > 1 ? "--" : "-") + given.name;
    for (const option of PAIRS[`${name} ${spelled}`] ?? [spelled]) {
      delete options[option.startsWith("--no-") ? `--${option.slice(5)}` : `--no-${option.slice(2)}`];
      counts[option] = (counts[option] ?? 0) + 1;
      (options[option] ??= []).push(...given.value ? [given.value.text] : []);
    }
  }
  const words = parsed.operands.map(({ text }) => text);
  const values = parsed.given.flatMap(({ value }) => value ?? []);
  return {
    name,
    options,
    counts,
    found: parsed.operands.filter(({ found }) => found).map(({ text }) => text),
    operands: words.slice(0, parsed.dashes),
    ...parsed.dashes !== undefined && { paths: words.slice(parsed.dashes) },
    unresolved: [...parsed.operands, ...values].filter(({ known }) => !known).map(({ text }) => text),
  };
}

/** Whether any of these options was given. */
export function has(git: GitCall, ...options: string[]): boolean {
  return options.some((option) => option in git.options);
}

/** The last value given to any of these options. */
export function valueOf(git: GitCall, ...options: string[]): string | undefined {
  return options.flatMap((option) => git.options[option] ?? []).at(-1);
}

/** The words that are not options, on both sides of `--`. */
export function wordsOf(git: GitCall): string[] {
  return [...git.operands, ...git.paths ?? []];
}

/** Whether no option but these was given. */
export function hasOnly(git: GitCall, ...options: string[]): boolean {
  return Object.keys(git.options).every((option) => options.includes(option));
}
