import { listed } from "../../../lib/base/words.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { outsideLosses } from "./outside_loss.ts";
import { judgedCallOf } from "./judged_call.ts";

export const gate: GateBody = gateBody({
  description: "Nothing outside the project is deleted or overwritten, except in temporary folders and caches.",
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
