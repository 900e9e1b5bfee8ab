import { isWithin } from "../base/path.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import type { CheckStatus } from "./check_status.ts";
import { quoted } from "./words.ts";

/** Who is told, and so how a command has to be spelled. */
export interface Reader {
  /** The project whose launcher starts the CLI. */
  project: Project;
  /** The tree that was judged. */
  tree: Project;
  cwd: string;
}

/** The remedy for `lacksOnlyNewTest`. */
export const ADD_A_TEST = "Add a test that fails without this change";

const SHOWN_TAIL = 1500;
const STATES: Record<CheckStatus["state"], string> = {
  fresh: "is verified",
  stale: "is stale",
  missing: "has no result",
  failed: "failed",
  unverified: "is unverified",
  running: "has not finished",
};

/** A command of the CLI that acts on the judged tree, in backticks. */
export function commandFor({ project, tree, cwd }: Reader, args: string[]): string {
  const isInside = isWithin(tree.root, cwd);
  const command = cliCommand(project, args, isInside ? cwd : tree.root);
  return isInside ? `\`${command}\`` : `\`${command}\` in ${tree.root}`;
}

/** Why checks are not evidence, as sentences. */
export function describeUnmet(unmet: CheckStatus[]): string {
  const alike = [...Map.groupBy(unmet, ({ state, reason }) => state + reason).values()];
  return alike.map(([{ check, state, reason }, ...others]) => {
    const more = others.length ? ` The same goes for ${quoted(others.map(({ check }) => check), 12)}.` : "";
    return `The check "${check}" ${STATES[state]}: ${reason}.${more}`;
  }).join(" ");
}

/** What to do about checks that are not evidence. `verify` are the words that run them again. */
export function adviseOn(unmet: CheckStatus[], verify: string[], reader: Reader): string {
  const held = unmet.find(({ approval }) => approval);
  const broken = unmet.find(({ state, approval }) => state === "failed" || (state === "unverified" && !approval));
  const run = commandFor(reader, unmet.some(({ state }) => state === "running") ? [...verify, "--wait"] : verify);
  const tail = broken?.receipt?.tail.slice(-SHOWN_TAIL).toWellFormed();
  const output = tail ? `The output of "${broken!.check}" ended with:\n${tail}\n` : "";
  if (!held) return output + (broken ? `Fix that, then run ${run}.` : `Run ${run}. Only gatekit's own run counts.`);
  const approve = commandFor(reader, ["approve", ...held.approval!]);
  if (lacksOnlyNewTest(held)) {
    return `${output}${ADD_A_TEST}, then run ${run}. If behaviour is not meant to change, ask the user for ${approve}.`;
  }
  return `${output}Put back what was changed, then run ${run}. ` +
    `If the change is meant, only the user can accept it: ${approve}.`;
}

/** Whether all that holds a check is that `newTests` requires a test which fails on the code from before. */
export function lacksOnlyNewTest({ weakenings }: CheckStatus): boolean {
  return weakenings?.every(({ path }) => !path) ?? false;
}
