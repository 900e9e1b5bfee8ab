// Which calls get a checkpoint. Every event loads this, so it imports nothing.
import type { EventName, ToolCall } from "../hosts/event.ts";
import type { Action } from "../shell/action.ts";

const GIT_READS = new Set(
  ("status diff log show blame grep shortlog describe rev-parse rev-list merge-base cat-file ls-files ls-tree " +
    "ls-remote for-each-ref show-ref check-ignore name-rev version help").split(" "),
);

/** Programs that print only their own words, the names of files, and text of the files that they are known to read. */
const VIEWERS = /^(cd|pwd|echo|true|test|\[|ls|find|wc|cat|head|tail|nl|sed|grep|rg|sort|uniq)$/;

/** Subcommands that otherwise change the repository, in the forms that only list. */
const GIT_LISTINGS = /^git (branch( (-[arv]+|--(show-current|all|remotes)))*|remote( -v)?|(stash|worktree) list)$/;

/** What GitHub's program does on the server alone. */
const ON_SERVER =
  /^gh (api|search|(pr|issue|run|release|repo|workflow) (view|list|checks|diff|status|watch|comment|edit|review))$/;

/** Whether an action runs a program that could do anything to this machine's files. */
export function runsUnseen({ opaque, unknown, argv }: Action): boolean {
  const staysOnServer = [2, 3].some((words) => ON_SERVER.test(argv.slice(0, words).join(" ")));
  return (opaque && !staysOnServer) || unknown.some(({ kind }) => kind !== "read");
}

/** Whether an action may change files that it does not name. */
export function actsUnseen(action: Action): boolean {
  const { git, argv } = action;
  return runsUnseen(action) || (!!git && !GIT_READS.has(git.name) && !GIT_LISTINGS.test(argv.join(" ")));
}

/** Whether an action does nothing but look at files or at the repository. */
export function onlyReads(action: Action): boolean {
  const { program, git, writes, deletes, unknown } = action;
  return (!!git || VIEWERS.test(program)) && !actsUnseen(action) && !(writes.length + deletes.length + unknown.length);
}

/** Whether a call is one of a shell or a server that gatekit has no words of, and so could do anything. */
export function isUnreadTool({ name, group, command, files }: ToolCall): boolean {
  if (command !== undefined || files.length) return false;
  return group === "shell" || group === "write" || (group === "other" && /^mcp[_:]/i.test(name));
}

/** Whether a call may change files or the repository. */
export function mayChangeFiles(tool: ToolCall, actions: Action[]): boolean {
  return isUnreadTool(tool) || actions.some((one) => one.writes.length || one.deletes.length || actsUnseen(one));
}

/** Whether a call is worth looking up in the journal once it has ended. */
export function mayHaveCheckpoint(tool: ToolCall): boolean {
  return tool.command !== undefined || isUnreadTool(tool) || tool.files.some(({ kind }) => !/read|search/.test(kind));
}

/** The events at which a checkpoint is taken that are about no call. */
export const BOUNDARIES: EventName[] = ["SessionStart", "UserPromptSubmit", "Stop", "SubagentStop", "SessionEnd"];
