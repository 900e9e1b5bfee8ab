import { parse } from "shell-quote";
import { basename } from "../base/path.ts";
import { oneOrMore, section, text, z } from "../schema/values.ts";
import { parseSubcommand } from "../shell/git/command_line.ts";
import { PACKAGE_MANAGER, PACKAGE_VERBS } from "./command.ts";
import { canonicalName, scriptOf } from "./command_names.ts";
import { refuse } from "./pattern_schema.ts";
import type { CommandPattern } from "./rule.ts";

/** Commands to look for: each a command line, or its program, subcommand and flags apart. */
export function commands(): z.ZodType<CommandPattern[]> {
  const parts = section({
    program: text().describe("The program's name, or a script's path."),
    subcommand: text().optional().describe("The words that come first."),
    flags: oneOrMore(text()).optional().describe("Flags that must all be given, in any order."),
  });
  const command = z.union([text(), parts]).transform((written, context) => {
    const line = typeof written === "string"
      ? written
      : [written.program, written.subcommand ?? [], written.flags ?? []].flat().join(" ");
    const compiled = compileCommand(line.trim());
    return typeof compiled === "string" ? refuse(context, compiled) : compiled;
  });
  return oneOrMore(command).refine((list) => list.length > 0, { error: "is empty, so it can never match." });
}

/** The commands that a condition implies when the rule names none. */
export function impliedCommands(lines: string[]): CommandPattern[] {
  return lines.map((line) => compileCommand(line) as CommandPattern);
}

/** Gives the pattern, or what is wrong with the line. */
function compileCommand(text: string): CommandPattern | string {
  // A backslash inside a word is a Windows separator.
  const line = text.replace(/\\(?=\w)/g, "/");
  if (/[$`]/.test(line.replace(/'[^']*'/g, ""))) {
    return "can never match: it is compared with words whose variables are filled in. Write the value, or * for any.";
  }
  const tokens = parse(line).map((token) => typeof token !== "string" && "pattern" in token ? token.pattern : token);
  if (line.includes("\n") || !tokens.every((token) => typeof token === "string")) {
    return "can never match: it is compared with one program and its words, so it cannot hold |, &&, ; or a redirect. " +
      "Name one command, or give a list of which any one matches.";
  }
  const argv = tokens as string[];
  if (!argv[0] || /^(-|\w+=)/.test(argv[0])) return "can never match: it must start with a program's name.";
  const program = canonicalName(basename(argv[0]).replace(/\.exe$/i, ""));
  if (program === "git" && argv[1]) {
    if (argv[1].startsWith("-")) return "can never match: git's subcommand must come first. Put the flags after it.";
    const { operands, paths = [], options } = parseSubcommand(argv[1], argv.slice(2).map(known));
    return {
      text,
      name: program,
      clues: /[*?[]/.test(argv[1]) ? undefined : [argv[1]],
      words: [argv[1], ...operands, ...paths],
      options,
    };
  }
  const script = scriptOf(argv, program);
  // `deno run -A main.ts` is about the flag as much as the script, and `jsr:@scope/tool` is no path.
  const before = argv.slice(1, argv.length - (script?.args.length ?? 0) - 1);
  if (!script || (script.path && (before.some((word) => word.startsWith("-")) || /^\w\w+:/.test(script.path)))) {
    return { text, name: program, clues: cluesIn(program, argv.slice(1)), words: argv.slice(1) };
  }
  return { text, name: script.name, ...script.path && { script: script.path }, words: script.args };
}

/** Each spelling of the first word, unless it is a flag or a path. A package manager's verbs have several. */
function cluesIn(program: string, [first, second]: string[]): string[] | undefined {
  if (!/^\w[\w:-]*$/.test(first ?? "")) return undefined;
  if (!PACKAGE_MANAGER.test(program)) return [first];
  const verb = PACKAGE_VERBS.get(first) ?? first;
  // `pnpm lint` is `pnpm run lint`, so only the script's name is sure to be there.
  if (verb === "run") return cluesIn(program, [second]);
  return [verb, ...[...PACKAGE_VERBS].flatMap(([spelling, meaning]) => meaning === verb ? spelling : [])];
}

function known(text: string) {
  return { text, known: true };
}
