import { parseRefspec } from "../../../lib/git/remotes.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { has, wordsOf } from "../../../lib/shell/git/command_line.ts";
import { pushesOf } from "../../../lib/simulate/git/push.ts";
import { timelineOf } from "../../../lib/simulate/timeline.ts";
import type { Call } from "./call.ts";

const HEADS = "refs/heads/";

/** What a push would set or delete, after the earlier parts of the call. */
export function pushBy(action: Action, { actions, context }: Call): ReturnType<typeof pushesOf> {
  const options = { home: context.project.home, deadline: context.deadline };
  return pushesOf(actions, action, timelineOf(actions, options, action));
}

/** The branches that a push would update or delete on the remote. */
export async function pushedBranches(action: Action, call: Call): Promise<string[]> {
  const { git } = action;
  if (git?.name !== "push" || has(git, "--dry-run")) return [];
  const push = await pushBy(action, call);
  if (push) return push.updates.flatMap(({ ref }) => ref.startsWith(HEADS) ? ref.slice(HEADS.length) : []);
  // In a repository that the call itself makes, only the words tell.
  return wordsOf(git).slice(1).map(parseRefspec).map(({ source, target }) => (target ?? source).replace(HEADS, ""));
}
