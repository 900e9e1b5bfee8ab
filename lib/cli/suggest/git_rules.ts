// Rules on git and pull requests that name no command: "Never push to main", "Only commit when asked".
import { HARMLESS } from "./command_rules.ts";
import { type Form, onRepositoryForm } from "./form.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, anyOrder, listOf, NEVER, NOT, whole } from "./words.ts";

const BRANCH = "(?:the )?(?:`[\\w./-]+(?:/\\*)?`|main|master|develop|trunk)";
const TO_BRANCHES = `(?:to|on|into|onto) ${listOf(BRANCH)}(?: branch(?:es)?)?`;
const PR = "(?:an? |the )?(?:PRs?|pull requests?)";
const COMMIT = "git commit -m Fix";

/** What an agent can be told not to do, with the commands that do it. */
const ACTS: { words: string; id: string; runs: string[]; spares: string }[] = [
  {
    words: "(?:use )?(?:git )?force[- ]push(?:ing|es)?|push(?:ing)? with `?--force`?",
    id: "force-push",
    runs: ["git push --force", "git push --force-with-lease"],
    spares: "git push",
  },
  {
    words: "amend(?:ing)?(?: (?:a |existing )?commits?)?|use `--amend`",
    id: "amend",
    runs: ["git commit --amend"],
    spares: COMMIT,
  },
  {
    words: "(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )hooks?",
    id: "skipped-hooks",
    runs: ["git commit --no-verify", "git push --no-verify"],
    spares: COMMIT,
  },
  {
    words:
      "(?:git )?commit(?:ting)?(?: (?:changes|code|anything))?|(?:create|make|creating|making) (?:a |git )?commits?",
    id: "commit",
    runs: ["git commit"],
    spares: "git status",
  },
  {
    words: "(?:git )?push(?:ing)?(?: (?:changes|code|commits))?(?: to (?:the )?remote)?",
    id: "push",
    runs: ["git push"],
    spares: "git fetch",
  },
  { words: `(?:open|create|opening|creating) ${PR}`, id: "pull-request", runs: ["gh pr create"], spares: "gh pr view" },
  { words: `merg(?:e|ing) ${PR}`, id: "merge", runs: ["gh pr merge"], spares: "gh pr view" },
  {
    words: "(?:open|create|opening|creating) (?:an? )?(?:github )?issues?",
    id: "issue",
    runs: ["gh issue create"],
    spares: "gh issue list",
  },
  {
    words: `comment(?:ing)? on (?:an? )?issues?`,
    id: "comment",
    runs: ["gh issue comment"],
    spares: "gh issue view 1",
  },
  {
    words: "(?:create|cut|creating) (?:a )?releases?",
    id: "release",
    runs: ["gh release create"],
    spares: "gh release list",
  },
  {
    words: "(?:create|creating) (?:a |new |a new )?branch(?:es)?",
    id: "branch",
    runs: ["git switch -c", "git checkout -b"],
    spares: "git branch",
  },
  { words: "commit with `--no-verify`", id: "skipped-hooks", runs: ["git commit --no-verify"], spares: COMMIT },
  { words: "pull(?:ing)?", id: "pull", runs: ["git pull"], spares: "git fetch" },
  { words: "(?:change|switch|switching) branch(?:es)?", id: "switch", runs: ["git switch"], spares: "git branch" },

  { words: "stag(?:e|ing)", id: "stage", runs: ["git add"], spares: "git status" },
  { words: "stash(?:ing)?(?: changes)?", id: "stash", runs: ["git stash"], spares: "git stash list" },
  { words: "tag(?:ging)?|create tags", id: "tag", runs: ["git tag *"], spares: "git tag" },
  { words: "rebas(?:e|ing)", id: "rebase", runs: ["git rebase"], spares: "git rebase --abort" },
  { words: "creat(?:e|ing) (?:a |git )?worktrees?", id: "worktree", runs: ["git worktree add"], spares: "git status" },
  { words: "push(?:ing)? tags", id: "tag-push", runs: ["git push --tags"], spares: "git push" },
  {
    words:
      "(?:add|install|introduc)(?:e|ing)? (?:any |a )?(?:new )?(?:external |third-party )?(?:dependenc(?:y|ies)|deps)",
    id: "dependency",
    runs: [
      ...["npm", "pnpm", "yarn", "bun"].map((tool) => `${tool} add *`),
      "uv add",
      "poetry add",
      "cargo add",
      "go get",
    ],
    spares: "npm ci",
  },
];

