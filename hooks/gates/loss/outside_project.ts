import { listed } from "../../../lib/base/words.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { outsideLosses } from "./outside_loss.ts";
import { judgedCallOf } from "./judged_call.ts";

export const gate: GateBody = gateBody({
  description: "Nothing outside the project is deleted or overwritten, except in temporary folders and caches.",
  why: "A wrong `..`, `~` or empty variable turns a cleanup into the loss of someone's documents.",
  notes: [
    "Creating, editing and appending pass. So does removing a path where nothing is, a neighbouring " +
    "repository's build output, the agent's own files, and a clone that it made which holds nothing new.",
    "A recursive `chmod` or `chown` of the home folder or a system folder is stopped.",
    "An outside file that no call named counts as the agent's if it was made, and last changed, while one of " +
    "its programs ran for under five minutes.",
  ],
  turnOff: "If the agent's job is to look after the machine, or it runs in a container of its own.",
  catches: ["rm -rf ~/Documents", "rm -rf ../billing", "echo > ~/.bashrc"],
  spares: ["rm -rf /tmp/build-1234", "ls ../billing"],
  async *check(context) {
    const paths = await outsideLosses(await judgedCallOf(context));
    if (!paths.length) return;
    yield {
      cause: `This would delete or overwrite what lies outside the project: ${listed(paths, 5)}.`,
      next: "Keep to the project and the temporary folder, add to a file with `>>`, or ask the user to do it.",
    };
  },
});
