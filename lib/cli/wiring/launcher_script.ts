import { isWindowsPath, isWithin, resolvePath } from "../../base/path.ts";
import { OLDEST_DENO } from "../../base/version.ts";
import { cliWords } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { writeIfChanged } from "./changes.ts";
import { type Runtime, scriptWords } from "./runtime.ts";
import { posix } from "./shells.ts";

const NOT_ASCII = /[^ -~]/;
const NO_FILES = "gatekit is not guarding this project: its files are missing. Run `gatekit init` again.";
const NO_DENO = `gatekit is not guarding this project: Deno is not installed. Install Deno ${OLDEST_DENO} or later.`;

/** Both scripts exit with 127 where the CLI cannot start, which git's hooks take as leave to go on. */
function forPosix(deno: string, args: string[], main?: string): string {
  const need = (test: string, text: string) => `${test} || { echo ${posix.quote(text)} >&2; exit 127; }`;
  const cli = `"$deno" ${posix.quote(...args)}`;
  return [
    "#!/bin/sh",
    `deno=${posix.quote(deno)}`,
    '[ -x "$deno" ] || deno=deno',
    ...main ? [need(`[ -r ${posix.quote(main)} ]`, NO_FILES)] : [],
    need('command -v "$deno" >/dev/null', NO_DENO),
    `[ "$1" = git-hook ] || exec ${cli} "$@"`,
    // Deno exits with 1 too, where it cannot start the CLI.
    `${cli} "$@" && exit`,
    "status=$?",
    `${cli} git-hook --help >/dev/null 2>&1 || exit 127`,
    'exit "$status"',
    "",
  ].join("\n");
}

/** cmd reads a script in the console's code page, so a user's name that is not ASCII is left to a variable. */
function inCmd(word: string): string {
  const spell = (text: string) => (isWindowsPath(word) ? text.replaceAll("/", "\\") : text).replaceAll("%", "%%");
  for (const name of NOT_ASCII.test(word) ? ["LOCALAPPDATA", "USERPROFILE"] : []) {
    const value = Deno.env.get(name), folder = value && resolvePath(value);
    if (folder && isWithin(folder, word)) return `%${name}%${spell(word.slice(folder.length))}`;
  }
  return spell(word);
}

function forCmd(deno: string, args: string[], main?: string): string {
  const quote = (word: string) => `"${inCmd(word)}"`;
  const lines = [
    "setlocal",
    `set "deno=${inCmd(deno)}"`,
    'if not exist "%deno%" set deno=deno',
    ...main ? [`if not exist ${quote(main)} (echo ${NO_FILES} 1>&2& exit /b 127)`] : [],
    `"%deno%" ${args.map(quote).join(" ")} %*`,
  ];
  if (NOT_ASCII.test(lines.join(""))) lines.unshift("chcp 65001 >nul");
  return lines.map((line) => `@${line}\r\n`).join("");
}

/** Leaves the script that starts the CLI in `.gatekit/`. On Windows, git's hooks and Git Bash use the POSIX one. */
export function writeLauncher({ store }: Project, runtime: Omit<Runtime, "cache"> = { deno: cliWords()[0] }): void {
  const args = ["run", "--quiet", "-A", ...scriptWords(runtime, "lib/cli/main.ts")];
  const main = /^https?:/.test(args.at(-1)!) ? undefined : args.at(-1);
  writeIfChanged(store, "gatekit", forPosix(runtime.deno, args, main), 0o700);
  if (Deno.build.os === "windows") writeIfChanged(store, "gatekit.cmd", forCmd(runtime.deno, args, main));
}
