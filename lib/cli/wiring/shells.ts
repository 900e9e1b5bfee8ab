// The hook's command line in each shell. This is the one place that names the quoting library.
import shellQuote from "shell-quote";
import type { Reply } from "../../hosts/host.ts";
import type { Runtime } from "./runtime.ts";

/** Stands in a reply for the text that `setReason` has set. */
export const REASON = "@REASON@";

/** The parts of a hook's command line, as one shell spells them. No test among them starts a process. */
export interface ShellSyntax {
  /** Words, each of which stays one word. */
  quote(...words: string[]): string;
  /** A path beneath the folder that a variable names. */
  beneath(variable: string, path: string): string;
  /** The whole line, from its statements. */
  line(statements: string[]): string;
  /** Changes to the project's root, from the folder in `variable`, without naming the project. */
  toRoot(variable?: string): string;
  /** Tests of a program and of a path, each as a word of this shell. */
  lacksProgram(word: string): string;
  lacksFile(word: string): string;
  hasFile(word: string): string;
  /** Runs the statement of the first test that holds, or else `otherwise`. */
  choose(cases: [test: string, statement: string][], otherwise?: string): string;
  setReason(text: string): string;
  /** Ends with this reply. */
  answer(reply: Reply): string;
  /** Picks this machine's Deno and cache, or the Deno on PATH once that one has gone. */
  pin(runtime: Runtime): string;
  pinnedDeno: string;
  /** Starts a program with the host's payload as its input. */
  call(program: string, args: string): string;
  /** The extension and the start of a script of this shell, and how that script passes on its arguments and its result. */
  script: { extension: string; call(file: string): string; rest: string; last(command: string): string };
  /** Ends a script that cannot start the hook: with 1, unless `excuseScript` came before. */
  scriptFails: string;
  excuseScript: string;
  /** The hook may not read the environment, so the shell hands over what it needs. */
  environmentFlags: string;
  /** Runs the last command, and makes its failure a denial when `strict`. */
  finish(command: string, strict: boolean): string;
  /** Runs a command, and goes on only if it gave no answer. */
  attempt(command: string): string;
  /** Runs `npx`, if it is there, without input or output. Where `once`, a try that came before prevents it. */
  npx(args: string, once: boolean): string;
}

/** An empty folder, which git does not show. */
const TRIED_NPM = ".gatekit/tried-npm";

const quoteForPosix = (...words: string[]) => shellQuote.quote(words);
const withReason = (text: string) => text.split(REASON).map((part) => part && quoteForPosix(part)).join('"$why"');

// Gemini CLI and Qwen Code replace `$NAME` and `${NAME:-x}` in their settings before a shell sees them, so this text
// uses no such form whose value could be harmed.
export const posix: ShellSyntax = {
  quote: quoteForPosix,
  beneath: (variable, path) => `"$${variable}/${path}"`,
  line: (statements) => statements.join("; "),
  toRoot: (variable) =>
    `${variable ? `cd "\${${variable}:-.}"; ` : ""}for m in .git gatekit.jsonc; do r=.; ` +
    "while [ ! -e $r/$m ] && [ -d $r/.. ] && [ ! $r -ef $r/.. ]; do r=$r/..; done; " +
    "[ -e $r/$m ] && [ ! $r/$m -ef ~/.git ] && cd -P $r && break; done",
  lacksProgram: (word) => `! command -v ${word} >/dev/null`,
  lacksFile: (word) => `[ ! -r ${word} ]`,
  hasFile: (word) => `[ -r ${word} ]`,
  choose: (cases, otherwise) =>
    `if ${cases.map(([test, then]) => `${test}; then ${then}`).join("; elif ")}; ${
      otherwise ? `else ${otherwise}; ` : ""
    }fi`,
  setReason: (text) => `why=${quoteForPosix(text)}`,
  answer: ({ stdout, stderr, code = 0 }) =>
    `${stdout ? `echo ${withReason(stdout)}; ` : ""}${stderr ? `echo ${withReason(stderr)} >&2; ` : ""}exit ${code}`,
  pin: ({ deno, cache }) => `d=${quoteForPosix(deno)}; [ -x "$d" ] || d=deno; export DENO_DIR=${quoteForPosix(cache)}`,
  pinnedDeno: '"$d"',
  call: (program, args) => `${program} ${args}`,
  script: { extension: "", call: (file) => `sh ${file}`, rest: '"$@"', last: (command) => `exec ${command}` },
  scriptFails: `echo "gatekit is not guarding this session: $why" >&2; exit \${gatekit_failure:-1}`,
  excuseScript: "export gatekit_failure=0",
  environmentFlags:
    '--home ~ --tmp "$TMPDIR" --xdg "$XDG_CONFIG_HOME" --gitconfig "$GIT_CONFIG_GLOBAL" --off "$GATEKIT_OFF"',
  finish: (command, strict) => strict ? `${command} || exit 2; exit 0` : `exec ${command}`,
  attempt: (command) => `${command}; s=$?; case $s in 0|2) exit $s;; esac`,
  npx: (args, once) =>
    `command -v npx >/dev/null && ${once ? `[ ! -d ${TRIED_NPM} ] && ` : ""}mkdir -p ${TRIED_NPM} && ` +
    `npx ${args} </dev/null >&2`,
};

