import type {
  AndOr,
  Assignment,
  Command,
  CommandArgument,
  Pipeline,
  PipelineNode,
  Statement,
  Word,
  WordPart,
} from "unbash";
import { checkLimit } from "../limits.ts";
import type { Arg, Status, Stream } from "../program.ts";
import { now } from "../recorder.ts";
import { findBuiltin, findProgram, isKnown } from "../registry.ts";
import { joinArgs, joinStreams, streamOf, streamOfArg } from "../stream.ts";
import { Call } from "./call.ts";
import { readPlain } from "./plain.ts";
import { type Frame, type Node, runApart, type Shell } from "./shell.ts";

/** Parses and follows shell text. */
export async function interpret(text: string, shell: Shell, frame: Frame): Promise<void> {
  checkLimit("text", text.length);
  await execute(readPlain(text) ?? (await import("unbash")).parse(text), shell, frame);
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
  shell.missedFolder = undefined;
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
    }
    shell.status = pipefail && statuses.slice(0, -1).some((status) => status !== 0) ? undefined : statuses.at(-1);
  }
  if (!negated || shell.leaving) return;
  const status = await shell.resolveStatus();
  Object.assign(shell, {
    status: status === undefined ? status : Number(!status),
    asked: true,
    missedFolder: undefined,
  });
}

/** Commands that ask a question, so that failing is an ordinary answer. */
const TESTS = /^(test|\[|[ef]?grep|rg|cmp|diff|command|type|which|hash|pgrep|read)$/;
/** Programs that keep what they are fed. Any other opaque program may print it. */
const SINKS =
  /^(docker|podman|kubectl|helm|gh|glab|aws|gcloud|az|vercel|fly|flyctl|wrangler|heroku|psql|mysql|gpg|age)$/;
/** Other git commands may bring files that cannot be foreseen. */
const STEADY_GIT =
  /^(status|diff|log|show|add|commit|branch|rev-parse|ls-files|grep|fetch|push|tag|config|mv|rm|clean)$/;

/** Follows a simple command: its words, assignments and redirects, then whatever it names. */
export async function runCommand(node: Command, shell: Shell, frame: Frame): Promise<void> {
  if (node.name && shell.aliases.has(node.name.text)) {
    return (await import("./functions.ts")).runAlias(node, shell, frame);
  }
  const { waiting } = shell;
  const words = node.name ? [node.name, ...node.args] : [];
  const argv = words.every(isPlain)
    ? words.map((word): Arg => ({ text: word.value, known: true }))
    : await (await import("./words.ts")).expandWords(words, shell, frame);
  if (shell.leaving) return;
  const call = new Call(argv, shell, frame);
  const close = node.redirects.length
    ? await (await import("./redirects.ts")).redirect(node.redirects, call)
    : undefined;
  const assignments = node.prefix.filter((item): item is Assignment => item.type === "Assignment");
  const hidden = argv.length ? assignments.map(({ name }) => [name, shell.variables.get(name)] as const) : [];
  if (assignments.length) await (await import("./words.ts")).assignAll(assignments, argv.length > 0, shell, frame);
  else if (!argv.length) shell.status = words.length ? undefined : 0;

  if (argv.length || close) call.begin();
  if (shell.flags.has("xtrace")) shell.channels.get(2)?.take?.(streamOfArg(joinArgs(argv)));
  if (argv.length && shell.functions.has(argv[0].text)) await (await import("./functions.ts")).runFunction(call);
  else if (argv.length) await dispatch(call);

  for (const [name, old] of hidden) old ? shell.variables.set(name, old) : shell.variables.delete(name);
  if (call.name === "exec" && argv.length === 1) return void (close && frame.session.unclosed.push(() => close(true)));
  close?.();
  await shell.catchUp(waiting);
}

/** Runs a builtin or a program by its expanded words. */
export async function launch(argv: Arg[], shell: Shell, frame: Frame): Promise<void> {
  if (argv.length) await dispatch(new Call(argv, shell, frame).begin());
}

async function dispatch(call: Call): Promise<void> {
  const { action, state, name } = call;
  const builtin = await findBuiltin(call.argv[0].text);
  const status = await (builtin ? builtin(call) : runProgram(call));
  state.status = status === 0 && call.mayFail ? undefined : status as Status;
  call.frame.session.sawFailure ||= status !== 0;
  state.asked ||= TESTS.test(name);
  if (action.opaque || (action.git && !STEADY_GIT.test(action.git.name))) call.history.certain = false;
  if (call.printed) return;
  call.print(builtin ? "" : streamOf(undefined, action.opaque && !SINKS.test(name) ? call.stdin.origins : []));
}

async function runProgram(call: Call): Promise<Status | void> {
  const { text, known } = call.argv[0];
  const isLocal = known && text.includes("/") && !(isKnown(call.name) && /(bin\/[^/]+|\.exe)$/.test(text));
  const program = isLocal ? (await import("../programs/shells.ts")).runFile : await findProgram(call.name);
  if (program) return program(call);
  call.action.opaque = true;
  if (!known && /[$`)}]/.test(call.name)) call.unknown("run", `The program "${text.slice(0, 200)}" is not known.`);
}

function isPlain(word: CommandArgument): word is Word {
  return word.type === "Word" && !/(^|=)~/.test(word.text) && (word.parts?.every(isLiteral) ?? true);
}

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted";
}
