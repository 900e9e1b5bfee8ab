import { resolvePath } from "../base/path.ts";
import type { Action, ShellOptions } from "./action.ts";
import { Call } from "./bash/call.ts";
import { launch } from "./bash/command.ts";
import { execute, interpret } from "./bash/interpret.ts";
import type { Frame, Session } from "./bash/frame.ts";
import { Shell } from "./bash/shell.ts";
import { checkLimit, LimitReached } from "./limits.ts";
import { emptyAction } from "./recorder.ts";
import { History } from "./tree.ts";

/**
 * The actions that a shell command would take, in order. Nothing is executed. A command that does not parse, or is
 * past a limit, gives an `unknown`; only the deadline throws.
 */
export async function actionsOf(command: string, options: ShellOptions): Promise<Action[]> {
  const history = new History(options.deadline ?? (() => {}));
  const cwd = resolvePath(options.cwd), env = new Map(Object.entries(options.env ?? {}));
  const session: Session = { actions: [], history, env, steps: 0, unclosed: [], execute, interpret, launch };
  const frame: Frame = { session, via: [], depth: 0, scripts: [] };
  const shell = new Shell(cwd, env);
  history.certain = history.view().kind(cwd) !== undefined;
  try {
    if (options.shell === "powershell") await powershell(command, new Call([], shell, frame).begin());
    else await interpret(command, shell, frame);
    await shell.finish(frame);
  } catch (error) {
    // A RangeError is the stack or a string at its own limit.
    if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
    const reason = error instanceof LimitReached ? error.message : "The command is too large or too deeply nested.";
    session.actions.push({ ...emptyAction(cwd), unknown: [{ kind: "limit", reason }] });
  }
  for (const close of session.unclosed) close();
  return session.actions;
}

async function powershell(command: string, root: Call): Promise<void> {
  checkLimit("text", command.length);
  await (await import("./powershell/interpret.ts")).interpretPowerShell(command, root);
}
