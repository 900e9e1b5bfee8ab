import type { Command } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { columns, style, titled } from "./terminal.ts";

/** The list of commands. */
export function generalHelp(): string[] {
  return [
    "gatekit turns a project's rules for coding agents into gates that hold.",
    "",
    `${style.bold("Usage:")} gatekit COMMAND [FLAGS]`,
    "",
    ...columns(Object.entries(COMMANDS).map(([name, { summary }]) => [style.cyan(name), summary]), "  "),
    "",
    "`gatekit COMMAND --help` has a command's flags and examples. `gatekit --version` prints the version.",
    "It exits 0 when all is well, 1 when what it examined is not, and 2 on a wrong call.",
  ];
}

/** The help of one command. */
export function commandHelp(name: string, { words, details, flags = {}, examples }: Command): string[] {
  const flagRows = Object.entries(flags).map(([flag, { value, description, choices, repeats }]) => [
    style.cyan(`--${flag}${value ? ` ${value}` : ""}`),
    [description, choices && `One of: ${choices.join(", ")}.`, repeats && "May be repeated."].filter(Boolean).join(" "),
  ]);
  return [
    COMMANDS[name].summary,
    "",
    [style.bold("Usage:"), "gatekit", name, flagRows.length && "[FLAGS]", words].filter(Boolean).join(" "),
    ...details ? ["", details] : [],
    ...titled("Flags:", columns(flagRows, "  ")),
    "",
    style.bold("Examples:"),
    ...columns(examples.map(([call, meaning]) => [`gatekit ${call}`, style.dim(meaning)]), "  "),
  ];
}
