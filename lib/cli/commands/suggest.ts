import { counted, listed } from "../../base/words.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { briefFor } from "../suggest/brief.ts";
import { type Suggestions, suggestRules } from "../suggest/drafts.ts";
import { NOT_PLAIN } from "../suggest/read_sentence.ts";
import { NO_RULE_FILES, skippedLines, statementJson, statementLine } from "../suggest/text.ts";
import { ruleText, writeRules } from "../suggest/write_rules.ts";
import { asLine, asText, mark, print, printJson, style, titled } from "../terminal.ts";

export const command: Command = {
  details: [
    "It reads CLAUDE.md, AGENTS.md and the other hosts' rule files, permission lists and hookify's files. It drafts a",
    "rule only where every word is plain, tests each draft, and lists what it left.",
  ].join("\n"),
  flags: {
    write: { description: "Add the drafts to the policy, where they wait for approval." },
    brief: { description: "Print a brief with which your own agent drafts what is left." },
    ...JSON_FLAG,
  },
  examples: [
    ["suggest", "see the drafts, and change nothing"],
    ["suggest --write", "add them to the policy"],
    ["suggest --brief", "print a prompt for any coding agent"],
  ],
  async run({ project, has, cwd }) {
    if (has("write") && has("brief")) {
      throw new UsageError("--brief only prints, and --write changes the policy.", "Run one, then the other.");
    }
    const found = await suggestRules(project), rules = found.drafts.map(({ rule }) => rule);
    const isWritten = has("write") && rules.length > 0;
    if (isWritten) await writeRules(project, rules);
    if (has("json")) {
      printJson({
        version: 1,
        ok: true,
        files: found.read,
        skipped: found.skipped,
        rules,
        covered: found.covered.map(({ statement, by }) => ({ ...statementJson(statement), by })),
        left: found.left.map(({ statement, why }) => ({ ...statementJson(statement), why })),
        written: isWritten,
        ...has("brief") && { brief: briefFor(project, found) },
      });
    } else if (has("brief")) print(...skippedLines(found.skipped), briefFor(project, found));
    else print(...describe(found, isWritten, (...words) => `\`${cliCommand(project, words, cwd)}\``));
    return true;
  },
};

function describe(found: Suggestions, isWritten: boolean, run: (...words: string[]) => string): string[] {
  const { read, skipped, drafts, covered, left } = found;
  if (!read.length) return [...skippedLines(skipped), ...skipped.length ? [] : [NO_RULE_FILES]];
  const drafted = drafts.flatMap(({ rule, from }, at) => {
    if (isWritten) return [`${mark.good} ${asLine(rule.id)}  ${statementLine(from[0])}`];
    return [...at ? [""] : [], ...from.map((statement) => `// ${statementLine(statement)}`), asText(ruleText(rule))];
  });
  const others = left.flatMap(({ statement, why }) => [
    `  ${statementLine(statement)}`,
    ...why === NOT_PLAIN ? [] : [style.dim(`    ${asLine(why, 200)}`)],
  ]);
  const rules = counted(drafts.length, "rule");
  return [
    asLine(`Read ${listed(read, 8)}.`),
    ...skippedLines(skipped),
    ...titled(isWritten ? "Added" : "Drafts", drafted),
    ...titled("Left as advice", others),
    "",
    ...covered.length
      ? [`Already covered: ${counted(covered.length, "sentence")}. ${run("coverage")} shows by what.`]
      : [],
    !drafts.length
      ? "There is nothing new to draft."
      : isWritten
      ? `Added ${rules} to ${POLICY_FILE}, which now waits for approval: ${run("approve")}.`
      : `Drafted ${rules}. ${run("suggest", "--write")} adds to ${POLICY_FILE}.`,
    ...left.length
      ? [`Left ${counted(left.length, "sentence")}. ${run("suggest", "--brief")} briefs your agent on the rest.`]
      : [],
  ];
}
