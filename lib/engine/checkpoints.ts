// Joins an event to the journal. It is loaded only for events that may take a checkpoint.
import { dirname, resolvePath } from "../base/path.ts";
import { locateRepo } from "../git/locate.ts";
import type { Checkpoint } from "../journal/checkpoint.ts";
import { DEFAULT_LIMITS, type Limits } from "../journal/limits.ts";
import { openCall, readState } from "../journal/state.ts";
import { settingOf } from "../policy/modes.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import type { PathSet, Rule } from "../rules/rule.ts";
import { GOES_AHEAD } from "../schema/mode.ts";
import type { Change, EventContext } from "./gate.ts";

/** A rule with any other key allows some writes to its paths. */
const PLAIN_KEYS = new Set(
  "id mode promoteAfter message messageFile log source scan catches spares reads writes creates deletes".split(" "),
);

/** Whether the gate that keeps the journal is on. */
export function keepsJournal(inForce: PolicyInForce): boolean {
  return settingOf({ id: "undo", mode: "warn" }, inForce).mode !== "off";
}

/** The journal's budgets under a policy. With `undo` off, a checkpoint that another gate takes stores no content. */
export function limitsOf(inForce: PolicyInForce): Limits {
  const { options } = settingOf({ id: "undo", mode: "warn" }, inForce);
  return { ...DEFAULT_LIMITS, ...options, ...!keepsJournal(inForce) && { maxFiles: 0 } };
}

/** The paths that rules forbid writing to, whatever is written. */
export function forbiddenPaths(rules: readonly Rule[]): PathSet[] {
  return rules.filter((rule) =>
    rule.writes && (!rule.mode || rule.mode === "deny" || rule.mode === "ask") &&
    Object.entries(rule).every(([key, value]) => PLAIN_KEYS.has(key) || value === undefined)
  ).map(({ writes }) => writes!);
}

/** Takes an event's checkpoint. After a call there is one only if there was one before it. */
export async function checkpointOf(context: EventContext): Promise<Checkpoint | undefined> {
  const { event, project, inForce, policy } = context;
  if (event.result && !openCall(readState(project.store), event)) return undefined;
  const { Checkpoint } = await import("../journal/checkpoint.ts");
  const actions = event.name === "PreToolUse" ? await context.actions() : undefined;
  // A file tool works in the worktree of its file, wherever the agent stands.
  const file = event.tool?.command === undefined && actions?.flatMap(({ writes }) => writes)[0]?.path;
  // A submodule is part of the project's tree, and a stranger's repository is not watched.
  const { root } = [file ? locateRepo(dirname(file)) : undefined, context.tree().git]
    .find((one) => one && one.commonDir === project.git?.commonDir) ?? project;
  const real = root === project.root ? root : realPath(root);
  const plan = actions && (await import("../journal/plan.ts")).planOf(event.tool!, actions, real, project);
  const guarded = forbiddenPaths(policy.rules).flatMap(({ bases }) => bases).filter(Boolean);
  const tree = real === project.root ? undefined : real;
  return Checkpoint.take({ project, limits: limitsOf(inForce), tree, event, plan, guarded });
}

/** The changes that store a checkpoint. One before a call that is denied is dropped. */
export function* saving(checkpoint: Checkpoint): Generator<Change<never>> {
  yield { commit: () => checkpoint.save(), only: GOES_AHEAD };
  if (!checkpoint.occasion.plan) yield { commit: () => checkpoint.save({ holds: true }), only: ["deny"] };
}

/** The paths of actions have their symlinks resolved. */
function realPath(path: string): string {
  return resolvePath(path, Deno.realPathSync(path));
}
