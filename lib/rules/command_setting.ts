// Where and how a command runs: its directory, its variables, and who spelled it out.
import { realPath } from "../base/files.ts";
import { compileGlob } from "../base/glob.ts";
import { resolvePath } from "../base/path.ts";
import type { Action } from "../shell/action.ts";
import { isInterpreter, scriptOf } from "./command_names.ts";

/** The options with which a program works in another directory. */
const DIRECTORY_OPTIONS = new Map(Object.entries({
  npm: ["--prefix", "-C"],
  pnpm: ["--dir", "--prefix", "-C"],
  yarn: ["--cwd"],
  bun: ["--cwd"],
  deno: ["--cwd"],
  make: ["--directory", "-C"],
  uv: ["--directory", "--project"],
  poetry: ["--directory", "-C"],
  go: ["-C"],
  terraform: ["-chdir"],
}));
const TASK_RUNNER = /^(npm|pnpm|yarn|bun|g?make|just|git|run-[sp]|npm-run-all|turbo|nx|lerna)$/;

/** The directory in which a command does its work. */
export function directoryOf({ program, argv, unresolved, cwd, git }: Action): string {
  if (git) return git.dir;
  const options = DIRECTORY_OPTIONS.get(program) ?? [];
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const at = own.findLastIndex((word) => options.includes(word.split("=", 1)[0]));
  if (at < 0) return cwd;
  const attached = own[at].split(/=([^]*)/)[1], value = attached ?? own[at + 1];
  return value && !unresolved.includes(attached ? at : at + 1) ? realPath(resolvePath(cwd, value)) : cwd;
}

/** Whether the call sets one of these variables for the command. Each is `NAME` or `NAME=value`, with globs. */
export function hasVariable(wanted: string[], { env }: Action): boolean {
  return wanted.some((written) => {
    const [name, value = "*"] = written.split(/=([^]*)/), isNamed = compileGlob(name), hasValue = compileGlob(value);
    return Object.entries(env).some(([key, text]) => isNamed(key) && hasValue(text));
  });
}

/** Whether the command stands in the call's own text, and not in a script or task that the call starts. */
export function isTyped(action: Action): boolean {
  const chain = [...action.via, action];
  return action.via.every((outer, at) => spellsOut(outer, chain[at + 1]));
}

/** Whether the agent itself says what an action writes, with an edit tool or a command that it spells out. */
export function writesByHand(action: Action): boolean {
  const hasCode = ({ program, argv, stdin }: Action) =>
    isInterpreter(program) && (stdin !== undefined || argv.some((word) => /^(-\w*[cepr]|--eval|eval)$/.test(word)));
  const isTool = (one: Action) => (one.opaque || TASK_RUNNER.test(one.program)) && !hasCode(one);
  return action.git?.name === "apply" || (isTyped(action) && !isTool(action) && !action.fedBy.some(isTool));
}

function spellsOut(outer: Action, inner: Action): boolean {
  const { program, argv } = outer, tail = argv.slice(1).slice(-inner.argv.length);
  if (inner.argv.length && inner.argv.every((word, at) => word === tail[at]) && argv[1] !== "run") return true;
  if (TASK_RUNNER.test(program)) return argv.some((word) => /^(exec|dlx|x|foreach)$/.test(word));
  if (program === "deno" && argv[1] === "task") return false;
  // `cat setup.sh | sh` runs a script too.
  const takesFile = [outer, ...outer.fedBy].some(({ reads }) => reads.length);
  if (/^(ba|z|da|k)?sh$/.test(program) && outer.input && takesFile && !argv.includes("-c")) return false;
  return scriptOf(argv, program)?.path === undefined;
}
