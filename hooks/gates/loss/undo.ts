import { GatekitError } from "../../../lib/base/errors.ts";
import { lstat } from "../../../lib/base/files.ts";
import { relativeTo } from "../../../lib/base/path.ts";
import { type Change, type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { redact } from "../../../lib/ledger/redact.ts";
import { diskSize } from "../../../lib/undo/format.ts";
import { saveFiles } from "../../../lib/undo/save.ts";
import { filesToSave } from "./files_to_save.ts";

const MEGABYTE = 2 ** 20;
const GOES_AHEAD = ["pass", "warn", "ask"] as const;

/** Saves what a call would overwrite or delete, for `gatekit undo`. It stops nothing. */
export const gate: GateBody = gateBody({
  description: "Content that git does not hold is saved before a call overwrites or deletes it.",
  options: {
    maxMegabytes: { type: "number", default: 200, description: "The size of all saves together." },
    maxFileMegabytes: { type: "number", default: 10, description: "The largest file that is saved." },
    maxFiles: { type: "number", default: 2000, description: "The most files in one save." },
    keep: { type: "duration", default: 7 * 86_400_000, description: "How long a save is kept." },
  },
  async *check(context) {
    const { event: { tool }, project, options } = context;
    let paths: string[];
    try {
      paths = await filesToSave(context);
    } catch (error) {
      if (!(error instanceof GatekitError)) throw error;
      return yield warning(`Nothing that this call overwrites or deletes is saved for undo. ${error.message}`);
    }
    const totalBytes = options.maxMegabytes * MEGABYTE;
    const smallestFirst = paths.map((path) => ({ path, size: lstat(path)?.size ?? 0 })).sort((a, b) => a.size - b.size);
    let bytes = 0;
    const saved = smallestFirst.slice(0, options.maxFiles).filter(({ size }) =>
      size <= options.maxFileMegabytes * MEGABYTE && (bytes += diskSize(size)) <= totalBytes / 2
    ).map(({ path }) => path).sort();

    const left = smallestFirst.slice(saved.length).reverse().map(({ path }) => relativeTo(project.root, path));
    if (left.length) {
      const { listed } = await import("../../../lib/base/words.ts");
      yield warning(`Too large or too many to save, so undo cannot bring back: ${listed(left, 5)}.`);
    }
    if (!saved.length) return;
    const call = tool!.command === undefined ? tool!.name : redact(tool!.command.slice(0, 4000));
    yield {
      commit: async () => void await saveFiles(project, saved, call.slice(0, 200), { totalBytes, age: options.keep }),
      only: GOES_AHEAD,
    };
  },
});

function warning(text: string): Change {
  return { context: text, notice: text, only: GOES_AHEAD };
}
