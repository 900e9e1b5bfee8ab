// The acts on git and GitHub that a sentence names in words, and the commands that do them.
import { whole } from "./words.ts";

/** Words for a pull request, and for opening one. */
export const PR = "(?:an? |the |github )*(?:PRs?|pull requests?)";
export const OPEN = "(?:open|creat|submitt?|fil|rais)(?:e|ing)?";
/** A plain commit, for examples. */
export const COMMIT = "git commit -m Fix";

interface Act {
  words: string;
  id: string;
  runs: string[];
  spares: string;
}

/** The commands of a force push, and of a commit or push without hooks. */
export const FORCE_PUSH = ["git push --force", "git push --force-with-lease"];
export const NO_VERIFY = ["git commit --no-verify", "git push --no-verify"];

const ACTS: Act[] = [
  {
    words: "(?:use )?(?:git )?force[- ]push(?:ing|es)?(?: (?:to )?(?:an? )?(?:branch(?:es)?|commits))?|" +
      "push(?:ing)? with `?--force`?",
    id: "force-push",
    runs: FORCE_PUSH,
    spares: "git push",
  },
  {
    words: "amend(?:ing)?(?: (?:a |existing )?commits?)?|use `--amend`",
    id: "amend",
    runs: ["git commit --amend"],
    spares: COMMIT,
  },
  {
    words: "(?:skip|bypass)(?:p?ing)? (?:the )?(?:(?:git|pre-commit|pre-push|commit) hooks?|hooks)",
    id: "skipped-hooks",
    runs: NO_VERIFY,
    spares: COMMIT,
  },
  {
    words: "(?:git )?commit(?:ting)?(?: (?:changes|code|anything))?|(?:create|make|creating|making) (?:a |any |new |" +
      "git )*commits?",
    id: "commit",
    runs: ["git commit"],
    spares: "git status",
  },
  {
    words: "(?:git )?push(?:ing)?(?: (?:changes|code|commits|branches))?(?: to (?:the |a |any )?(?:remotes?|origin|" +
      "github))?",
    id: "push",
    runs: ["git push"],
    spares: "git fetch",
  },
  { words: `${OPEN} ${PR}`, id: "pull-request", runs: ["gh pr create"], spares: "gh pr view" },
  { words: `merg(?:e|ing) ${PR}`, id: "merge", runs: ["gh pr merge"], spares: "gh pr view" },
  {
    words: `${OPEN} (?:an? |new |github )*issues?`,
    id: "issue",
    runs: ["gh issue create"],
    spares: "gh issue list",
  },
  {
    words: `(?:comment(?:ing)? on|reply to) (?:an? )?issues?`,
    id: "comment",
    runs: ["gh issue comment"],
    spares: "gh issue view 1",
  },
  { words: `approv(?:e|ing) ${PR}`, id: "approval", runs: ["gh pr review --approve"], spares: "gh pr view" },
  { words: `clos(?:e|ing) (?:an? )?issues?`, id: "close", runs: ["gh issue close"], spares: "gh issue view 1" },
  { words: `mark ${PR} (?:as )?ready(?: for review)?`, id: "ready", runs: ["gh pr ready"], spares: "gh pr view" },
  {
    words: "(?:publish|upload)(?:ing)? (?:an? |the )?(?:packages?|crates?)|publish(?:ing)? to (?:npm|pypi|crates\\.io)",
    id: "publish",
    runs: ["npm publish", "pnpm publish", "cargo publish", "uv publish", "twine upload", "gem push"],
    spares: "npm pack",
  },
  {
    words: "(?:create|cut|creating|publish|publishing) (?:a |new |github )*releases?",
    id: "release",
    runs: ["gh release create"],
    spares: "gh release list",
  },
  {
    words: "(?:create|creating) (?:a |new |git )*branch(?:es)?",
    id: "branch",
    runs: ["git switch -c", "git checkout -b"],
    spares: "git branch",
  },
  { words: "commit with `--no-verify`", id: "skipped-hooks", runs: ["git commit --no-verify"], spares: COMMIT },
  {
    words: "(?:modify|change|update|edit) (?:the )?git config(?:uration)?",
    id: "git-config",
    runs: ["git config --global * *", "git config user.name *", "git config user.email *"],
    spares: "git config --list",
  },
  { words: "pull(?:ing)?", id: "pull", runs: ["git pull"], spares: "git fetch" },
  { words: "(?:change|switch|switching) branch(?:es)?", id: "switch", runs: ["git switch"], spares: "git branch" },

  { words: "stag(?:e|ing)(?: files| changes)?|git add", id: "stage", runs: ["git add"], spares: "git status" },
  { words: "stash(?:ing)?(?: changes)?", id: "stash", runs: ["git stash"], spares: "git stash list" },
  { words: "tag(?:ging)?|creat(?:e|ing) (?:a |git |new )*tags?", id: "tag", runs: ["git tag *"], spares: "git tag" },
  { words: "rebas(?:e|ing)(?: commits)?", id: "rebase", runs: ["git rebase"], spares: "git rebase --abort" },
  { words: "creat(?:e|ing) (?:a |git )?worktrees?", id: "worktree", runs: ["git worktree add"], spares: "git status" },
  { words: "push(?:ing)? tags", id: "tag-push", runs: ["git push --tags"], spares: "git push" },
  {
    words: "(?:(?:add|install|introduc)(?:e|ing)? (?:any |a |new |additional |extra |external |third-party |npm )*|" +
      "new (?:external |third-party )?)" +
      "(?:dependenc(?:y|ies)|deps|libraries|(?<=(?:install|npm) (?:any |new )?)packages)",
    id: "dependency",
    runs: [
      ...["npm", "pnpm", "yarn", "bun"].map((tool) => `${tool} add *`),
      "uv add",
      "poetry add",
      "cargo add",
      "go get",
      "dotnet add package",
      "composer require",
      "bundle add",
    ],
    spares: "npm ci",
  },
];

const ACT_WORDS = ACTS.map(({ words }) => whole(words));

/** The acts of a list, if all are known. In "open issues or PRs" and "open or merge PRs", one word serves two. */
export function actsIn(list: string): Act[] | undefined {
  const parts = list.split(/,? (?:or|and|nor) |, | ?\/ ?/i);
  const verb = parts[0].split(" ")[0], object = parts.at(-1)!.replace(/^\S+/, "");
  const actOf = (text: string) => ACTS.find((_, at) => ACT_WORDS[at].test(text));
  const acts = parts.map((part) => actOf(part) ?? actOf(`${verb} ${part}`) ?? actOf(part + object));
  return parts.length <= 10 && acts.every((act) => act !== undefined) ? acts : undefined;
}