function branchRules(verbs: string, list: string): WrittenRule[] {
  const names = list.replace(/\b(?:the|or|and|nor) /gi, "").match(/`[^`]+`|\w+/g)!
    .map((name) => name.startsWith("`") ? name.slice(1, -1).replace(/^origin\//, "") : name.toLowerCase());
  const branches = names.length > 1 ? names : names[0], sample = names[0].replace("*", "example");
  const isForced = /force/i.test(verbs), push = `git push${isForced ? " --force" : ""} origin`;
  const commits = {
    id: idFrom("no-commit-on", names[0]),
    runs: "git commit",
    branch: branches,
    catches: [{ command: COMMIT, branch: sample }],
    spares: [{ command: COMMIT, branch: "topic" }],
  };
  const pushes = {
    id: idFrom(isForced ? "no-force-push-to" : "no-push-to", names[0]),
    ...isForced && { runs: ACTS[0].runs },
    pushes: branches,
    catches: [`${push} HEAD:${sample}`],
    spares: [`${push} HEAD:topic`],
  };
  return [.../commit/i.test(verbs) ? [commits] : [], .../push/i.test(verbs) ? [pushes] : []];
}

const FORMS: Form[] = [
  {
    words: whole(`(${BRANCH})(?: branch)? is protected`),
    draft: ([name]) => /main|master/i.test(name) ? branchRules("push", name) : undefined,
  },
  {
    words: anyOrder(
      [NOT, `force[- ]push(?:ing|es)?|${listOf("commit(?:ting|s)?|push(?:ing|es)?|work(?:ing)?")}`, TO_BRANCHES],
      "direct(?:ly)?|straight|changes|code|anything|git|make",
    ),
    draft: ([, verbs, list]) =>
      branchRules(verbs.replace(/work/i, "commit"), list.replace(/^\w+ | branch(?:es)?$/g, "")),
  },
  {
    words: anyOrder(
      [NOT, "`--no-verify`"],
      "pass|skip(?:ping)?|bypass(?:ing)?|git|pre-commit|pre-push|hooks?|checks|them|flag|option|or",
    ),
    draft: () => [{ id: "no-skipped-hooks", runs: ACTS[2].runs, catches: [ACTS[2].runs[0]], spares: [COMMIT] }],
  },
  {
    words: whole(`${NEVER} (${listOf(ACTS.map(({ words }) => words).join("|"))})|no (force[- ]push(?:ing|es)?)`),
    draft([list, noun], { clause }) {
      const parts = (list ?? noun).split(/,? (?:or|and|nor) |, | ?\/ ?/i);
      const acts = parts.map((part) => ACTS.find(({ words }) => whole(words).test(part))!);
      // "Never commit" beside a file's name is about that file, and "never commit directly" about a branch.
      const isVague = acts.every(({ id }) => /^(stage|commit|push)$/.test(id)) && (acts.length < 2 || clause.byHand);
      if (!clause.asks && isVague) return undefined;
      return acts.map(({ id, runs, spares }) => ({
        id: `${clause.asks ? "ask" : "no"}-${id}`,
        runs: runs.length > 1 ? runs : runs[0],
        ...HARMLESS[`git ${id}`] && { except: { runs: HARMLESS[`git ${id}`] } },
        catches: [runs[0].replace("*", "example")],
        spares: [spares],
      }));
    },
  },
  {
    words: whole(`${NEVER} (?:open|create) ${PR} (?:against|to|targeting) (?:the )?\`([\\w./-]+)\`(?: branch)?`),
    draft([base]) {
      const runs = [`gh pr create --base ${base}`, `gh pr create -B ${base}`];
      return [{ id: idFrom("no-pull-request-to", base), runs, catches: runs, spares: ["gh pr create --base topic"] }];
    },
  },
  {
    words: whole(`${ALWAYS}(?:mark|open|create) (?:all |your |new )*(?:PRs|pull requests) as (?:a )?drafts?`),
    draft() {
      const runs = ["gh pr create --draft", "gh pr create -d"];
      return [{
        id: "draft-pull-requests",
        runs: "gh pr create",
        except: { runs },
        catches: ["gh pr create"],
        spares: runs,
      }];
    },
  },
  {
    words: anyOrder(
      ["sign(?:ed)?[- ]?off(?![-\\w])|`(?:git commit )?(?:-s|--signoff)`|`?signed-off-by(?::[^`]*)?`?", "commits?"],
      "sign(?:ed)?|off|on|dco|have|include|carry|requires?|line|trailer|flag|messages?|`(?:git commit )?(?:-s|--signoff)`|`signed-off-by[^`]*`",
    ),
    draft: () => [{
      id: "sign-off",
      runs: "git commit",
      except: { runs: "git commit --signoff" },
      catches: [COMMIT],
      spares: [`${COMMIT} -s`],
    }],
  },
];

const SECRET = "secrets?|credentials|(?:api|private) keys?|tokens|passwords";
const ABOUT_SECRETS =
  `${SECRET}|keys|api|access|auth|real|actual|other|sensitive|data|information|values|or|files?|\`\\.env\`|source|code`;

/** The forms of a rule on git, pull requests and secrets. */
export const GIT_FORMS: Form[] = [
  ...FORMS.map(onRepositoryForm),
  {
    words: anyOrder([NOT, "commit(?:ted|ting)?|check in", SECRET], ABOUT_SECRETS),
    draft: () => ({ gate: "secret-commit" }),
  },
  { words: anyOrder([NOT, "hard[- ]?cod(?:ed?|ing)", SECRET], ABOUT_SECRETS), draft: () => ({ gate: "secret-write" }) },
];
