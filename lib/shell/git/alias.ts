import { Config } from "../../git/config.ts";
import type { Arg } from "../program.ts";
import type { GitCommand } from "./command_line.ts";
import { locationOf } from "./location.ts";

/** git's own second names for subcommands. */
const SYNONYMS: Record<string, string> = { stage: "add", whatchanged: "log" };

/** What the alias `words[0]` stands for: other words for git, or a shell script that takes the rest as arguments. */
export function expandAlias(
  command: GitCommand,
  [{ text: name }, ...args]: Arg[],
): { words: Arg[] } | { script: string; cwd: string } | undefined {
  const location = locationOf(command);
  const alias = Object.hasOwn(SYNONYMS, name)
    ? SYNONYMS[name]
    : new Config(location, command.home, command.config).get(`alias.${name}`);
  if (!alias) return undefined;
  if (alias[0] === "!") {
    return { script: alias.slice(1) + (args.length ? ' "$@"' : ""), cwd: location?.root ?? command.dir };
  }
  const words = alias.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/g) ?? [];
  return { words: [...words.map((word) => ({ text: unquote(word), known: true })), ...args] };
}

function unquote(word: string): string {
  return word.replace(
    /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/g,
    (_, escaped, double, single) => escaped ?? single ?? double.replace(/\\(.)/g, "$1"),
  );
}
