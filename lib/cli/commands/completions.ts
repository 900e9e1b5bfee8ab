import { builtinGates } from "../../../hooks/catalog.ts";
import { suggest } from "../../base/suggest.ts";
import { type Command, UsageError } from "../command.ts";
import { COMMANDS } from "../commands.ts";
import { type Completable, COMPLETION_SCRIPTS } from "./completion_scripts.ts";
import { print } from "../terminal.ts";

const SHELLS = Object.keys(COMPLETION_SCRIPTS);

export const command: Command = {
  words: SHELLS.join("|"),
  details: "The script completes a `gatekit` on your PATH.",
  examples: [
    ["completions bash > ~/.local/share/bash-completion/completions/gatekit", "bash"],
    ["completions zsh > ~/.zfunc/_gatekit", "zsh, with that folder on $fpath"],
    ["completions fish > ~/.config/fish/completions/gatekit.fish", "fish"],
  ],
  readOnly: true,
  takesAnyState: true,
  async run({ words }) {
    const [shell = ""] = words;
    if (words.length !== 1) throw new UsageError("completions needs one shell.", `Use one of: ${SHELLS.join(", ")}.`);
    if (!SHELLS.includes(shell)) throw new UsageError(`There is no script for "${shell}".`, suggest(shell, SHELLS));
    print(...COMPLETION_SCRIPTS[shell](await completables()));
    return true;
  },
};

async function completables(): Promise<Completable[]> {
  const gateIds = builtinGates.map(({ id }) => id);
  const described = await Promise.all(
    Object.entries(COMMANDS).map(async ([name, { summary, load }]): Promise<Completable> => {
      const { flags, words = "" } = (await load()).command;
      return {
        name,
        summary,
        flags: Object.entries({ ...flags, help: { description: "Show flags and examples." } })
          .map(([flag, spec]) => [flag, flag === "gate" ? { choices: gateIds, ...spec } : spec]),
        // In a usage line, lower-case words stand for themselves.
        words: [...words.match(/\b[a-z][a-z-]*/g) ?? [], ...words.includes("GATE") ? gateIds : []],
        takesFiles: /FILE|PATH/.test(words),
      };
    }),
  );
  const help = { name: "help", summary: "Show a command's flags and examples.", flags: [], takesFiles: false };
  return [...described, { ...help, words: Object.keys(COMMANDS) }];
}
