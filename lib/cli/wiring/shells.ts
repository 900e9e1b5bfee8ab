// The hook's command line in each shell. This is the one place that names the quoting library.
import shellQuote from "shell-quote";
import type { Reply } from "../../hosts/host.ts";
import type { DenoInstall } from "./runtime.ts";

/** The parts of a hook's command line, as one shell spells them. */
export interface ShellSyntax {
  /** Words, each of which stays one word. */
  quote(...words: string[]): string;
  /** A path beneath the folder that a variable names. */
  beneath(variable: string, path: string): string;
  /** Changes to the project's root, from the folder in `variable`, without starting a process or naming the project. */
  toRoot(variable?: string): string;
  /** Ends with `reply` unless Deno is on PATH, or unless `file` exists. */
  unless(need: "deno" | { file: string }, reply: Reply): string;
  /** Runs `command` if `file` exists. */
  ifExists(file: string, command: string): string;
  /** Picks this machine's Deno and cache, or the Deno on PATH once that one has gone. */
  pin(runtime: DenoInstall): string;
  pinnedDeno: string;
  deno: string;
  /** The extension and the start of a script of this shell, and how that script passes its arguments on. */
  script: { extension: string; call(file: string): string; rest: string };
  /** The hook may not read the environment, so the shell hands over what it needs. */
  environmentFlags: string;
  /** Runs the last command, and makes its failure a denial when `strict`. */
  finish(command: string, strict: boolean): string;
}

const quoteForPosix = (...words: string[]) => shellQuote.quote(words);

// Gemini CLI and Qwen Code replace `$NAME` and `${NAME:-x}` in their settings before a shell sees them, so this text
// uses no such form whose value could be harmed.
export const posix: ShellSyntax = {
  quote: quoteForPosix,
  beneath: (variable, path) => `"$${variable}/${path}"`,
  toRoot: (variable) =>
    `${variable ? `cd "\${${variable}:-.}"; ` : ""}for m in .git gatekit.jsonc; do r=.; ` +
    "while [ ! -e $r/$m ] && [ -d $r/.. ] && [ ! $r -ef $r/.. ]; do r=$r/..; done; " +
    "[ -e $r/$m ] && [ ! $r/$m -ef ~/.git ] && cd -P $r && break; done",
  unless: (need, { stdout, stderr, code = 0 }) =>
    `${need === "deno" ? "command -v deno >/dev/null" : `[ -f ${need.file} ]`} || { ` +
    `${stdout ? `echo ${quoteForPosix(stdout)}; ` : ""}${
      stderr ? `echo ${quoteForPosix(stderr)} >&2; ` : ""
    }exit ${code}; }`,
  ifExists: (file, command) => `if [ -f ${file} ]; then ${command}; exit; fi`,
  pin: ({ deno, cache }) => `d=${quoteForPosix(deno)}; [ -x "$d" ] || d=deno; export DENO_DIR=${quoteForPosix(cache)}`,
  pinnedDeno: '"$d"',
  deno: "deno",
  script: { extension: "", call: (file) => `sh ${file}`, rest: '"$@"' },
  environmentFlags:
    '--home ~ --tmp "$TMPDIR" --xdg "$XDG_CONFIG_HOME" --gitconfig "$GIT_CONFIG_GLOBAL" --off "$GATEKIT_OFF"',
  finish: (command, strict) => strict ? `${command} || exit 2` : `exec ${command}`,
};

/** PowerShell also takes the typographic single quotes as quotes. */
const quoteForPowerShell = (...words: string[]) =>
  words.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ");

export const powershell: ShellSyntax = {
  quote: quoteForPowerShell,
  beneath: (variable, path) => `"$env:${variable}/${path}"`,
  toRoot: (variable) =>
    `${variable ? `if ($env:${variable}) { Set-Location -LiteralPath $env:${variable} }; ` : ""}` +
    "foreach ($m in '.git', 'gatekit.jsonc') { $r = Get-Item -Force -LiteralPath .; " +
    "while ($r -and -not (Test-Path -LiteralPath (Join-Path $r.FullName $m))) { $r = $r.Parent }; " +
    "if ($r -and ($m -ne '.git' -or $r.FullName -ne $HOME)) { Set-Location -LiteralPath $r.FullName; break } }",
  unless: (need, { stdout, stderr, code = 0 }) =>
    `if (-not (${need === "deno" ? "Get-Command deno -ErrorAction Ignore" : `Test-Path ${need.file}`})) { ` +
    `${stdout ? `${quoteForPowerShell(stdout)}; ` : ""}` +
    `${stderr ? `[Console]::Error.WriteLine(${quoteForPowerShell(stderr)}); ` : ""}exit ${code} }`,
  ifExists: (file, command) => `if (Test-Path ${file}) { ${command}; exit }`,
  pin: ({ deno, cache }) =>
    `$d = ${quoteForPowerShell(deno)}; if (-not (Test-Path -LiteralPath $d)) { $d = 'deno' }; ` +
    `$env:DENO_DIR = ${quoteForPowerShell(cache)}`,
  pinnedDeno: "& $d",
  deno: "& deno",
  // Running the file itself would depend on the machine's execution policy.
  script: {
    extension: ".ps1",
    call: (file) => `& ([scriptblock]::Create((Get-Content -Raw -Encoding UTF8 ${file})))`,
    rest: "@args",
  },
  // Windows PowerShell drops an empty argument, so each value is joined to its flag.
  environmentFlags:
    `('--home=' + (Resolve-Path ~)) "--tmp=$env:TEMP" "--xdg=$env:XDG_CONFIG_HOME" "--gitconfig=$env:GIT_CONFIG_GLOBAL" "--off=$($env:GATEKIT_OFF)"`,
  finish: (command, strict) =>
    `$global:LASTEXITCODE = 1; ${command}; ${strict ? "if ($LASTEXITCODE) { exit 2 }" : "exit $LASTEXITCODE"}`,
};
