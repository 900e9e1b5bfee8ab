// The conditions on one command of a call.
import { resolvePath } from "../../../lib/base/path.ts";
import { runsCommand } from "../../../lib/rules/command.ts";
import type { Message } from "../../../lib/rules/command_message.ts";
import { directoryOf, hasVariable, isTyped } from "../../../lib/rules/command_setting.ts";
import { firstMatch } from "../../../lib/rules/pattern.ts";
import type { CommandPattern, Conditions, PathSet } from "../../../lib/rules/rule.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import type { Call } from "./call.ts";
import { matchesGlobs } from "./globs.ts";
import { placePaths } from "./paths.ts";
import type { Hit } from "./select.ts";

const ROOT = /^!?\.\/?$/;

/** Whether an action is one of these commands. */
export function isOneOf(commands: CommandPattern[], action: Action, call: Call): boolean {
  return commands.some((command) => runsCommand(command, action, call.root));
}

/** What the conditions on a command find in this action. Undefined when one of them does not hold. */
export async function selectCommand(conditions: Conditions, action: Action, call: Call): Promise<Hit | undefined> {
  const { runs, directory, env, piped, typed, pushes, commits, says, except } = conditions;
  if (runs && !isOneOf(runs, action, call)) return undefined;
  if ((directory && !runsIn(directory, action, call)) || (env && !hasVariable(env, action))) return undefined;
  if (except?.directory && runsIn(except.directory, action, call)) return undefined;
  if (except?.env && hasVariable(except.env, action)) return undefined;
  if (typed !== undefined && isTyped(action) !== typed) return undefined;
  if (piped !== undefined && !isPiped(piped, action, call)) return undefined;
  const hit: Hit = { action };
  if (pushes) {
    const branches = await (await import("./pushes.ts")).pushedBranches(action, call);
    hit.pushed = branches.find((branch) => matchesGlobs(pushes, branch));
    if (hit.pushed === undefined) return undefined;
  }
  if (commits) {
    hit.committed = await committedPath(commits, action, call);
    if (!hit.committed) return undefined;
  }
  if (says) {
    hit.match = firstMatch(says, (await messageIn(action, call))?.text ?? "", call.context.deadline, except?.text);
    if (!hit.match) return undefined;
  }
  return hit;
}

/** The message that a command gives, with its files as earlier parts of the call leave them. */
export async function messageIn(action: Action, { actions, context }: Call): Promise<Message | undefined> {
  const { messageOf } = await import("../../../lib/rules/command_message.ts");
  const read = async (path: string) =>
    await predictionOf(actions, context.deadline).changeTo(path, action).after?.text();
  return messageOf(action, read);
}

async function committedPath(set: PathSet, action: Action, call: Call): Promise<string | undefined> {
  const [{ takenBy }, { Timeline }] = await Promise.all([
    import("../../../lib/simulate/git/staging.ts"),
    import("../../../lib/simulate/timeline.ts"),
  ]);
  const { actions, context: { project: { home }, deadline } } = call;
  const { has } = placePaths(set, call, call.rootAround(directoryOf(action)));
  const taken = await takenBy(actions, action, new Timeline({ home, deadline }));
  return taken.find(({ path, after }) => after && has(path))?.path;
}

/** Here `.` is the root alone, and `**` takes the root in. */
function runsIn(set: PathSet, action: Action, call: Call): boolean {
  const directory = resolvePath(directoryOf(action)), root = call.rootAround(directory);
  if (directory === root) {
    return set.patterns.findLast((pattern) => ROOT.test(pattern) || pattern === "**")?.startsWith("!") === false;
  }
  const patterns = set.patterns.filter((pattern) => !ROOT.test(pattern));
  return placePaths({ ...set, patterns }, call, root).has(directory);
}

function isPiped(into: boolean | CommandPattern[], action: Action, call: Call): boolean {
  if (typeof into === "boolean") return action.piped === into;
  const isSource = (feeder: Action) => feeder === action || feeder.via.includes(action);
  return action.piped &&
    call.actions.some((later) => !isSource(later) && later.fedBy.some(isSource) && isOneOf(into, later, call));
}
