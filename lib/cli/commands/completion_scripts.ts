import { shellWords } from "../../base/quote.ts";
import type { Flag } from "../command.ts";

/** What a shell needs to know of one command. */
export interface Completable {
  name: string;
  summary: string;
  flags: [name: string, flag: Flag][];
  /** The words that it takes besides flags, where they are known. */
  words: readonly string[];
  /** Its words may be paths. */
  takesFiles: boolean;
}

const isPath = ({ value }: Flag) => /FILE|DIR|PATH/.test(value ?? "");
const quote = (text: string) => shellWords([text]);

/** Works in bash 3.2, and without the bash-completion package. */
function bash(commands: Completable[]): string[] {
  const offer = (words: readonly string[]) => `words=${quote(words.join(" "))}`;
  const valueCases = commands.flatMap(({ name, flags }) =>
    flags.filter(([, flag]) => flag.value).map(([flag, spec]) =>
      `    "${name} --${flag}") ${isPath(spec) ? "files=1" : offer(spec.choices ?? [])} ;;`
    )
  );
  const commandCases = commands.flatMap(({ name, flags, words, takesFiles }) => {
    const names = flags.map(([flag]) => `--${flag}`);
    return takesFiles
      ? [`    "${name} "*) if [[ $current == -* ]]; then ${offer(names)}; else files=1; fi ;;`]
      : [`    "${name} "*) ${offer([...words, ...names])} ;;`];
  });
  return [
    "_gatekit() {",
    "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words= files=",
    "  # bash makes a word of the = in --flag=value.",
    "  if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi",
    `  if ((COMP_CWORD == 1)); then ${offer([...commands.map(({ name }) => name), "--help", "--version"])}`,
    '  else case "${COMP_WORDS[1]} $previous" in',
    ...valueCases,
    ...commandCases,
    "  esac; fi",
    "  if [[ $files ]]; then",
    "    local IFS=$'\\n'",
    "    compopt -o filenames 2>/dev/null",
    '    COMPREPLY=($(compgen -f -- "$current"))',
    '  else COMPREPLY=($(compgen -W "$words" -- "$current")); fi',
    "}",
    "complete -F _gatekit gatekit",
  ];
}

function zsh(commands: Completable[]): string[] {
  const escaped = (text: string) => text.replace(/[\\[\]:]/g, "\\$&");
  function spec([name, flag]: [string, Flag]): string {
    const action = isPath(flag) ? "_files" : flag.choices ? `(${flag.choices.join(" ")})` : " ";
    const value = flag.value ? `:${escaped(flag.value)}:${action}` : "";
    return `${flag.repeats ? "*" : ""}--${name}${value && "="}[${escaped(flag.description)}]${value}`;
  }
  const cases = commands.map(({ name, flags, words, takesFiles }) => {
    const rest = takesFiles ? ["*:file:_files"] : words.length ? [`*:word:(${words.join(" ")})`] : [];
    return `    ${name}) ${["_arguments", ...[...flags.map(spec), ...rest].map(quote)].join(" \\\n      ")} ;;`;
  });
  return [
    "#compdef gatekit",
    "_gatekit() {",
    "  if ((CURRENT == 2)); then",
    "    local -a subcommands=(",
    ...commands.map(({ name, summary }) => `      ${quote(`${name}:${summary}`)}`),
    "    )",
    "    if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe command subcommands; fi",
    "    return",
    "  fi",
    "  shift words",
    "  ((CURRENT--))",
    "  case $words[1] in",
    ...cases,
    "  esac",
    "}",
    "# As a file on $fpath this runs as the completer itself; when sourced it registers one.",
    'if [[ $funcstack[1] == _gatekit ]]; then _gatekit "$@"; else compdef _gatekit gatekit; fi',
  ];
}

function fish(commands: Completable[]): string[] {
  const quoted = (text: string) => `'${text.replace(/[\\']/g, "\\$&")}'`;
  const rule = (command: string, rest: string) => `complete -c gatekit -n '__gatekit_in "${command}"' ${rest}`;
  const valueOf = (flag: Flag) =>
    !flag.value ? "" : isPath(flag) ? " -r -F" : ` -x${flag.choices ? ` -a ${quoted(flag.choices.join(" "))}` : ""}`;
  return [
    "function __gatekit_in",
    "    set -l words (commandline -opc)",
    '    test "$words[2]" = "$argv[1]"',
    "end",
    "complete -c gatekit -f",
    rule("", "-l help"),
    rule("", "-l version"),
    ...commands.flatMap(({ name, summary, flags, words, takesFiles }) => [
      rule("", `-a ${name} -d ${quoted(summary)}`),
      ...flags.map(([flag, spec]) => rule(name, `-l ${flag}${valueOf(spec)} -d ${quoted(spec.description)}`)),
      ...takesFiles ? [rule(name, "-F")] : words.length ? [rule(name, `-a ${quoted(words.join(" "))}`)] : [],
    ]),
  ];
}

/** Gives the lines of each shell's script. */
export const COMPLETION_SCRIPTS: Record<string, (commands: Completable[]) => string[]> = { bash, zsh, fish };
