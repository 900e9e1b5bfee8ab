// Which calls get a checkpoint. Every event loads this, so it imports nothing.
import type { EventName, ToolCall } from "../hosts/event.ts";
import type { Action } from "../shell/action.ts";

const GIT_READS = new Set(
  ("status diff log show blame grep shortlog describe rev-parse rev-list merge-base cat-file ls-files ls-tree " +
    "ls-remote for-each-ref show-ref check-ignore name-rev version help").split(" "),
);

/** Programs that print only their own words, the names of files, and text of the files that they are known to read. */
const VIEWERS = /^(cd|pwd|echo|true|test|\[|ls|find|wc|cat|head|tail|nl|sed|grep|rg|sort|uniq)$/;

/** Whether an action may change files that it does not name. */
export function actsUnseen({ opaque, unknown, git }: Action): boolean {
  return opaque || unknown.some(({ kind }) => kind !== "read") || (!!git && !GIT_READS.has(git.name));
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
