// What the earlier steps of a call mean for a commit or a push in it.
import { resolvePath } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { ownRun } from "../../../lib/ledger/own_commands.ts";
import { LAUNCHER, ownFile } from "../../../lib/ledger/launcher.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { type Act, ACTS } from "../../../lib/contract/policy.ts";

/** A run of `verify` whose failure would end the call. */
export interface EarlierVerify {
  action: Action;
  /** What `--for` names. */
  act?: Act;
  checks: string[];
  staged: boolean;
  rev?: string;
}

/** Programs and tasks that are named as ones that test or build. They may write files, but make no commits. */
const ONLY_CHECKS =
  /^(tests?|lint|check|typecheck|build|fmt|format|vet|clippy|vitest|jest|pytest|mocha|tsc|eslint|prettier|ruff|mypy|--test)(:|$)/;

/** The runs of `verify` among some actions that must succeed for the call to go on. */
export function earlierVerifies(earlier: Action[], { event, project, policy }: EventContext): EarlierVerify[] {
  // What follows `||`, or stands in a trap or an `else`, runs because something failed.
  if (/\|\||\b(trap|else|until)\b/.test(event.tool?.command?.replace(/'[^']*'|"[^"$`]*"/g, "") ?? "")) return [];
  return earlier.flatMap((action) => {
    const run = ownRun(action);
    if (run?.program !== "cli" || run.uncertain || run.words[0] !== "verify" || action.masked || action.background) {
      return [];
    }
    const isGenuine = action.argv.some((word) =>
      (word === "gatekit" && !action.env.PATH) || word.startsWith("jsr:@gatekit/") ||
      [`${project.store.dir}/${LAUNCHER}`, ownFile("lib/cli/main.ts")].includes(resolvePath(action.cwd, word))
    );
    const words = run.words.slice(1).flatMap((word) => word.startsWith("--") ? word.split("=") : word);
    const take = (flag: string) => words.includes(flag) ? words.splice(words.indexOf(flag), 2)[1] : undefined;
    const [act, rev] = [take("--for"), take("--rev")];
    const names = words.filter((word) => !/^--(staged|force|wait|json|verbose)$/.test(word));
    const isCheck = (name: string) => [name, name.split("@")[0]].some((one) => Object.hasOwn(policy.checks, one));
    if (!isGenuine || !names.every((name) => isCheck(name))) return [];
    const checks = act || names.length ? names : Object.keys(policy.checks);
    return [{ action, act: ACTS.find((one) => one === act), checks, staged: words.includes("--staged"), rev }];
  });
}

/** The first earlier step after which gatekit cannot tell what `action` would commit or push. */
export function firstUnforeseeable(earlier: Action[], action: Action, verifies: EarlierVerify[]): Action | undefined {
  return earlier.find((step, at) => {
    const chain = [...step.via, step];
    const isUnclear = step.opaque || step.unknown.some(({ kind }) => kind !== "read");
    if (!isUnclear || action.via.includes(step) || verifies.some(({ action }) => chain.includes(action))) return false;
    const makesNoCommit = !step.git &&
      chain.some((one) => ownRun(one) || [one.program, ...one.argv.slice(1, 3)].some((word) => ONLY_CHECKS.test(word)));
    return !makesNoCommit || [...earlier.slice(at + 1), action].some(takesFromDisk);
  });
}

function takesFromDisk({ git }: Action): boolean {
  if (git?.name !== "commit") return /^(add|stage|update-index|stash)$/.test(git?.name ?? "");
  return git.operands.length > 0 || Boolean(git.paths?.length) ||
    ["--all", "--patch", "--interactive", "--pathspec-from-file"].some((option) => option in git.options);
}
