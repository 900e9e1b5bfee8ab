import { resolvePath } from "../base/path.ts";
import type { Action } from "../shell/action.ts";

/** Code from the network that a call would run unread. */
export interface RemoteRun {
  /** The program that would run it. */
  runner: string;
  /** Where it comes from, when the call says. */
  url?: string;
}

const DOWNLOADER = /^(?:curl|wget2?|fetch|https?|xh|aria2c|iwr|irm|invoke-webrequest|invoke-restmethod)$/i;
const SHELL = /^(?:(?:ba|z|da|k|a|c|tc|fi)?sh|source|\.)$/;
const INTERPRETER = /^(?:python[\d.]*|node|nodejs|deno|bun|ruby|perl|php|lua|osascript|pwsh|powershell)$/;
const EVALUATOR = /^(?:eval|iex|invoke-expression)$/i;
const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;
const RUNS_STDIN = /\b(?:exec|eval)\s?\(\s?(?:sys\.stdin|STDIN|(?:require\(.fs.\)|fs)\.readFileSync\(0)/;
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
  for (const action of actions) {
    const { program, argv, cwd, unresolved, reads } = action;
    const savedAt = (paths: string[]) => paths.map((path) => saved.get(path)).find(Boolean);
    const feeder = action.fedBy.find(isDownload) ??
      savedAt([action, ...action.fedBy].flatMap((one) => one.reads.map(({ path }) => path)));
    const source = sourceOf(action);
    let download: Action | undefined;
    if (EVALUATOR.test(program)) {
      const isCode = argv.length === 1 || program !== "eval" || /^\s*[$`]/.test(argv[1]);
      download = (isCode ? feeder : undefined) ??
        (WEB_CLIENT.test(argv.join(" ")) && program !== "eval" ? action : undefined);
    } else if (source === "stdin") {
      download = action.stdin === undefined || /^\s*[$`]/.test(action.stdin) ? feeder : undefined;
    } else if (source && argv[source.at] !== undefined) {
      const word = argv[source.at];
      const isSubstituted = unresolved.includes(source.at) ? /^\s*[$`<(]/.test(word) : /^\/dev\/fd\//.test(word);
      const isFile = !source.inline && (source.at > 0 || /[\\/]/.test(word));
      download = isSubstituted ? feeder : isFile ? saved.get(resolvePath(cwd, word)) : undefined;
    }
    if (download) {
      runs.push({ runner: program, url: /https?:\/\/[^\s"')]+/.exec(download.argv.join(" "))?.[0] });
    }
    for (const { path, kind, from = [] } of action.writes) {
      const origin = isDownload(action) ? action : savedAt(from) ?? (reads.length ? undefined : feeder);
      if (origin) saved.set(path, origin);
      else if (kind === "replace") saved.delete(path);
    }
  }
  return runs;
}
