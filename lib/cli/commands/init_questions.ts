import { GatekitError } from "../../base/errors.ts";
import { proposeChecks } from "../../contract/propose.ts";
import type { Project } from "../../ledger/project.ts";
import { needsStarterPolicy } from "./first_policy.ts";
import type { InitOptions } from "./install.ts";
import { asLine, columns, confirm, print } from "../terminal.ts";

/** Asks the person at the terminal about the choices that depend on taste. Enter keeps each default. */
export async function askInitQuestions(project: Project, options: InitOptions): Promise<InitOptions> {
  const { hosts: found } = options;
  const hosts = found.length > 1 ? found.filter(({ name }) => confirm(`Guard ${name}?`, true)) : found;
  if (!hosts.length) throw new GatekitError("No host was chosen, so nothing was changed.", "Name one with --host.");

  const checks = Object.entries(await needsStarterPolicy(project) ? (await proposeChecks(project.root)).checks : {});
  if (checks.length) {
    print(
      "This project has these checks:",
      ...columns(
        checks.map(([name, { run, packages }]) => [asLine(name), asLine(packages ? `${run}, in each package` : run)]),
        "  ",
      ),
    );
  }
  const requireChecks = checks.length > 0 && confirm("Must they pass before the agent stops or pushes?", true);
  const gitHooks = requireChecks && project.git !== undefined &&
    confirm("Hold your own pushes to them too, in git's hooks?");
  const strict = confirm("Block the agent's calls whenever the hook cannot start?");
  print("");
  return { ...options, hosts, requireChecks, gitHooks, choice: { ...options.choice, strict } };
}
