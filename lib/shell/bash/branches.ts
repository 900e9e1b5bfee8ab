// Where a condition cannot be decided, each branch is followed in a copy of the shell, and the copies are joined.
import type { AndOr } from "unbash";
import type { Arg } from "../program.ts";
import { originsOf, streamOf } from "../stream.ts";
import type { History } from "../tree.ts";
import type { Frame, Node } from "./frame.ts";
import { type Shell, type Variable, variableItems } from "./shell.ts";

/** Whether a node surely ends its shell with a failure, as the tail of `test || { echo failed; exit 1; }` does. */
export function endsInFailure(node: Node | undefined): boolean {
  if (node?.type === "BraceGroup") {
    const last = node.body.commands.at(-1)?.command;
    return endsInFailure(last) && (node.body.commands.length === 1 || /^[1-9]/.test(exitCode(last)));
  }
  if (node?.type === "AndOr") return !node.operators.includes("||") && /^[1-9]/.test(exitCode(node.commands.at(-1)));
  return /^([1-9]|\$\?$)/.test(exitCode(node));
}

function exitCode(node: Node | undefined): string {
  return node?.type === "Command" && node.name?.value === "exit" ? node.args[0]?.text ?? "$?" : "";
}

/** The frame of what runs because the command at `failedAt` failed, so that all from there on did nothing. */
export function afterFailure(frame: Frame, failedAt: number | undefined = frame.session.failedAt): Frame {
  const { actions } = frame.session;
  return { ...frame, insteadOf: [...frame.insteadOf ?? [], ...actions.slice(failedAt ?? actions.length)] };
}

/** Follows the rest of a chain, after its command at `from` has run. */
export async function branchChain(chain: AndOr, from: number, shell: Shell, frames: Frame[]): Promise<void> {
  const { history, execute } = frames[0].session;
  const ended: Shell[] = [];
  let sides: Record<"&&" | "||", Shell[]> = { "&&": [], "||": [] };
  /** Failures of commands that usually succeed. They lead to an `||`, but do not blur what comes after the chain. */
  const unlikely = new Set<Shell>();
  let doubtFrom: number | undefined, failedAt: number | undefined;
  const sort = async (state: Shell, at: number) => {
    const status = state.leaving ? 0 : await state.resolveStatus();
    if (state.leaving) return ended.push(state);
    if (state.missedFolder) await followMissedFolder(chain, at, state, frames);
    if (status !== undefined) return sides[status ? "||" : "&&"].push(state);
    const failed = state.clone().unmoved();
    if (!state.asked) unlikely.add(failed);
    sides["&&"].push(Object.assign(state, { status: 0 }));
    sides["||"].push(failed);
  };

  await sort(shell.clone(), from);
  for (let at = from + 1; at < chain.commands.length; at++) {
    const operator = chain.operators[at - 1], taking = sides[operator];
    if (!taking.length) continue;
    sides = { ...sides, [operator]: [] };
    if ([...sides["&&"], ...sides["||"]].some((other) => !unlikely.has(other))) doubtFrom ??= history.log.length;
    if (operator === "||" && doubtFrom !== undefined) unsettle(history, doubtFrom);
    const state = taking[0];
    if (taking.length > 1) join(state, taking);
    unlikely.delete(state);
    failedAt = operator === "||" ? failedAt ?? frames[at].session.failedAt : undefined;
    await execute(chain.commands[at], state, operator === "||" ? afterFailure(frames[at], failedAt) : frames[at]);
    await sort(state, at);
  }
  const all = [...sides["&&"], ...sides["||"], ...ended];
  const likely = all.filter((state) => !unlikely.has(state) || !sides["&&"].length);
  join(shell, likely);
  if (likely.length < all.length && !shell.leaving) shell.status = undefined;
  if (doubtFrom !== undefined) unsettle(history, doubtFrom);
}

/** After `cd missing && ...` bash skips the rest. It is still reported, as if the folder were there and empty. */
async function followMissedFolder(chain: AndOr, at: number, shell: Shell, frames: Frame[]): Promise<void> {
  const { history, execute } = frames[0].session, start = history.log.length;
  const there = Object.assign(shell.subshell(), { cwd: shell.missedFolder });
  shell.missedFolder = undefined;
  for (; chain.operators[at] === "&&" && !there.leaving; at++) {
    await execute(chain.commands[at + 1], there, frames[at + 1]);
  }
  unsettle(history, start);
}

