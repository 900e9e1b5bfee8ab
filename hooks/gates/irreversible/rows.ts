// Commands that fit no general shape are rows of a table.
import { hasSubcommand } from "../../../lib/shell/subcommand.ts";
import type { Command } from "./reach.ts";

/** How a table picks out a command. */
export interface Row {
  /** The programs' names, apart by `|`. */
  programs: string;
  /** Its subcommand. Each word is a regular expression, and `*` stands for any words. */
  words: string;
  /** Its arguments, joined by spaces, must also match this. */
  given?: RegExp;
  /** It is harmless when its variables and arguments match this. Dry runs and help are harmless for every command. */
  unless?: RegExp;
}

/** `-n`, where a program takes that for `--dry-run`. */
export const SHORT_DRY_RUN: RegExp = /(?:^| )-[a-z]*n[a-z]*(?: |$)/;

/** The first row that a command fits. */
export function findRow<Found extends Row>(rows: readonly Found[], command: Command): Found | undefined {
  const line = lineOf(command.args);
  const settings = Object.entries(command.action.env).map(([name, value]) => `${name}=${value}`).join(" ");
  return rows.find(({ programs, words, given, unless }) =>
    programs.split("|").includes(command.program) && hasSubcommand(command.args, words) &&
    (given?.test(line) ?? true) && !unless?.test(`${settings} ${line}`)
  );
}

/** Whether a command starts with one of a policy's: a program and words, where `*` stands for any one word. */
export function isAmong(commands: string[], { program, args }: Command): boolean {
  return commands.some((written) => {
    const [name, ...words] = written.trim().split(/\s+/);
    const flags = words.filter((word) => word.startsWith("-"));
    const patterns = words.filter((word) => !flags.includes(word))
      .map((word) => word.split("*").map(RegExp.escape).join(".*"));
    return name.toLowerCase() === program && hasSubcommand(args, patterns.join(" ")) &&
      flags.every((flag) => args.includes(flag));
  });
}

/** A command as a message quotes it. */
export function quoted({ program, args, machine }: Command): string {
  return `\`${`${program} ${lineOf(args).slice(0, 120)}`.trim()}\`${machine ? ` on ${machine.name}` : ""}`;
}

function lineOf(args: string[]): string {
  return args.slice(0, 200).map((arg) => arg.slice(0, 200).replace(/\s/g, "_")).join(" ");
}
