import type { Command } from "../command.ts";
import { print } from "../terminal.ts";

export const command: Command = {
  words: "[WHAT...]",
  details: [
    "This is for the agent, and takes the same words as `approve`. The command itself does nothing: before it runs, the",
    "hook shows the person what would be approved, and grants it only if they let the call through.",
  ].join("\n"),
  examples: [["request", "ask for all that waits"], ["request 3fa9c2d1", "ask to allow one stopped call"]],
  readOnly: true,
  takesAnyState: true,
  run() {
    print("This command grants nothing itself. If the user said yes in the host's dialog, the hook reports that next.");
    return true;
  },
};
