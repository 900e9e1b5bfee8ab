import { counted, times } from "../../base/words.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { type Command, JSON_FLAG } from "../command.ts";
import { coverageOf, type CoveredRule } from "../suggest/coverage.ts";
import type { StaleCitation } from "../suggest/survey.ts";
import { NO_RULE_FILES, skippedLines, statementJson, statementLine } from "../suggest/text.ts";
import { asLine, mark, print, printJson, style, titled } from "../terminal.ts";

export const command: Command = {
  details: 'A rule of the policy names its sentence in "source". It exits 1 when such a sentence has changed or gone.',
  flags: JSON_FLAG,
  examples: [["coverage", "see which written rules are enforced"]],
  readOnly: true,
  async run({ project, has, cwd }) {
    const { read, skipped, rules, stale, notices } = await coverageOf(project), ok = !stale.length;
    const having = (status: CoveredRule["status"]) => rules.filter((rule) => rule.status === status);
    const [enforced, waiting, advice] = [having("enforced"), having("waiting"), having("advice")];
    if (has("json")) {
      printJson({
        version: 1,
        ok,
        files: read,
        skipped,
        rules: rules.map(({ statement, ...rest }) => ({ ...statementJson(statement), ...rest })),
        stale: stale.map(({ now, ...cited }) => ({
          ...cited,
          status: now ? "changed" : "gone",
          now: now && statementJson(now),
        })),
        notices,
      });
      return ok;
    }
    const counts = `Enforced: ${enforced.length} of ${counted(rules.length, "written rule")}.`;
    print(
      read.length || skipped.length ? counts : NO_RULE_FILES,
      ...notices.map((notice) => `${mark.note} ${asLine(notice)}`),
      ...skippedLines(skipped),
      ...titled("Enforced", enforced.flatMap(describe)),
      ...titled("Waiting for approval", waiting.flatMap(describe)),
      ...titled("Advice only", advice.flatMap(describe)),
      ...titled("Gates whose sentence has changed or gone", stale.flatMap(describeStale)),
      ...ok ? [] : ["", 'Correct each such rule and its "source", or remove it.'],
      ...advice.length && ok ? ["", `\`${cliCommand(project, ["suggest"], cwd)}\` drafts rules for the advice.`] : [],
    );
    return ok;
  },
};

function describe({ statement, status, gates }: CoveredRule): string[] {
  const sign = { enforced: mark.good, waiting: mark.note, advice: " " }[status];
  const held = gates.map(({ id, mode, fired }) =>
    `${id} (${mode}), ${fired ? `fired ${times(fired)}` : "never fired"}`
  );
  return [`${sign} ${statementLine(statement)}`, ...held.map((line) => `    ${style.cyan(asLine(line))}`)];
}

function describeStale({ rule, file, text, now }: StaleCitation): string[] {
  return [
    `${mark.bad} ${asLine(`${rule}: its sentence ${now ? "has changed in" : "is gone from"} ${file}`)}`,
    `    was  ${asLine(text, 160)}`,
    ...now ? [`    now  ${asLine(now.text, 160)}`] : [],
  ];
}
