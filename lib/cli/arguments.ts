// The one place that names the argument parser.
import { parseArgs } from "node:util";
import { nearest, suggest } from "../base/suggest.ts";
import { type CliCall, type Command, UsageError } from "./command.ts";

/** Checks a command's arguments against its flags. */
export function readArguments(name: string, command: Command, args: string[]): Omit<CliCall, "cwd" | "project"> {
  const flags = command.flags ?? {};
  const options = Object.entries(flags).map(([flag, { value }]) => [flag, { type: value ? "string" : "boolean" }]);
  const { tokens } = parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true });
  const seeHelp = `See \`gatekit ${name} --help\`.`;
  const words: string[] = [];
  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind === "positional") words.push(token.value);
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(flags, token.name)) {
      const names = Object.keys(flags).map((flag) => `--${flag}`);
      const typed = args[token.index].split("=")[0];
      const own = names.length ? suggest(typed, names) : "It takes none.";
      const isTheirs = command.words === "COMMAND" && words.length && !nearest(typed, names);
      const next = isTheirs ? `Put the command in quotes, or after \`gatekit ${name} --\`.` : own;
      throw new UsageError(`${name} has no flag ${typed}.`, next);
    }
    const { value: placeholder, choices } = flags[token.name];
    const { value = "", inlineValue, rawName } = token;
    if (!placeholder && inlineValue) throw new UsageError(`${rawName} takes no value.`, seeHelp);
    if (placeholder && (!value || (!inlineValue && value.startsWith("--")))) {
      throw new UsageError(`${rawName} needs a value: ${rawName} ${placeholder}.`, seeHelp);
    }
    const meant = choices ? value.toLowerCase() : value;
    if (choices && !choices.includes(meant)) {
      throw new UsageError(`${rawName} cannot be "${value}".`, `Use one of: ${choices.join(", ")}.`);
    }
    given.set(token.name, [...given.get(token.name) ?? [], meant]);
  }
  if (words.length && !command.words) throw new UsageError(`${name} does not take "${words[0]}".`, seeHelp);
  return {
    words,
    has: (flag) => given.has(flag),
    value: (flag) => given.get(flag)?.at(-1),
    values: (flag) => given.get(flag) ?? [],
  };
}
