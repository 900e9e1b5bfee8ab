import { counted, listed } from "../../base/words.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import type { Report } from "../report/lines.ts";
import { suggestRules } from "./drafts.ts";

/** Adds a line to `init`'s report if the project has written rules that no gate holds. */
export async function mentionRuleFiles(project: Project, report: Report): Promise<void> {
  const { drafts, left } = await suggestRules(project);
  const drafted = new Set(drafts.flatMap(({ from }) => from));
  const all = [...drafted, ...left.map(({ statement }) => statement)];
  if (!all.length) return;
  const files = listed([...new Set(all.map(({ file }) => file))], 3);
  const next = drafted.size
    ? `\`${cliCommand(project, ["suggest"])}\` can turn ${drafted.size} into ${drafted.size > 1 ? "gates" : "a gate"}.`
    : `\`${cliCommand(project, ["suggest", "--brief"])}\` prints instructions for your agent to draft gates.`;
  report.add("note", "rules", `Found ${counted(all.length, "written rule")} in ${files}. ${next}`);
}
