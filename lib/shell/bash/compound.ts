import type { Case, CommandNode, CompoundList, Elif, If, Redirected } from "unbash";
import { checkLimit } from "../limits.ts";
import { afterFailure, eitherOf } from "./branches.ts";
import { Call } from "./call.ts";
import { runLoop } from "./loops.ts";
import { compileBashPattern } from "./patterns.ts";
import { redirect } from "./redirects.ts";
import type { Frame } from "./frame.ts";
import { deeper, runApart, type Shell } from "./shell.ts";
import { isSure, statusOf } from "./truth.ts";
import { calculate, expandPattern, expandText } from "./words.ts";

/** Follows any command but a simple one. */
export async function runCompound(node: CommandNode, shell: Shell, outer: Frame): Promise<void> {
  const frame = deeper(outer), { session } = frame;
  checkLimit("steps", ++session.steps);
  session.history.deadline();
  switch (node.type) {
    case "BraceGroup":
      return session.execute(node.body, shell, frame);
    case "Subshell":
      shell.status = await runApart(node.body, shell.subshell(), outer);
      return;
    case "Coproc":
      await runApart(node.body, shell.subshell(), { ...frame, background: true, masked: true });
      return;
    case "Function":
      shell.functions.set(node.name.value, { bodies: [node.body] });
      shell.status = 0;
      return;
    case "Redirected":
      return runRedirected(node, shell, outer);
    case "If":
      return runIf([node, ...node.elif], node.else, shell, { ...frame, masked: true });
    case "Case":
      return runCase(node, shell, { ...frame, masked: true });
    case "TestCommand": {
      const { decideCondition } = await import("./conditions.ts");
      return answer(shell, frame, await decideCondition(node.expression, new Call([], shell, frame)));
    }
    case "ArithmeticCommand": {
      const value = await calculate(node.expression, shell, frame);
      return answer(shell, frame, value === undefined ? value : value !== 0);
    }
    case "For":
    case "Select":
    case "While":
    case "ArithmeticFor":
      return runLoop(node, shell, { ...frame, masked: true, loops: (frame.loops ?? 0) + 1 });
  }
}

function answer(shell: Shell, { session }: Frame, truth: boolean | undefined): void {
  session.failedAt = session.actions.length;
  Object.assign(shell, { status: statusOf(truth), asked: true });
}

async function runRedirected({ command, redirects }: Redirected, shell: Shell, frame: Frame): Promise<void> {
  const call = new Call([], shell, frame), { waiting } = shell;
  const close = await redirect(redirects, call);
  call.begin();
  await frame.session.execute(command, shell, frame);
  close();
  await shell.catchUp(waiting);
}

async function runIf(
  arms: (If | Elif)[],
  otherwise: CompoundList | undefined,
  shell: Shell,
  frame: Frame,
): Promise<void> {
  const { execute } = frame.session;
  for (const [at, { clause, then }] of arms.entries()) {
    await execute(clause, shell, { ...frame, tested: true });
    const status = await shell.resolveStatus();
    if (shell.leaving) return;
    if (status === 0) return execute(then, shell, frame);
    if (status !== undefined) continue;
    const { failedAt, actions } = frame.session, thenAt = actions.length, negated = isNegated(clause);
    return eitherOf(shell, frame, [
      (state) => execute(then, state, negated ? afterFailure(frame) : frame),
      (state) =>
        runIf(arms.slice(at + 1), otherwise, state.unmoved(), deeper(afterFailure(frame, negated ? thenAt : failedAt))),
    ]);
  }
  shell.status = 0;
  if (otherwise) await execute(otherwise, shell, frame);
}

function isNegated({ commands }: CompoundList): boolean {
  const last = commands.at(-1)?.command;
  return last?.type === "Pipeline" && last.prefixes.some(({ type }) => type === "Negation");
}

async function runCase({ word, items }: Case, shell: Shell, frame: Frame): Promise<void> {
  const subject = await expandText(word, shell, frame);
  const matches = async (at: number, state: Shell) => {
    let result: boolean | undefined = false;
    for (const written of items[at].pattern) {
      const pattern = await expandPattern(written, state, frame);
      if (pattern.text === "*") return true;
      if (!isSure(subject) || !isSure(pattern)) result = undefined;
      else if (compileBashPattern(pattern.text, state.flags.has("nocasematch"))(subject.text)) return true;
    }
    return result;
  };
  const runItem = async (at: number, state: Shell): Promise<void> => {
    await frame.session.execute(items[at].body, state, frame);
    if (state.leaving || at + 1 === items.length) return;
    if (items[at].terminator === ";&") await runItem(at + 1, state);
    if (items[at].terminator === ";;&") await choose(at + 1, state);
  };
  const choose = async (from: number, state: Shell): Promise<void> => {
    const branches: ((state: Shell) => unknown)[] = [];
    let sure = false;
    for (let at = from; at < items.length && !sure; at++) {
      const matched = await matches(at, state);
      if (matched !== false) branches.push((branch) => runItem(at, branch));
      sure = matched === true;
    }
    if (!sure) branches.push((branch) => branch.status = 0);
    await (branches.length === 1 ? branches[0](state) : eitherOf(state, frame, branches));
  };
  await choose(0, shell);
}
