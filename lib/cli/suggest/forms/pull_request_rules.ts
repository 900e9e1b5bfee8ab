// "Open pull requests as drafts", "Target `develop`", "Never comment on issues".
import { type Form, onRepositoryForm } from "../form.ts";
import { OPEN, PR } from "../git_acts.ts";
import { idFrom } from "../statement.ts";
import { anyOrder, NEVER, whole } from "../words.ts";
import { BRANCH } from "./git_rules.ts";

const FORMS: Form[] = [
  {
    words: whole(`${NEVER} (?:open|create) ${PR} (?:against|to|targeting) (?:the )?\`([\\w./-]+)\`(?: branch)?`),
    draft([base]) {
      const runs = [`gh pr create --base ${base}`, `gh pr create -B ${base}`];
      return [{ id: idFrom("no-pull-request-to", base), runs, catches: runs, spares: ["gh pr create --base topic"] }];
    },
  },
  {
    words: anyOrder(
      ["target(?:s|ing)?|against|based? (?:on|off)", PR, BRANCH],
      `${OPEN}|opened|created|submitted|made|changes|branch|(?:not|never) ${BRANCH}`,
    ),
    draft([, , name]) {
      const base = name.replace(/^the |`/gi, ""), runs = [`gh pr create --base ${base}`, `gh pr create -B ${base}`];
      return [{
        id: idFrom("pull-requests-to", base),
        runs: ["gh pr create --base", "gh pr create -B"],
        except: { runs },
        catches: ["gh pr create --base topic"],
        spares: runs,
      }];
    },
  },
  {
    words: anyOrder(
      [
        NEVER,
        "(?:post|leave|write|add|make|submit)(?:ing)? (?:any |a )?(?:github )?comments?|comment|reply",
        `${PR}|issues?`,
      ],
      `${PR}|issues?|on|or|github|reviews?|replies|reactions|discussions|comments|\`gh\``,
    ),
    draft(_, { clause }) {
      const runs = [
        .../issue/i.test(clause.text) ? ["gh issue comment"] : [],
        .../\bPRs?\b|pull/i.test(clause.text) ? ["gh pr comment"] : [],
      ];
      return [{ id: `${clause.asks ? "ask" : "no"}-comments`, runs, catches: runs, spares: ["gh pr view"] }];
    },
  },
  {
    words: anyOrder(
      ["(?:as|in) (?:a )?drafts?(?: mode| state)?|drafts? (?=PR|pull)|`gh pr create --draft`|(?:mark|open|create)(?= draft)"],
      `${OPEN}|opened|created|mark|start|new|draft|${PR}`,
    ),
    draft(_, { clause }) {
      const runs = ["gh pr create --draft", "gh pr create -d"];
      if (
        !/\b(?:PRs?|pull requests?)\b/i.test(clause.text) || !/\b(?:use|open|create|mark|start|must)/i.test(clause.text)
      ) return;
      return [{
        id: "draft-pull-requests",
        runs: "gh pr create",
        except: { runs },
        catches: ["gh pr create"],
        spares: runs,
      }];
    },
  },
];

/** The forms of a rule on pull requests and comments. */
export const PULL_REQUEST_FORMS: Form[] = FORMS.map(onRepositoryForm);
