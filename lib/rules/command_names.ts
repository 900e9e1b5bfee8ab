import { basename } from "../base/path.ts";

const SHELL = /^(sh|bash|zsh|dash|ksh|source|\.)$/;
const INTERPRETER = /^(python|node|ruby|perl|php|tsx|deno|bun|pwsh|powershell)$/;

/** One name for a program's spellings: `python3.12` is `python`, and `pip3` is `pip`. */
export function canonicalName(program: string): string {
  return program.replace(/^(python|pip)[\d.]+$/, "$1");
}

/** Whether a program runs code in another language than the shell's. */
export function isInterpreter(program: string): boolean {
  return INTERPRETER.test(canonicalName(program));
}

/** The script that a command line runs, directly or through an interpreter. A module (`python -m pip`) has no path. */
export function scriptOf(argv: string[], program: string): { name: string; path?: string; args: string[] } | undefined {
  const name = canonicalName(program), isShell = SHELL.test(name);
  const script = (at: number) => {
    const path = argv[at].replaceAll("\\", "/");
    return { name: basename(path), path, args: argv.slice(at + 1) };
  };
  if (!isShell && !INTERPRETER.test(name)) return /[/\\]/.test(argv[0] ?? "") ? script(0) : undefined;
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at];
    if (name === "python" && word === "-m" && argv[at + 1]) return { name: argv[at + 1], args: argv.slice(at + 2) };
    // These run text from the command line or standard input, or only check the script's syntax.
    if (isShell ? /^-[a-z]*[cns]/.test(word) : /^(-[cep]|--eval|--check|-command)$/i.test(word)) return undefined;
    if (isShell ? /^[-+][a-z]*o$/i.test(word) : /^(-[rWXI]|--(require|import|config)|-ExecutionPolicy)$/.test(word)) {
      at++;
    } else if (!/^[-+]/.test(word) && !(word === "run" && /^(deno|bun)$/.test(name))) {
      return isShell || /[./\\]/.test(word) ? script(at) : undefined;
    }
  }
  return undefined;
}
