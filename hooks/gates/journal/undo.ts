import type { EventContext, GateBody } from "../../../lib/engine/gate.ts";
import { DEFAULT_LIMITS } from "../../../lib/journal/limits.ts";
import { saving } from "../../../lib/engine/checkpoints.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";

const { maxMegabytes, maxFileMegabytes, maxFiles, keep, maxLookTime } = DEFAULT_LIMITS;

/** Keeps the journal, from which `changes`, `rewind` and `undo` work. It stops nothing. */
export const gate: GateBody = {
  description: "Content that git does not hold is saved before a call can change it, and each change is recorded.",
  why: "No gate can foresee what an unknown program will do, so what it could destroy is saved first.",
  turnOff:
    "If no copy of your files may be kept. `changes` and `rewind` then have nothing, and the agent may clean up " +
    "less.",
  options: {
    maxMegabytes: { type: "number", default: maxMegabytes, description: "The size of all saved content together." },
    maxFileMegabytes: { type: "number", default: maxFileMegabytes, description: "The largest file that is saved." },
    maxFiles: { type: "number", default: maxFiles, description: "The most files that one checkpoint saves." },
    keep: { type: "duration", default: keep, description: "How long a change can be taken back." },
    maxLookTime: {
      type: "duration",
      default: maxLookTime,
      description: "When a look at all files takes longer, it is taken for each turn and not for each call.",
    },
  },
  async *check(context) {
    const checkpoint = await context.checkpoint();
    if (!checkpoint) return;
    const { notices, unsaved } = checkpoint;
    for (const notice of notices) yield { notice, only: GOES_AHEAD };
    if (unsaved.length) {
      const { listed } = await import("../../../lib/base/words.ts");
      const text = `Too large, too many or unreadable to save, so undo cannot bring back: ${listed(unsaved, 5)}.`;
      yield { context: text, notice: text, only: GOES_AHEAD };
    }
    yield* saving(checkpoint);
    if (context.event.name === "SessionStart") yield { commit: () => noteFilters(context) };
  },
};

async function noteFilters({ repo, project }: EventContext): Promise<void> {
  const opened = await repo(project.root);
  if (opened) await (await import("../../../lib/journal/filter_notes.ts")).noteFilteredFiles(opened, project.store);
}
