import type { AndOr, Pipeline, PipelineNode, Statement } from "unbash";
import { checkLimit } from "../limits.ts";
import type { Status, Stream } from "../program.ts";
import { now } from "../recorder.ts";
import { joinStreams } from "../stream.ts";
import { Call } from "./call.ts";
import { runCommand } from "./command.ts";
import { readPlain } from "./plain.ts";
import type { Frame, Node } from "./frame.ts";
import { runApart, type Shell } from "./shell.ts";

/** Parses and follows shell text. */
export async function interpret(text: string, shell: Shell, frame: Frame): Promise<void> {
  checkLimit("text", text.length);
  const parser = async () =>
    shell.flags.has("zsh") ? (await import("../zsh/syntax.ts")).parseZsh : (await import("unbash")).parse;
  await execute(readPlain(text) ?? (await parser())(text), shell, frame);
}

/** Follows a node, leaving its status and its changes in `shell`. */
export async function execute(node: Node, shell: Shell, frame: Frame): Promise<void> {
  if (node.type === "Script" && node.errors?.length) {
    // Bash runs the lines before an error, so what did parse is followed too.
    const reason = `The command does not parse: ${node.errors[0].message.slice(0, 200)}.`;
    new Call([], shell, frame).begin().unknown("syntax", reason);
  }
  if (node.type === "Script" || node.type === "CompoundList") return runList(node.commands, shell, frame);
  if (node.type === "AndOr") return runChain(node, shell, frame);
  if (node.type === "Pipeline") return runPipeline(node, shell, frame);
  shell.asked = false;
  shell.missedFolder = shell.formerFolder = undefined;
  if (node.type === "Command") await runCommand(node, shell, frame);
  else await (await import("./compound.ts")).runCompound(node, shell, frame);
}

async function runList(statements: readonly Statement[], shell: Shell, frame: Frame): Promise<void> {
  for (const [at, { command, background }] of statements.entries()) {
    if (shell.leaving) return;
    if (background) {
      await runApart(command, shell.subshell(), { ...frame, background, masked: true });
      shell.status = 0;
      continue;
    }
    const own = { ...frame, masked: frame.masked || at < statements.length - 1 };
    await execute(command, shell, command.type === "AndOr" ? own : strictly(command, shell, own));
    if (shell.status === 0 || !exitsOnError(shell, frame)) continue;
    shell.mayFail = true;
    const isSimple = command.type === "Command" || command.type === "Subshell";
    if (isSimple && typeof shell.status === "number") shell.leaving ??= { kind: "exit", levels: 1 };
  }
}

function exitsOnError(shell: Shell, frame: Frame): boolean {
  return shell.flags.has("errexit") && !frame.tested;
}

/** Under `set -e` a failure ends the shell, wherever the command stands. */
function strictly(node: PipelineNode, shell: Shell, frame: Frame): Frame {
  const negated = node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");
  return exitsOnError(shell, frame) && !negated ? { ...frame, masked: frame.masked && frame.exitMasked } : frame;
}

/** A chain of `&&` is taken to go well, until a test or an `||` makes it a real branch. */
async function runChain(chain: AndOr, shell: Shell, frame: Frame): Promise<void> {
  const { commands, operators } = chain, last = commands.length - 1;
  const lastOr = operators.lastIndexOf("||");
  const guards = lastOr === last - 1 && (await import("./branches.ts")).endsInFailure(commands[last]);
  const frames = commands.map((command, at): Frame => {
    if (guards) return { ...frame, tested: at < last || frame.tested, masked: at === last || frame.exitMasked };
    if (lastOr >= 0 && at <= lastOr + 1) return { ...frame, tested: at < last || frame.tested, masked: true };
    return at < last ? { ...frame, tested: true } : strictly(command, shell, frame);
  });
  let failed: Shell | undefined;
  for (let at = 0; at <= last && !shell.leaving; at++) {
    await execute(commands[at], shell, frames[at]);
    if (at === last) break;
    const status = await shell.resolveStatus();
    if (lastOr >= 0 || shell.missedFolder || (status === undefined && shell.asked)) {
      await (await import("./branches.ts")).branchChain(chain, at, shell, frames);
      break;
    }
    if (status) break;
    if (status === undefined) failed ??= shell.clone();
  }
  if (failed && shell.leaving) (await import("./branches.ts")).join(shell, [shell.clone(), failed]);
  else if (failed) shell.status = undefined;
}

async function runPipeline({ commands, operators, prefixes }: Pipeline, shell: Shell, outer: Frame): Promise<void> {
  checkLimit("stages", commands.length);
  const negated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  const frame = negated ? { ...outer, masked: true, tested: true } : outer;
  if (commands.length === 1) await execute(commands[0], shell, frame);
  else {
    const pipefail = shell.flags.has("pipefail"), pipelineStart = frame.pipelineStart ?? now();
    const statuses: Status[] = [];
    let input: Stream | undefined;
    for (const [at, command] of commands.entries()) {
      const isLast = at === commands.length - 1, stage = shell.subshell();
      if (input) stage.channels.set(0, { input });
      const output = isLast ? [] : stage.capture(true);
      if (operators[at] === "|&") stage.channels.set(2, stage.channels.get(1)!);
      const masked = frame.masked || !(isLast || pipefail);
      statuses.push(await runApart(command, stage, { ...frame, masked, pipelineStart }));
      input = joinStreams(output);
      shell.asked = stage.asked;
      // zsh runs the last stage in the shell itself.
      if (isLast && shell.flags.has("zsh")) shell.variables = stage.variables;
    }
    shell.status = pipefail && statuses.slice(0, -1).some((status) => status !== 0) ? undefined : statuses.at(-1);
  }
  if (!negated || shell.leaving) return;
  const status = await shell.resolveStatus();
  Object.assign(shell, {
    status: status === undefined ? status : Number(!status),
    asked: true,
    missedFolder: undefined,
    formerFolder: undefined,
  });
}
