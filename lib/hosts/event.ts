import type { FileOperation } from "../shell/action.ts";

/** The moments at which a gate can run. They carry Claude Code's names on every host. */
export type EventName =
  | "SessionStart"
  | "UserPromptSubmit"
  | "PreToolUse"
  | "PostToolUse"
  | "PostToolUseFailure"
  | "Stop"
  | "SessionEnd"
  | "SubagentStart"
  | "SubagentStop"
  | "TaskCompleted"
  | "PreCompact"
  | "PostCompact"
  | "Notification"
  | "Elicitation"
  | "WorktreeCreate";

/** What a tool is for, whatever its host or server calls it. */
export type ToolGroup = "read" | "write" | "shell" | "delegation" | "question" | "research" | "other";

/** One thing that happened in an agent's session, in a form that no host owns. */
export interface HookEvent {
  /** Which moment this is. */
  name: EventName;
  /** The id of the host that sent it. */
  host: string;
  /** The session's id. Empty when the host gave none; such an event keeps no state. */
  session: string;
  /** The absolute directory that the agent, or this call, is in. */
  cwd: string;
  /** The subagent, when the event comes from one or is about one. */
  agent?: { id: string; type: string };
  /** The call, on the three tool events. */
  tool?: ToolCall;
  /** How the call ended, after it ran. */
  result?: ToolResult;
  /** The prompt, on UserPromptSubmit. It is no proof that a person typed. */
  prompt?: string;
  /** The attempt to end the turn, on Stop and SubagentStop, or to mark a task as done, on TaskCompleted. */
  stop?: {
    /** The agent's last message, where the host gives it. */
    message: string;
    /** An earlier stop of this turn was sent back. */
    repeated: boolean;
    /** The turn ends only to wait for background work. */
    waiting: boolean;
  };
  /** Why a session starts (`startup`, `resume`, `clear`, `compact`) or is compacted (`manual`, `auto`). */
  source?: string;
  /** The path of the host's transcript. */
  transcript?: string;
  /** The model in use. */
  model?: string;
  /** The host's permission mode. */
  permissionMode?: string;
  /** The size of the model's context window, in tokens. */
  contextWindow?: number;
}

/** A call of one of the agent's tools. */
export interface ToolCall {
  /** The host's id for this call. */
  id?: string;
  /** The tool's name as the host gives it. */
  name: string;
  /** What the tool is for. */
  group: ToolGroup;
  /** The arguments as the host gives them. */
  input: Record<string, unknown>;
  /** The command of a shell tool. */
  command?: string;
  /** The language of `command`. */
  shell?: "bash" | "powershell";
  /** The call returns before its work ends. */
  background: boolean;
  /** What a file tool does. */
  files: FileOperation[];
  /** The text given to a subagent or workflow. */
  brief?: string;
}

/** The end of a tool call. */
export interface ToolResult {
  /** `unknown` when the host does not say, or the work goes on in the background. */
  outcome: "success" | "failure" | "unknown";
  /** The tool's answer, or the error, as the host gives it. */
  output: unknown;
}
