import type { Assignment, Command, CommandArgument, Word, WordPart } from "unbash";
import type { Arg, Program, Status } from "../program.ts";
import { findBuiltin, findProgram, isKnown } from "../registry.ts";
import { joinArgs, streamOf, streamOfArg } from "../stream.ts";
import { Call } from "./call.ts";
import type { Frame } from "./frame.ts";
import type { Shell } from "./shell.ts";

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
  if (node.redirects.length && shell.flags.has("zsh")) node = (await import("../zsh/syntax.ts")).withClobbers(node);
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
  const { action, state, name, frame: { session } } = call;
  const builtin = await findBuiltin(call.argv[0].text);
  const status = await (builtin ? builtin(call) : runProgram(call));
  state.status = status === 0 && call.mayFail ? undefined : status as Status;
  session.sawFailure ||= status !== 0;
  if (state.status !== 0) session.failedAt = Math.max(session.failedAt ?? 0, session.actions.lastIndexOf(action));
  state.asked ||= call.failed || TESTS.test(name);
  if (action.opaque || (action.git && !STEADY_GIT.test(action.git.name))) call.history.certain = false;
  if (call.printed) return;
  call.print(builtin ? "" : streamOf(undefined, action.opaque && !SINKS.test(name) ? call.stdin.origins : []));
}

async function runProgram(call: Call): Promise<Status | void> {
  const { text, known } = call.argv[0];
  const isLocal = known && text.includes("/") && !(isKnown(call.name) && /(bin\/[^/]+|\.exe)$/.test(text));
  const usual = isLocal ? (await import("../programs/shells.ts")).runFile : await findProgram(call.name);
  const program = call.trace ? call.trace.handler(call, usual as Program) : usual;
  if (program) return program(call);
  call.action.opaque = true;
  if (call.args.some(({ text }) => /^(sudo )?(rm|git|find|rsync|shred|(ba|z)?sh)( |$)/.test(text))) {
    await (await import("../programs/unknown_wrapper.ts")).followArguments(call);
  }
  if (!known && /[$`)}]/.test(call.name)) call.unknown("run", `The program "${text.slice(0, 200)}" is not known.`);
}

function isPlain(word: CommandArgument): word is Word {
  return word.type === "Word" && !/(^|=)~|^=\w/.test(word.text) && (word.parts?.every(isLiteral) ?? true);
}

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted";
}
