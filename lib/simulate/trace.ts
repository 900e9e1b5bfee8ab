// Follows a command for the scripts and recipes that it leads to, and not for its effects.
import type { Deadline } from "../base/errors.ts";
import { resolvePath } from "../base/path.ts";
import type { Action } from "../shell/action.ts";
import { analyze } from "./actions_of.ts";
import type { Invocation, Program } from "../shell/program.ts";
import type { Trace, TraceListener } from "../shell/trace.ts";
import { History, type Snapshot } from "../shell/tree.ts";

/** Their output depends on which files there are, and a new file must not change what is followed. */
const LISTS_FILES = /^(git|find|fd|fdfind)$/;
const RUNNERS = /^(npm|pnpm|yarn|make|just)$/;
const INTERPRETERS = /^(bash|sh|node|npx|bun|deno|tsx|python[\d.]*)$/;
/** Programs with tasks of their own, in files that are not read. */
const OTHER_RUNNERS =
  /^(nx|moon|rush|wireit|gulp|grunt|task|mage|rake|tox|nox|poe|invoke|composer (run|test)|cargo (make|xtask))( |$)/;

/** Follows `command` in the files of the project at `root`. Gives a sentence for each thing that it could not follow. */
export async function traceCommand(
  command: string,
  { root, cwd, files, deadline }: { root: string; cwd: string; files: Snapshot; deadline?: Deadline },
  listener: TraceListener,
): Promise<string[]> {
  const history = new History(deadline ?? (() => {}), files);
  // The check will run among ignored files too, so no branch is decided by what is there.
  history.certain = false;
  const handler: Trace["handler"] = (call, usual) => {
    if (call.name === "git" && call.args.some(({ text }) => text === "--show-toplevel")) {
      return () => call.print(`${root}\n`);
    }
    return LISTS_FILES.test(call.name) ? undefined : throughVariable(call, root) ?? usual ?? asWrapper(call);
  };
  const actions = await analyze(command, { cwd }, history, { ...listener, handler });
  return [...new Set(actions.flatMap(gapsIn))].map((sentence) => sentence.replaceAll(`${root}/`, ""));
}

/** `$ROOT/ci.sh` is taken for the script of that name, if the project has one. */
function throughVariable(call: Invocation, root: string): Program | undefined {
  const words = [{ text: call.action.argv[0], known: !call.action.unresolved.includes(0) }, ...call.args];
  const at = INTERPRETERS.test(call.name) ? 1 : 0;
  const rest = words[at]?.known === false && /^\$\{?\w+\}?\/([^$]+)$/.exec(words[at].text)?.[1];
  const path = rest && [call.action.cwd, root].map((dir) => resolvePath(dir, rest)).find((one) => call.tree.kind(one));
  return path ? async () => (await call.run(words.with(at, { text: path, known: true }))).status : undefined;
}

/** A program that is not known, and has a runner among its words, is taken to run it: `op run -- npm test`. */
function asWrapper(call: Invocation): Program | undefined {
  const at = call.args.findIndex(({ text }, at) => {
    const before = call.args[at - 1]?.text ?? "";
    return RUNNERS.test(text) || (INTERPRETERS.test(text) && /^(?!-)|^(--|-c|--command)$/.test(before)) ||
      (before === "--" && /^[^-].*\.sh$/.test(text));
  });
  return at < 0 || call.name === "cargo" ? undefined : async () => void await call.run(call.args.slice(at));
}

function gapsIn({ program, argv, unknown, unresolved }: Action): string[] {
  const gaps = unknown.filter(({ kind }) => kind === "run" || kind === "syntax" || kind === "limit");
  const runner = OTHER_RUNNERS.exec(`${program} ${argv[1] ?? ""}`)?.[1];
  return [
    ...gaps.map(({ reason }) => reason),
    ...runner ? [`gatekit does not read the tasks of ${runner}.`] : [],
    ...program === "cd" && unresolved.length ? [`cd is given "${argv.at(-1)}", whose value is not known.`] : [],
  ];
}
