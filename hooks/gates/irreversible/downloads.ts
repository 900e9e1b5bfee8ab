import { resolvePath } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { DOWNLOADER, EVALUATOR } from "./programs.ts";

/** Code from the network that a call would run unread. */
export interface RemoteRun {
  /** The program that would run it. */
  runner: string;
  /** Where it comes from, when the call says. */
  url?: string;
}

const SHELL = /^(?:(?:ba|z|da|k|a|c|tc|fi)?sh|source|\.)$/;
const INTERPRETER = /^(?:python[\d.]*|node|nodejs|deno|bun|ruby|perl|php|lua|osascript|pwsh|powershell)$/;
const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;
const RUNS_STDIN = /\b(?:exec|eval)\s?\(\s?(?:sys\.stdin|STDIN|(?:require\(.fs.\)|fs)\.readFileSync\(0)/;
const SUBSTITUTED = /^\s*[$`]/;
const WEB_CLIENT = /\.Download(?:String|Data)\s?\(|\b(?:iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\s/i;

/** Where a program takes its code from: standard input, or the word at some position, as text or as a file's name. */
type Source = "stdin" | { at: number; inline: boolean } | undefined;

function sourceOf({ program, argv }: Action): Source {
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program)) return { at: 0, inline: false };
  const inline = isShell || /^python/.test(program)
    ? /^-[a-zA-Z]*c$/
    : /^(?:-[a-zA-Z]*[eE]|-[pr]|--eval|--print|eval|-c|-command)$/i;
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at];
    if (word === "-" || word === "/dev/stdin" || (isShell && /^-[a-z]*s[a-z]*$/.test(word))) return "stdin";
    if (inline.test(word)) {
      return argv[at + 1] === "-" || RUNS_STDIN.test(argv[at + 1]) ? "stdin" : { at: at + 1, inline: true };
    }
    if (/^--(?:version|help|check)$/.test(word) || (isShell ? word === "-n" : /^-m/.test(word))) return undefined;
    if (/^(?:-[a-z]*o|-[WX]|-ExecutionPolicy|-ep)$/.test(word)) at++;
    else if (!word.startsWith("-") && !(word === "run" && /^(?:deno|bun)$/.test(program))) return { at, inline: false };
  }
  return "stdin";
}

function isDownload({ program, argv }: Action): boolean {
  return DOWNLOADER.test(program) && !argv.some((word) => LOOPBACK.test(word));
}

/** Each download that a call would run as code: piped in, substituted in, or saved and then started. */
export function remoteRuns(actions: Action[]): RemoteRun[] {
  const runs: RemoteRun[] = [];
  const saved = new Map<string, Action>();
  const savedAt = (paths: string[]) => paths.map((path) => saved.get(path)).find(Boolean);
  for (const action of actions) {
    const feeder = action.fedBy.find(isDownload) ??
      savedAt([action, ...action.fedBy].flatMap(({ reads }) => reads.map(({ path }) => path)));
    const download = EVALUATOR.test(action.program) ? evaluated(action, feeder) : started(action, feeder, saved);
    if (download) runs.push({ runner: action.program, url: /https?:\/\/[^\s"')]+/.exec(download.argv.join(" "))?.[0] });
    for (const { path, kind, from = [] } of action.writes) {
      const origin = isDownload(action) ? action : savedAt(from) ?? (action.reads.length ? undefined : feeder);
      if (origin) saved.set(path, origin);
      else if (kind === "replace") saved.delete(path);
    }
  }
  return runs;
}

/** The download that `eval` or `Invoke-Expression` runs. `feeder` is one whose content reaches the action. */
function evaluated(action: Action, feeder: Action | undefined): Action | undefined {
  const { program, argv } = action;
  if (program === "eval") return argv.length === 1 || SUBSTITUTED.test(argv[1]) ? feeder : undefined;
  return feeder ?? (WEB_CLIENT.test(argv.join(" ")) ? action : undefined);
}

/** The download that any other program runs. `saved` has the downloads so far, by the file that holds each. */
function started(action: Action, feeder: Action | undefined, saved: Map<string, Action>): Action | undefined {
  const { argv, cwd, stdin, unresolved } = action, source = sourceOf(action);
  if (source === "stdin") return stdin === undefined || SUBSTITUTED.test(stdin) ? feeder : undefined;
  if (!source || source.at >= argv.length) return undefined;
  const word = argv[source.at];
  if (unresolved.includes(source.at) ? /^\s*[$`<(]/.test(word) : word.startsWith("/dev/fd/")) return feeder;
  const isFile = !source.inline && (source.at > 0 || /[\\/]/.test(word));
  return isFile ? saved.get(resolvePath(cwd, word)) : undefined;
}
