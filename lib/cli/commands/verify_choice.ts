import { GatekitError } from "../../base/errors.ts";
import { isWithin, resolvePath } from "../../base/path.ts";
import { suggest } from "../../base/suggest.ts";
import { criterionCheck, type CurrentPlan } from "../../contract/plan_approval.ts";
import type { Requirement } from "../../contract/policy.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import type { Policy } from "../../policy/policy.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { type CliCall, UsageError } from "../command.ts";
import { asText, printError } from "../terminal.ts";

/** The checks that a call of `verify` asks for, and whether the plan's criteria are among them. */
export function chooseChecks(
  { words, value, project, cwd }: CliCall,
  policy: Policy,
  required: Requirement[],
  plan?: CurrentPlan,
): { checks: string[]; withPlan: boolean } {
  const act = value("for"), all = Object.keys(policy.checks), names = [...Object.keys(policy.groups ?? {}), ...all];
  const isApproved = plan?.state === "approved";
  const isPlan = (word: string) => !all.includes(word) && /\.(md|markdown)$/i.test(word);
  for (const word of words) {
    if (!isPlan(word) && !names.includes(word)) {
      throw new UsageError(`There is no check "${word}".`, suggest(word, names));
    }
    if (isPlan(word) && !(isApproved && isWithin(resolvePath(project.root, plan.file), resolvePath(cwd, word)))) {
      throw new GatekitError(
        `${word} is not approved as it is now.`,
        `Ask the user to run \`${cliCommand(project, ["approve", word], cwd)}\`.`,
      );
    }
  }
  if (!act && !words.length) {
    if (plan && !isApproved) {
      printError(asText(`The plan ${plan.file} was ${plan.state}, so its criteria are not run.`));
    }
    if (all.length || isApproved) return { checks: all, withPlan: isApproved };
    throw new GatekitError(
      "The policy in force has no checks.",
      `Add some under "checks" in ${POLICY_FILE}, and approve it.`,
    );
  }
  const withPlan = isApproved && (words.some(isPlan) || act === "stop");
  const criteria = withPlan
    ? plan.criteria.filter(({ run }) => run).map((criterion) => criterionCheck(plan, criterion))
    : [];
  return {
    checks: [...required.map(({ check }) => check), ...words.filter((word) => !isPlan(word)), ...criteria],
    withPlan,
  };
}
