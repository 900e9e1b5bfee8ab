import { realPath } from "../base/files.ts";
import { compileGlob, type GlobOptions } from "../base/glob.ts";
import { relativeTo, resolvePath } from "../base/path.ts";
import type { Action, GitCall } from "../shell/action.ts";
import { canonicalName, scriptOf } from "./command_names.ts";
import type { CommandPattern } from "./rule.ts";

/** Flags that take no value in any common program, so the word after one is an operand. */
const SWITCH = /^--(no-.*|silent|quiet|verbose|debug|yes|force|global|recursive|offline|dry-run|json|save.*|dev)$/;
/** Words that start a subcommand which takes another as its argument, so they are never a flag's value. */
const VERB = /^(run|run-script|exec|task|dlx|help|install|add|remove|view|info|search|get|describe|logs)$/;
/** Programs whose options are whole words after one dash. */
const NO_CLUSTERS = /^(find|go|java|javac|terraform|tofu|gcc|g\+\+|clang|ffmpeg|openssl|xcodebuild|pwsh|powershell)$/;
/** Programs that run every operand as a target. */
const ANY_ORDER = /^(g?make|mvnw?|gradlew?|rake)$/;
/** Programs that run the scripts of a `package.json`. */
export const PACKAGE_MANAGER: RegExp = /^(npm|pnpm|yarn|bun)$/;
/** Their other names for a subcommand. */
export const PACKAGE_VERBS: Map<string, string> = new Map(Object.entries({
  ...{ i: "install", add: "install", rm: "uninstall", remove: "uninstall", un: "uninstall" },
  ...{ t: "test", up: "update", "run-script": "run" },
}));
const LONG_FLAGS = new Map(Object.entries({ "--force": "-f", "--recursive": "-r", "--global": "-g", "--yes": "-y" }));

interface Word {
  text: string;
  /** The flag before it, whose value it may be. */
  after?: string;
  /** It is that flag's value for certain. */
  attached?: boolean;
}

/** Whether an action runs this command, perhaps with further arguments. `root` is where its paths start. */
export function runsCommand(wanted: CommandPattern, action: Action, root: string): boolean {
  const samePath = (path: string, word: string) =>
    realPath(resolvePath(root, path)).normalize() === realPath(resolvePath(action.cwd, word)).normalize();
  const same = (want: string, word: string) =>
    want.normalize() === word.normalize() ||
    (want.includes("*")
      ? [word, relativeTo(root, resolvePath(action.cwd, word))].some(glob(want))
      : /[./\\]/.test(want + word) && samePath(want, word));

  if (wanted.options) return action.git !== undefined && runsGit(wanted, action.git, same);
  const script = scriptOf(action.argv, action.program);
  if (wanted.script) {
    const isScript = script?.path !== undefined &&
      (wanted.script.includes("*")
        ? glob(resolvePath(root, wanted.script), { path: true })(resolvePath(action.cwd, script.path))
        : samePath(wanted.script, script.path));
    return isScript && hasWords(wanted, script.args, same);
  }
  const isNamed = glob(wanted.name);
  if (action.program && isNamed(canonicalName(action.program)) && hasWords(wanted, action.argv.slice(1), same)) {
    return true;
  }
  return script !== undefined && isNamed(script.name) && hasWords(wanted, script.args, same);
}

/** An accented letter is the same whether it was saved as one character or two. */
function glob(pattern: string, options?: GlobOptions): (text: string) => boolean {
  const matches = compileGlob(pattern.normalize(), options);
  return (text) => matches(text.normalize());
}

type Same = (want: string, word: string) => boolean;

function runsGit({ words: [name, ...operands], options }: CommandPattern, git: GitCall, same: Same): boolean {
  const given = [...git.operands, ...git.paths ?? []];
  // A bare `git stash` is `git stash push`, and a refspec that starts with + is forced.
  if (git.name === "stash" && !git.operands.length) given.unshift("push");
  const isForced = git.name === "push" && given.some((word) => word.startsWith("+"));
  const has = (option: string, values: string[]) =>
    Object.hasOwn(git.options, option)
      ? values.every((value) => git.options[option].some((word) => same(value, word)))
      : option === "--force" && isForced;
  const spellings = (word: string) =>
    git.name === "push" ? [word, word.replace(/^\+?(.*:)?(refs\/heads\/)?/, "")] : [word];
  return compileGlob(name)(git.name) && Object.entries(options!).every(([option, values]) => has(option, values)) &&
    operands.every((want, at) => at < given.length && spellings(given[at]).some((word) => same(want, word)));
}

/** Flags may stand anywhere. Operands come first and in order, apart from words that may be a flag's value. */
function hasWords({ name, words }: CommandPattern, args: string[], same: Same): boolean {
  const wanted = split(name, words), given = split(name, args);
  if (!wanted.flags.every((flag) => hasFlag(name, flag, given.flags))) return false;
  const operands: string[] = [];
  for (const { text, after, attached } of wanted.words) {
    const at = after ? given.words.findIndex((word) => word.after === after && same(text, word.text)) : -1;
    if (at >= 0) given.words.splice(at, 1);
    else if (attached) return false;
    else operands.push(text);
  }
  let next = 0;
  for (const { text, after, attached } of given.words) {
    if (next === operands.length) break;
    if (attached || (operands[next] === "*" && after?.startsWith("--") && !SWITCH.test(after))) continue;
    if (same(operands[next], text)) next++;
    else if (!ANY_ORDER.test(name) && (!after || SWITCH.test(after) || VERB.test(text))) return false;
  }
  return next === operands.length;
}

function split(program: string, args: string[]): { flags: string[]; words: Word[] } {
  const flags: string[] = [], words: Word[] = [];
  let after: string | undefined, ended = false;
  for (const arg of args) {
    if (arg === "--" && !ended) [ended, after] = [true, undefined];
    else if (ended || !/^[-+]./.test(arg)) {
      words.push({ text: arg, after });
      after = undefined;
    } else {
      const [flag, value] = arg.split(/=([^]*)/);
      flags.push(flag);
      if (value !== undefined) words.push({ text: value, after: flag, attached: true });
      after = value === undefined && flag[0] === "-" ? flag : undefined;
    }
  }
  if (!PACKAGE_MANAGER.test(program)) return { flags, words };
  const [verb, script] = words;
  if (verb) verb.text = PACKAGE_VERBS.get(verb.text) ?? verb.text;
  // `npm run test` is `npm test`, and only npm needs `run` before other scripts.
  const isShort = script && (program === "npm" ? /^(test|start|stop|restart)$/.test(script.text) : program !== "bun");
  return { flags, words: verb?.text === "run" && isShort ? words.slice(1) : words };
}

function hasFlag(program: string, wanted: string, given: string[]): boolean {
  if (given.some(wanted.includes("*") ? compileGlob(wanted) : (flag) => flag === wanted)) return true;
  const letters = (flag: string) => {
    const short = LONG_FLAGS.get(flag) ?? flag;
    const isCluster = !NO_CLUSTERS.test(program) && /^-[a-zA-Z0-9]+$/.test(short);
    return isCluster ? [...program === "rm" ? short.replace("R", "r") : short].slice(1) : [];
  };
  // Elsewhere `-f` often names a file, so it stands for `--force` only in these.
  if (wanted.startsWith("--") && !PACKAGE_MANAGER.test(program) && !/^(rm|cp|mv|ln)$/.test(program)) return false;
  const present = given.flatMap(letters);
  return letters(wanted).length > 0 && letters(wanted).every((letter) => present.includes(letter));
}
