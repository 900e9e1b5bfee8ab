// Which check a weakening makes easier to pass.
import { dirname } from "../../base/path.ts";
import type { Purpose, Weakening } from "../../weakening/finding.ts";
import { languageOf, runsAnyLanguage } from "../../weakening/languages/registry.ts";
import { TOOLS } from "../../weakening/settings/tools.ts";
import { inputTest } from "../inputs.ts";
import type { Check, Contract } from "../policy.ts";
import type { Task } from "../task.ts";

const NAMED: Record<Purpose, RegExp> = {
  test: /(^|[^a-z])(tests?|specs?|e2e|cov(erage)?)($|[^a-z])/i,
  lint: /lint|clippy|\bvet\b/i,
  types: /type|\b(build|check)\b/i,
};

/** Tells the weakenings that concern one check. `countsTests` when its run reported any. */
export function concernsCheck(
  name: string,
  policy: Contract,
  task: Task,
  countsTests: boolean,
): (one: Weakening) => boolean {
  const check: Check = policy.checks[name];
  const commands = [check.run, ...Object.values(task.parts)].join("\n");
  const runs = (tools: string[]) => tools.some((tool) => new RegExp(`(?<![\\w-])${tool}(?![\\w-])`).test(commands));
  const isInput = inputTest(check, policy);
  const home = `/${check.cwd ?? ""}/`.replace(/^\/\.?\/$/, "/");

  function serves(purpose: Purpose): boolean {
    if (purpose === "test" && check.tests === false) return false;
    return purpose === "test" && (countsTests || check.tests === true) ||
      NAMED[purpose].test(`${name.split("@")[0]} ${check.run}`) ||
      TOOLS.some((tool) => tool.purpose === purpose && runs(tool.commands));
  }

  return ({ kind, path, purpose = "test", tools }) => {
    const folder = `${dirname(`/${path}`).replace(/\/$/, "")}/`;
    // Tools look for their settings upwards, whatever the check calls its inputs.
    const isAbove = (kind === "setting" || kind === "ci") && (home.startsWith(folder) || kind === "ci");
    if (!isAbove && !(isInput(path) && folder.startsWith(home))) return false;
    if (tools && runs(tools)) return true;
    if (!serves(purpose)) return false;
    // A check that plainly runs another tool, or another language's, is not this one's.
    if (tools) return !TOOLS.some((tool) => tool.purpose === purpose && runs(tool.commands));
    const language = languageOf(path);
    return !language || language.runners.test(commands) || !runsAnyLanguage(commands);
  };
}
