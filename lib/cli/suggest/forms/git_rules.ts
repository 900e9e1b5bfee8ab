// Rules on git that name no command: "Never push to main", "Only commit when asked".
import { type Form, onRepositoryForm } from "../form.ts";
import { actsIn, COMMIT, FORCE_PUSH, NO_VERIFY } from "../git_acts.ts";
import { idFrom, oneOrList, type WrittenRule } from "../statement.ts";
import { anyOrder, listOf, NEVER, NOT, spansIn, whole } from "../words.ts";
import { harmlessOf } from "./command_rules.ts";

/** A branch's name. */
export const BRANCH = "(?:the )?(?:`(?![^`]*\\.[a-z]+`)[\\w./-]+(?:/\\*)?`|main|master|develop|trunk)";
const TO_BRANCHES = `(?:to|on|into|onto) ${listOf(BRANCH)}(?: branch(?:es)?)?`;

function branchRules(verbs: string, list: string): WrittenRule[] {
  const names = list.replace(/\b(?:the|or|and|nor) /gi, "").match(/`[^`]+`|\w+/g)!
    .map((name) => name.startsWith("`") ? name.slice(1, -1).replace(/^origin\//, "") : name.toLowerCase());
  const branches = oneOrList(names), sample = names[0].replace("*", "example");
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
    ...isForced && { runs: FORCE_PUSH },
    pushes: branches,
    catches: [`${push} HEAD:${sample}`],
    spares: [`${push} HEAD:topic`],
  };
  return [.../commit/i.test(verbs) ? [commits] : [], .../push/i.test(verbs) ? [pushes] : []];
}

const FORMS: Form[] = [
  {
    words: anyOrder(
      ["changes|work|everything", "(?:through|via) (?:an? )?(?:PRs?|pull requests?)", "all|must|every"],
      "go(?:es)?|land|made|submitted|code",
    ),
    draft: () => branchRules("push", "main or master"),
  },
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
    draft: () => [{ id: "no-skipped-hooks", runs: NO_VERIFY, catches: [NO_VERIFY[0]], spares: [COMMIT] }],
  },
  {
    words: whole(
      `${NEVER} (.+?)(?: (?:on|in) (?:\\w+ ){0,2}github(?: repository)?)?|` +
        "no (force[- ]push(?:ing|es)?|new (?:dependencies|deps))",
    ),
    draft([list, noun], { clause, sentence }) {
      const acts = actsIn(list ?? noun), said = sentence.text.slice(Math.max(0, sentence.text.indexOf(clause.text)));
      if (!acts) return undefined;
      // "Never commit" beside a file's name is about that file, and "never commit directly" about a branch.
      const isVague = acts.every(({ id }) => /^(stage|commit|push)$/.test(id)) && (acts.length < 2 || clause.byHand);
      if (
        !clause.asks && isVague &&
        !/^(?:never|do not|don't) (?:commit|push) (?:anything\b|(?:changes |code )?yourself)/i
          .test(said)
      ) return undefined;
      return acts.map(({ id, runs, spares }) => {
        const spared = harmlessOf(runs.map((line) => line.replace(" *", "")));
        return {
          id: `${clause.asks ? "ask" : "no"}-${id}`,
          runs: oneOrList(runs),
          ...spared.length && { except: { runs: spared } },
          catches: [runs[0].replaceAll("*", "example")],
          spares: [spares],
        };
      });
    },
  },
  {
    words: anyOrder(
      ["branch(?:es)?", "nam(?:e|es|ed|ing)|prefix(?:es|ed)?|format|pattern", listOf("`[a-z]+/[^`]*`")],
      "nam(?:e|es|ed|ing)|prefix(?:es|ed)?|new|feature|descriptive|create|start|or",
    ),
    draft(_, { clause, sentence }) {
      const names = sentence.block.flatMap(({ text }) => spansIn(text)).filter((span) => /^[a-z]+\//.test(span));
      const prefixes = [...new Set(names.map((name) => name.replace(/\/.*/, "/*")))];
      if (/e\.g|like|such|etc/i.test(clause.text) || /feature branch/i.test(clause.text)) return undefined;
      const runs = ["git switch -c", "git checkout -b"];
      return [{
        id: "branch-names",
        mode: "warn",
        runs,
        except: { runs: runs.flatMap((line) => prefixes.map((prefix) => `${line} ${prefix}`)) },
        catches: [`${runs[0]} topic`],
        spares: [`${runs[0]} ${prefixes[0].replace("*", "topic")}`],
      }];
    },
  },
  {
    words: anyOrder(
      ["sign(?:ed)?[- ]?off(?![-\\w])|`(?:git commit )?(?:-s|--signoff)`|`?signed-off-by(?::[^`]*)?`?"],
      "sign(?:ed)?|off|on|dco|have|include|carry|requires?|line|trailer|flag|messages?|add|git|" +
        "by (?:the )?(?:committer|author)s?|form|`(?:git commit )?(?:-s|--signoff)`|`signed-off-by[^`]*`|" +
        "commit(?:s|ting)?|when",
    ),
    draft: (_, { clause, topics }) =>
      !/commit/i.test([clause.text, ...topics.slice(0, 2)].join()) || !/\w \S/.test(clause.text) ? undefined : [{
        id: "sign-off",
        runs: "git commit",
        except: { runs: "git commit --signoff" },
        require: { text: "^Signed-off-by:" },
        catches: [COMMIT],
        spares: [`${COMMIT} -s`],
      }],
  },
];

const SECRET = "secrets?|credentials|(?:api|private) keys?|tokens|passwords";
const ABOUT_SECRETS =
  `${SECRET}|keys|api|log|print|expose|share|config(?:uration)?|personal|private|certificates?|into|git|` +
  `version control|access|auth|real|actual|other|sensitive|data|information|values|or|files?|\`\\.env\`|source|code`;

/** The forms of a rule on git and secrets. */
export const GIT_FORMS: Form[] = [
  ...FORMS.map(onRepositoryForm),
  {
    words: anyOrder(
      [NOT, "commit(?:ted|ting)?|check in|(?:store|put|include)(?=.* (?:repo|git))", SECRET],
      ABOUT_SECRETS,
    ),
    draft: () => ({ gate: "secret-commit" }),
  },
  { words: anyOrder([NOT, "hard[- ]?cod(?:ed?|ing)", SECRET], ABOUT_SECRETS), draft: () => ({ gate: "secret-write" }) },
];
