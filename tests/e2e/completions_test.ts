import { gatekit } from "../support/process.ts";
import { folder } from "../support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const SHELLS = {
  bash: { words: ["bash", "--norc"], load: "source ./script" },
  zsh: { words: ["zsh", "-f"], load: "autoload -U compinit; compinit -u; source ./script" },
  "zsh from $fpath": {
    words: ["zsh", "-f"],
    load: "cp script _gatekit; fpath+=$PWD; autoload -U compinit; compinit -u",
  },
  fish: { words: ["fish", "--no-config"], load: "source ./script" },
};

/** What is typed before Tab, and what the command then gets. */
const COMPLETED = {
  "doc": "doctor",
  "log --fol": "log --follow",
  "log --decision st": "log --decision stopped",
  "log --decision=ob": "log --decision=observe",
  "log --json --gate skip-h": "log --json --gate skip-hooks",
  "gates lost-w": "gates lost-work",
  "completions fi": "completions fish",
  "replay --policy dra": "replay --policy draft.jsonc",
  "help unins": "help uninstall",
};

for (const [name, { words, load }] of Object.entries(SHELLS)) {
  Deno.test(`Tab completes commands, flags, values and files in ${name}`, async () => {
    using sandbox = folder({ "draft.jsonc": "{}", "bin/gatekit": '#!/bin/sh\necho "got <$*>"\n' });
    Deno.chmodSync(sandbox.path("bin/gatekit"), 0o755);
    sandbox.write({ script: (await gatekit(sandbox, ["completions", words[0]])).stdout });
    const path = `PATH=${sandbox.path("bin")}:${sandbox.env.PATH}`;
    // bash would write its history while the folder is being removed.
    await using terminal = await Terminal.open(sandbox, ["env", path, "HISTFILE=", ...words]);
    await terminal.press(`${load}; gatekit ready`, "Enter");
    await terminal.shows(/got <ready>/);
    for (const [typed, expected] of Object.entries(COMPLETED)) {
      await terminal.press(`gatekit ${typed}`, "Tab", "Enter");
      await terminal.shows(new RegExp(`got <${expected}>`));
    }
  });
}
