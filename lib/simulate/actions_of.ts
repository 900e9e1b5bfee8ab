import { resolvePath } from "../base/path.ts";
import type { Action, ShellOptions } from "../shell/action.ts";
import { Call } from "../shell/bash/call.ts";
import { launch } from "../shell/bash/command.ts";
import { execute, interpret } from "../shell/bash/interpret.ts";
import type { Frame, Session } from "../shell/bash/frame.ts";
import { Shell } from "../shell/bash/shell.ts";
import type { GitSimulator } from "../shell/git/program.ts";
import { checkLimit, LimitReached } from "../shell/limits.ts";
import type { Trace } from "../shell/trace.ts";
import { emptyAction } from "../shell/recorder.ts";
import { History } from "../shell/tree.ts";

/** Most runs of git change no file and feed no program, so the simulator is loaded on demand. */
const git: GitSimulator = {
  recordEffects: async (call, command) => (await import("./git/effects.ts")).recordEffects(call, command),
  outputOf: async (call, command) => (await import("./git/output.ts")).outputOf(call, command),
};

/**
 * The actions that a shell command would take, in order. Nothing is executed. A command that does not parse, or is
 * past a limit, gives an `unknown`; only the deadline throws.
 */
export function actionsOf(command: string, options: ShellOptions): Promise<Action[]> {
  return analyze(command, options, new History(options.deadline ?? (() => {})));
}

/** As `actionsOf`, on the files that `history` starts from. */
export async function analyze(
  command: string,
  options: ShellOptions,
  history: History,
  trace?: Trace,
): Promise<Action[]> {
  const cwd = resolvePath(options.cwd), env = new Map(Object.entries(options.env ?? {}));
  const session: Session = {
    actions: [],
    history,
    env,
    git,
    steps: 0,
    trace,
    writtenBySession: options.writtenBySession,
    unclosed: [],
    execute,
    interpret,
    launch,
  };
  const frame: Frame = { session, via: [], depth: 0, scripts: [] };
  const shell = new Shell(cwd, env);
  if (options.shell === "zsh") shell.flags.add("zsh");
  history.certain &&= history.view().kind(cwd) !== undefined;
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
  await (await import("../shell/powershell/interpret.ts")).interpretPowerShell(command, root);
}