/** Follows each of several branches, any of which may be the one that runs. */
export async function eitherOf(shell: Shell, frame: Frame, branches: ((state: Shell) => unknown)[]): Promise<void> {
  const { history } = frame.session, states: Shell[] = [];
  for (const branch of branches) {
    const start = history.log.length, state = shell.clone();
    await branch(state);
    unsettle(history, start);
    states.push(state);
  }
  join(shell, states);
}

/** Makes `shell` what the states have in common. One that is leaving waits in `departed` for its loop or function. */
export function join(shell: Shell, states: Shell[]): void {
  const staying = states.filter((state) => !state.leaving);
  const destination = (state: Shell) => ["continue", "break", "return", "exit"].indexOf(state.leaving!.kind);
  const [first, ...others] = staying.length ? staying : [states.toSorted((a, b) => destination(a) - destination(b))[0]];
  const left = states.filter((state) => state.leaving && state !== first && !failsShell(state));
  const departed = [...new Set([shell, ...states].flatMap((state) => state.departed)), ...left];
  for (const other of others) blend(first, other);
  Object.assign(shell, first, { departed, mayFail: states.some((state) => state.mayFail || failsShell(state)) });
}

function failsShell({ leaving, status }: Shell): boolean {
  return leaving?.kind === "exit" && status !== 0;
}

/** Joins the branches that left by `kind` and have now arrived. */
export function arrive(shell: Shell, kind: "break" | "continue" | "return"): void {
  const arrives = (state: Shell) => state.leaving?.kind === kind && state.leaving.levels === 1;
  const arrivals = shell.departed.filter(arrives);
  shell.departed = shell.departed.filter((state) => !arrives(state));
  if (arrives(shell)) shell.resumed();
  if (!arrivals.length) return;
  join(shell, [shell.clone(), ...arrivals.map((state) => Object.assign(state.clone().resumed(), { departed: [] }))]);
}

function blend(shell: Shell, other: Shell): void {
  for (const name of shell.variables.differences(other.variables)) {
    const [mine, theirs] = [shell.variables.get(name), other.variables.get(name)];
    if (!sameVariable(mine, theirs)) shell.variables.set(name, blur(name, mine, theirs));
  }
  for (const name of shell.functions.differences(other.functions)) {
    const [mine, theirs] = [shell.functions.get(name), other.functions.get(name)];
    const bodies = [...new Set([...mine?.bodies ?? [], ...theirs?.bodies ?? []])];
    shell.functions.set(name, { ...theirs ?? mine, bodies, unsure: [mine, theirs].some((one) => !one || one.unsure) });
  }
  for (const flag of ["errexit", "pipefail"]) if (!other.flags.has(flag)) shell.flags.delete(flag);
  if (!sameArgs(shell.args, other.args)) shell.args = [{ text: "$@", known: false }];
  if (shell.cwd !== other.cwd) shell.cwd = undefined;
  if (shell.status !== other.status) Object.assign(shell, { status: undefined, asked: true });
  shell.traps = [...new Set([...shell.traps, ...other.traps])];
}

/** Whether two shells would go on alike. */
export function sameState(shell: Shell, other: Shell): boolean {
  return shell.cwd === other.cwd && sameArgs(shell.args, other.args) &&
    shell.variables.differences(other.variables)
      .every((name) => sameVariable(shell.variables.get(name), other.variables.get(name)));
}

function sameVariable(a: Variable | undefined, b: Variable | undefined): boolean {
  return !!a && !!b && a.open === b.open &&
    a.items.differences(b.items).every((key) => sameArg(a.items.get(key), b.items.get(key)));
}

function sameArgs(a: Arg[], b: Arg[]): boolean {
  return a.length === b.length && a.every((arg, at) => sameArg(arg, b[at]));
}

function sameArg(a: Arg | undefined, b: Arg | undefined): boolean {
  return a?.known === b?.known && a?.text === b?.text;
}

function blur(name: string, ...versions: (Variable | undefined)[]): Variable {
  const origins = originsOf(versions.flatMap((version) => version?.items.values() ?? []));
  const exported = versions.some((version) => version?.exported);
  return { items: variableItems([["0", { text: `$${name}`, known: false, origins }]]), exported, open: true };
}

/** Changes since `start` may not have happened: what was removed is back, and what was rewritten is not known. */
function unsettle(history: History, start: number): void {
  const before = history.view(start);
  for (const path of new Set(history.log.slice(start).map((change) => change.path))) {
    history.certain = false;
    const entry = history.view().locate(path);
    if (!before.kind(path)) continue;
    if (entry.kind === "file") history.set(path, { kind: "file", content: streamOf(undefined, entry.content.origins) });
    else if (entry.kind === "gone" || entry.kind === "folder") {
      history.set(path, { kind: "copy", of: path, time: start });
    }
  }
}