/** PowerShell also takes the typographic single quotes as quotes. */
const quoteForPowerShell = (...words: string[]) =>
  words.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ");
const joinedReason = (text: string) =>
  `(${text.split(REASON).map((part) => quoteForPowerShell(part)).join(" + $why + ")})`;

export const powershell: ShellSyntax = {
  quote: quoteForPowerShell,
  beneath: (variable, path) => `"$env:${variable}/${path}"`,
  // Cursor pipes the payload to the line, which must so be one element of a pipeline. Other hosts use standard input.
  line: (statements) => `& { $piped = @($input); ${statements.join("; ")} }`,
  toRoot: (variable) =>
    `${variable ? `if ($env:${variable}) { Set-Location -LiteralPath $env:${variable} }; ` : ""}` +
    "foreach ($m in '.git', 'gatekit.jsonc') { $r = Get-Item -Force -LiteralPath .; " +
    "while ($r -and -not (Test-Path -LiteralPath (Join-Path $r.FullName $m))) { $r = $r.Parent }; " +
    "if ($r -and ($m -ne '.git' -or $r.FullName -ne (Resolve-Path ~).Path)) { Set-Location -LiteralPath $r.FullName; break } }",
  // A pinned path has been tested already, and `Get-Command` would take its brackets for a pattern.
  lacksProgram: (word) => `${word === "$d" ? "$d -eq 'deno' -and " : ""}-not (Get-Command deno -ErrorAction Ignore)`,
  lacksFile: (word) => `-not (Test-Path -LiteralPath ${word})`,
  hasFile: (word) => `Test-Path -LiteralPath ${word}`,
  choose: (cases, otherwise) =>
    `if ${cases.map(([test, then]) => `(${test}) { ${then} }`).join(" elseif ")}${
      otherwise ? ` else { ${otherwise} }` : ""
    }`,
  setReason: (text) => `$why = ${quoteForPowerShell(text)}`,
  answer: ({ stdout, stderr, code = 0 }) =>
    `${stdout ? `${joinedReason(stdout)}; ` : ""}${
      stderr ? `[Console]::Error.WriteLine${joinedReason(stderr)}; ` : ""
    }exit ${code}`,
  pin: ({ deno, cache }) =>
    `$d = ${quoteForPowerShell(deno)}; if (-not (Test-Path -LiteralPath $d)) { $d = 'deno' }; ` +
    `$env:DENO_DIR = ${quoteForPowerShell(cache)}`,
  pinnedDeno: "$d",
  call: (program, args) => `& { if ($piped) { $piped | & ${program} @args } else { & ${program} @args } } ${args}`,
  // Running the file itself would depend on the machine's execution policy.
  script: {
    extension: ".ps1",
    call: (file) => `& ([scriptblock]::Create((Get-Content -Raw -Encoding UTF8 ${file})))`,
    rest: "@args",
    last: (command) => `$global:LASTEXITCODE = 1; ${command}; return`,
  },
  scriptFails: `[Console]::Error.WriteLine("gatekit is not guarding this session: $why"); ` +
    "$global:LASTEXITCODE = if ($excused) { 0 } else { 1 }",
  excuseScript: "$excused = $true",
  // Windows PowerShell drops an empty argument, so each value is joined to its flag.
  environmentFlags:
    `('--home=' + (Resolve-Path ~)) "--tmp=$env:TEMP" "--xdg=$env:XDG_CONFIG_HOME" "--gitconfig=$env:GIT_CONFIG_GLOBAL" "--off=$($env:GATEKIT_OFF)"`,
  finish: (command, strict) =>
    `$global:LASTEXITCODE = 1; ${command}; ${strict ? "if ($LASTEXITCODE) { exit 2 }; exit 0" : "exit $LASTEXITCODE"}`,
  attempt: (command) => `$global:LASTEXITCODE = 1; ${command}; if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }`,
  npx: (args, once) =>
    "$npx = Get-Command npx -CommandType Application -ErrorAction Ignore | Select-Object -First 1; " +
    `if ($npx${once ? ` -and -not (Test-Path ${TRIED_NPM})` : ""}) { ` +
    `$null = New-Item -Force -ItemType Directory ${TRIED_NPM}; $null = '' | & $npx ${args} }`,
};
